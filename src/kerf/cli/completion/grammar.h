#pragma once

#include <string>
#include <vector>

#include "kerf/cli/command.h"

namespace kerf::cli {

/// What a shell should offer as an argument.
struct Values {
  enum class Kind { kNothing, kFiles, kFolders, kGitRefs, kWords, kWordList };

  Kind kind = Kind::kNothing;
  /// One of them, or for `kWordList` several with commas between.
  std::vector<std::string> words;
};

struct Flag {
  /// One spelling: `-f` and `--format` are two flags.
  std::string name;
  const Option* option;
  Values values;
};

/// What may follow `kerf`, `kerf fixture` or `kerf fixture save`.
struct Level {
  /// Those words, `kerf` included.
  std::string path;
  const Command* command;
  std::vector<Flag> flags;
  Values positionals;
};

/// They point into `top`, and each comes before those inside it.
std::vector<Level> levels_of(const Command& top);

std::string bash_completions(const std::vector<Level>& levels);
std::string zsh_completions(const std::vector<Level>& levels);
std::string fish_completions(const std::vector<Level>& levels);

/// With a backslash before each of `special`.
std::string with_backslashes(std::string_view text, std::string_view special);

}  // namespace kerf::cli
