#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/text.h"
#include "kerf/cli/completion/grammar.h"

namespace kerf::cli {
namespace {

constexpr std::string_view kStart = R"zsh(#compdef kerf
# Written by `kerf completions zsh`.

__kerf_refs() {
  compadd "$@" -- ${(f)"$(git for-each-ref --format='%(refname:short)' 2>/dev/null)"}
}
)zsh";

constexpr std::string_view kProgram = R"zsh(  local dashes=${words[(i)--]}
  if (( dashes < CURRENT )); then
    shift $dashes words
    (( CURRENT -= dashes ))
    _normal
    return
  fi
)zsh";

constexpr std::string_view kEnd = R"zsh(
# Loaded from fpath, or else sourced.
if [[ $funcstack[1] == _kerf ]]; then _kerf "$@"; else compdef _kerf kerf; fi
)zsh";

std::string in_quotes(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, "'");
  return '\'' + join({parts.begin(), parts.end()}, R"('\'')") + '\'';
}

std::string action(const Values& values) {
  switch (values.kind) {
    case Values::Kind::kFiles: return "_files";
    case Values::Kind::kFolders: return "_files -/";
    case Values::Kind::kGitRefs: return "__kerf_refs";
    case Values::Kind::kWords: return '(' + join(values.words, " ") + ')';
    case Values::Kind::kWordList: return "_sequence compadd - " + join(values.words, " ");
    case Values::Kind::kNothing: break;
  }
  return " ";
}

std::string flag_spec(const Flag& flag) {
  const Option& option = *flag.option;
  const std::string name = (option.repeats ? "*" : "") + flag.name;
  const std::string help = with_backslashes(option.help, R"(\[]:)");
  if (option.value.empty()) return fmt::format("{}[{}]", name, help);
  return fmt::format("{}{}[{}]:{}:{}", name, flag.name.starts_with("--") ? '=' : '+', help,
                     with_backslashes(option.value, ":"), action(flag.values));
}

std::string function_name(std::string path) {
  std::ranges::replace(path, ' ', '_');
  return '_' + path;
}

std::string choose_subcommand(const Level& level) {
  std::string text = "  local -a listed=(\n";
  for (const Command& inner : level.command->subcommands)
    text += "    " + in_quotes(inner.name + ':' + inner.summary) + '\n';
  return text + fmt::format(R"zsh(  )
  case $state in
    command) _describe command listed ;;
    rest) (( $+functions[{0}_$line[1]] )) && {0}_$line[1] ;;
    *) return found ;;
  esac
)zsh",
                            function_name(level.path));
}

std::string function_of(const Level& level) {
  std::string text = '\n' + function_name(level.path) + "() {\n";
  if (level.command->runs_program) text += kProgram;
  const bool is_leaf = level.command->subcommands.empty();
  if (!is_leaf) text += "  local context state state_descr line found=1\n  local -A opt_args\n";
  std::vector<std::string> words = {"  _arguments"};
  for (const Flag& flag : level.flags) words.push_back(in_quotes(flag_spec(flag)));
  if (!is_leaf) {
    words.emplace_back("'(-)1: :->command' '(-)*:: :->rest' && found=0");
  } else if (level.positionals.kind != Values::Kind::kNothing) {
    words.push_back(in_quotes("*: :" + action(level.positionals)));
  }
  return text + join(words, " \\\n    ") + '\n' + (is_leaf ? "" : choose_subcommand(level)) + "}\n";
}

}  // namespace

std::string zsh_completions(const std::vector<Level>& levels) {
  std::string script(kStart);
  for (const Level& level : levels) script += function_of(level);
  return script + std::string(kEnd);
}

}  // namespace kerf::cli
