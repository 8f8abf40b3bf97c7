#include "kerf/cli/dispatch.h"

#include <CLI/CLI.hpp>

#include "kerf/base/files.h"
#include "kerf/base/spelling.h"
#include "kerf/base/version.h"
#include "kerf/cli/help.h"
#include "kerf/cli/written_files.h"

namespace kerf::cli {
namespace {

using Words = std::vector<std::string>;

// Read apart from the parser, so that a usage error comes in the format asked for.
OutputFormat find_format(const Words& words) {
  OutputFormat format = OutputFormat::kText;
  std::string_view before;
  for (const std::string_view word : words) {
    if (word == "--") break;
    std::string_view name;
    if (word == "--json") name = "json";
    if (word.starts_with("--format=")) name = word.substr(9);
    if (word.starts_with("-f")) name = word.substr(2);
    if (before == "-f" || before == "--format") name = word;
    if (name == "json") format = OutputFormat::kJson;
    if (name == "sarif") format = OutputFormat::kSarif;
    if (name == "markdown") format = OutputFormat::kMarkdown;
    if (name == "text" || name == "table") format = OutputFormat::kText;
    before = word;
  }
  return format;
}

void add_option(CLI::App& app, const Option& option) {
  if (option.value.empty()) {
    app.add_flag(option.name);
    return;
  }
  CLI::Option& added = *app.add_option(option.name)->expected(1);
  if (option.repeats) added.take_all();
  if (option.repeats && !option.name.starts_with('-')) added.expected(0, -1)->allow_extra_args();
}

void add_shared_options(CLI::App& app) {
  for (const Option& option : shared_options()) {
    // The parser has its own.
    if (!option.name.ends_with("--help")) add_option(app, option);
  }
  app.get_option("--format")
      ->take_last()
      ->check(CLI::IsMember({"text", "table", "json", "markdown", "sarif"}));
}

void add_command(CLI::App& parent, const Command& command) {
  CLI::App& app = *parent.add_subcommand(command.name);
  for (const Option& option : command.options) add_option(app, option);
  add_shared_options(app);
  for (const Command& inner : command.subcommands) add_command(app, inner);
  if (!command.subcommands.empty()) app.require_subcommand(1);
}

/// The innermost command that the words name, as far as they were parsed.
struct Chosen {
  const CLI::App* app;
  const Command* command = nullptr;
  std::string name;
};

Chosen find_chosen(const CLI::App& top, const std::vector<Command>& commands) {
  Chosen chosen{&top};
  for (const std::vector<Command>* level = &commands; !chosen.app->get_subcommands().empty();
       level = &chosen.command->subcommands) {
    chosen.app = chosen.app->get_subcommands().front();
    chosen.command = &*std::ranges::find(*level, chosen.app->get_name(), &Command::name);
    chosen.name += (chosen.name.empty() ? "" : " ") + chosen.command->name;
  }
  return chosen;
}

Arguments arguments_of(const Chosen& chosen) {
  Arguments arguments;
  for (const Option& option : chosen.command->options) {
    const CLI::Option* given = chosen.app->get_option(option.name);
    if (given->count() > 0) arguments.set(option.name, given->results());
  }
  if (chosen.app->count("--quiet") > 0) arguments.set("--quiet", {});
  for (const CLI::App* app = chosen.app; app != nullptr; app = app->get_parent()) {
    const CLI::Option* given = app->get_option("--markdown-file");
    if (given->count() > 0) arguments.set("--markdown-file", given->results());
  }
  return arguments;
}

Help help_of(const Chosen& chosen, const std::vector<Command>& commands) {
  return {
      help_text(chosen.name, chosen.command == nullptr ? top_command(commands) : *chosen.command)};
}

// A command that can write SARIF to a file gives it as its `data` too, when asked.
void ask_for_sarif(const Command& command, Arguments& arguments) {
  if (std::ranges::count(command.options, "--sarif", &Option::name) == 0) {
    throw Error(ErrorCode::kUsage, command.name + " has no SARIF output", "Use -f json.");
  }
  arguments.set("--format=sarif", {});
}

// How many of the words are kerf's own. The parser would split a program's "[a,b]" in two.
size_t count_own_words(const Words& words, const std::vector<Command>& commands) {
  auto command = commands.end();
  for (size_t i = 0; i < words.size(); ++i) {
    if (command == commands.end()) {
      command = std::ranges::find(commands, words[i], &Command::name);
    } else if (command->runs_program && words[i] == "--") {
      return i;
    }
  }
  return words.size();
}

Reply::Result parse_and_run(CLI::App& app, const Words& words, const std::vector<Command>& commands,
                            OutputFormat format) {
  const auto own_end = words.begin() + static_cast<ptrdiff_t>(count_own_words(words, commands));
  // The parser takes its words from the back.
  app.parse(Words(std::make_reverse_iterator(own_end), words.rend()));
  const Chosen chosen = find_chosen(app, commands);
  if (chosen.command == nullptr) {
    if (format == OutputFormat::kJson) throw CLI::RequiredError("A command");
    return help_of(chosen, commands);
  }
  Arguments arguments = arguments_of(chosen);
  if (format == OutputFormat::kSarif) ask_for_sarif(*chosen.command, arguments);
  if (format != OutputFormat::kText) arguments.set("--format=document", {});
  if (own_end != words.end()) arguments.set("--", {own_end + 1, words.end()});
  const std::optional<Path> markdown_file =
      named_file(arguments, "--markdown-file", {".md", ".markdown", ".txt"});
  if (markdown_file) check_is_no_input(*markdown_file, words);
  Outcome outcome = chosen.command->run(arguments);
  if (markdown_file) write_file(*markdown_file, render::to_markdown(outcome.page));
  return outcome;
}

Error usage_error(const CLI::ParseError& error, const Chosen& chosen,
                  const std::vector<Command>& commands) {
  const std::string help = "See kerf " + chosen.name + (chosen.name.empty() ? "" : " ") + "--help.";
  std::vector<std::string_view> names;
  for (const Command& each : chosen.command == nullptr ? commands : chosen.command->subcommands)
    names.emplace_back(each.name);
  const Words left = chosen.app->remaining();
  if (!names.empty() && !left.empty() && !left.front().starts_with('-')) {
    const std::string meant(nearest_word(left.front(), names));
    return {ErrorCode::kUsage, left.front() + ": there is no such command",
            meant.empty() ? help : "Did you mean " + meant + "? " + help};
  }
  // Newer versions of the parser start with the program's name, as `write` does.
  constexpr std::string_view kPrefix = "kerf: ";
  std::string message = error.what();
  if (message.starts_with(kPrefix)) message.erase(0, kPrefix.size());
  return {ErrorCode::kUsage, message, help};
}

Reply::Result result_of(CLI::App& app, const Words& words, const std::vector<Command>& commands,
                        OutputFormat format) {
  try {
    return parse_and_run(app, words, commands, format);
  } catch (const CLI::CallForHelp&) {
    return help_of(find_chosen(app, commands), commands);
  } catch (const CLI::CallForVersion&) {
    return Help{"kerf " + std::string(version()) + '\n'};
  } catch (const CLI::ParseError& error) {
    return usage_error(error, find_chosen(app, commands), commands);
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error(ErrorCode::kPastLimit, "out of memory",
                 "Give a smaller capture, or set KERF_THREADS=1.");
  } catch (const std::exception& error) {
    return Error(ErrorCode::kInternal, error.what(), "This is a bug in kerf; please report it.");
  }
}

}  // namespace

Reply dispatch(const Words& words, const std::vector<Command>& commands) {
  const OutputFormat format = find_format(words);
  CLI::App app("", "kerf");
  app.set_version_flag("--version", "kerf " + std::string(version()));
  app.require_subcommand(0, 1);
  add_shared_options(app);
  for (const Command& command : commands) add_command(app, command);
  Reply::Result result = result_of(app, words, commands, format);
  return {find_chosen(app, commands).name, format, std::move(result)};
}

}  // namespace kerf::cli
