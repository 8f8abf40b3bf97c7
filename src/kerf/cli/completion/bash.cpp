#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/text.h"
#include "kerf/cli/completion/grammar.h"

namespace kerf::cli {
namespace {

// It needs nothing of the package bash-completion, but that can complete a program's own words.
constexpr std::string_view kDriver = R"bash(
_kerf_program() {
  if declare -F _command_offset >/dev/null; then
    _command_offset "$1"
  elif (($1 == COMP_CWORD)) && [[ $2 != */* ]]; then
    mapfile -t COMPREPLY < <(compgen -c -- "$2")
  else
    compopt -o default
  fi
}

_kerf() {
  local typed=$2 level=kerf commands flags runs_program values='' flag='' word i
  COMPREPLY=()
  _kerf_level "$level"
  for ((i = 1; i < COMP_CWORD; i++)); do
    word=${COMP_WORDS[i]}
    if [[ $flag ]]; then
      # bash makes three words of --arch=gfx950.
      [[ $word == = ]] || flag=
    elif [[ $word == -- && $runs_program ]]; then
      _kerf_program $((i + 1)) "$typed"
      return
    elif [[ " $commands " == *" $word "* ]]; then
      level+=" $word"
      _kerf_level "$level"
    elif _kerf_values "$level $word"; then
      flag=$word
    fi
  done
  if [[ $flag ]]; then
    _kerf_values "$level $flag"
  elif [[ $typed == -* ]] || ! _kerf_values "$level"; then
    values=$flags
    [[ $commands && $typed != -* ]] && values=$commands
  fi
  case $values in
    :files) compopt -o default ;;
    :folders) compopt -o dirnames ;;
    :refs)
      # Not through compgen -W, which would expand what a ref's name holds.
      while read -r word; do
        [[ $word == "$typed"* ]] && COMPREPLY+=("$(printf %q "$word")")
      done < <(git for-each-ref --format='%(refname:short)' 2>/dev/null)
      ;;
    :list*)
      local before=${typed%"${typed##*,}"}
      for word in ${values#:list}; do
        [[ $before$word == "$typed"* && ,$before != *,$word,* ]] && COMPREPLY+=("$before$word")
      done
      ;;
    *) mapfile -t COMPREPLY < <(compgen -W "$values" -- "$typed") ;;
  esac
}

complete -F _kerf kerf
)bash";

std::string values_text(const Values& values) {
  if (values.kind == Values::Kind::kFiles) return ":files";
  if (values.kind == Values::Kind::kFolders) return ":folders";
  if (values.kind == Values::Kind::kWordList) return ":list " + join(values.words, " ");
  return values.kind == Values::Kind::kGitRefs ? ":refs" : join(values.words, " ");
}

std::string level_case(const Level& level) {
  std::vector<std::string> commands;
  std::ranges::transform(level.command->subcommands, std::back_inserter(commands), &Command::name);
  std::vector<std::string> flags;
  std::ranges::transform(level.flags, std::back_inserter(flags), &Flag::name);
  return fmt::format("    '{}') commands='{}' flags='{}' runs_program='{}' ;;\n", level.path,
                     join(commands, " "), join(flags, " "),
                     level.command->runs_program ? "yes" : "");
}

std::string values_case(const std::string& after, const Values& values) {
  return fmt::format("    '{}') values='{}' ;;\n", after, values_text(values));
}

}  // namespace

std::string bash_completions(const std::vector<Level>& levels) {
  std::string script = "# Written by `kerf completions bash`.\n\n_kerf_level() {\n  case $1 in\n";
  for (const Level& level : levels) script += level_case(level);
  script += "  esac\n}\n\n_kerf_values() {\n  case $1 in\n";
  for (const Level& level : levels) {
    if (level.positionals.kind != Values::Kind::kNothing)
      script += values_case(level.path, level.positionals);
    for (const Flag& flag : level.flags) {
      if (!flag.option->value.empty())
        script += values_case(level.path + ' ' + flag.name, flag.values);
    }
  }
  return script + "    *) return 1 ;;\n  esac\n}\n" + std::string(kDriver);
}

}  // namespace kerf::cli
