#include <fmt/format.h>

#include "kerf/base/text.h"
#include "kerf/cli/completion/grammar.h"

namespace kerf::cli {
namespace {

constexpr std::string_view kHelpers = R"fish(
# Whether the words so far name this command. After --, the command ends in --.
function __kerf_at
    set -l level kerf
    for word in (commandline -opc)[2..-1]
        contains -- "$level $word" $__kerf_levels; and set level "$level $word"
    end
    test "$level" = "$argv"
end

function __kerf_program
    set -l words (commandline -opc)
    set -e words[1..(contains -i -- -- $words)]
    set -l line (string escape -- $words) (commandline -ct)
    complete --do-complete="$line"
end

function __kerf_list
    set -l before (commandline -ct | string replace -r '^--[^=]*=' '' | string replace -r '[^,]*$' '')
    for word in $argv
        contains -- $word (string split -- , $before); or printf '%s%s\n' "$before" $word
    end
end

function __kerf_refs
    git for-each-ref --format='%(refname:short)' 2>/dev/null
end

complete -c kerf -e
complete -c kerf -f
)fish";

std::string in_quotes(std::string_view text) {
  return '\'' + with_backslashes(text, R"(\')") + '\'';
}

std::string offer(const Values& values) {
  switch (values.kind) {
    case Values::Kind::kFiles: return " -F";
    case Values::Kind::kFolders: return " -f -a '(__fish_complete_directories)'";
    case Values::Kind::kGitRefs: return " -f -a '(__kerf_refs)'";
    case Values::Kind::kWords: return " -f -a " + in_quotes(join(values.words, " "));
    case Values::Kind::kWordList: return " -f -a '(__kerf_list " + join(values.words, " ") + ")'";
    case Values::Kind::kNothing: break;
  }
  return " -f";
}

std::string rules_of(const Level& level) {
  const std::string start = "complete -c kerf -n '__kerf_at " + level.path;
  std::string text = "\n";
  for (const Command& inner : level.command->subcommands)
    text += fmt::format("{}' -a {} -d {}\n", start, inner.name, in_quotes(inner.summary));
  if (level.positionals.kind != Values::Kind::kNothing)
    text += fmt::format("{}'{}\n", start, offer(level.positionals));
  for (const Flag& flag : level.flags) {
    const bool is_long = flag.name.starts_with("--");
    text += fmt::format(
        "{}' -{} {}{} -d {}\n", start, is_long ? 'l' : 's', flag.name.substr(is_long ? 2 : 1),
        flag.option->value.empty() ? "" : " -r" + offer(flag.values), in_quotes(flag.option->help));
  }
  if (level.command->runs_program) text += start + " --' -a '(__kerf_program)'\n";
  return text;
}

}  // namespace

std::string fish_completions(const std::vector<Level>& levels) {
  std::string script = "# Written by `kerf completions fish`.\n\nset -g __kerf_levels";
  std::string rules;
  for (const Level& level : levels) {
    script += " \\\n    " + in_quotes(level.path);
    if (level.command->runs_program) script += ' ' + in_quotes(level.path + " --");
    rules += rules_of(level);
  }
  return script + '\n' + std::string(kHelpers) + rules;
}

}  // namespace kerf::cli
