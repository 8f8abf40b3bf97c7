#include "kerf/cli/completion/grammar.h"

#include <algorithm>
#include <map>

#include "kerf/base/text.h"
#include "kerf/cli/help.h"
#include "kerf/evidence/benchmark.h"
#include "kerf/results/build_diff.h"
#include "kerf/target/gpus.h"
#include "kerf/target/nvidia.h"

namespace kerf::cli {
namespace {

using enum Values::Kind;

Values one_of(const auto& words) { return {kWords, {words.begin(), words.end()}}; }
Values words(std::string_view listed) { return one_of(split(listed, " ")); }

Values gpus(bool with_nvidia) {
  Values values{kWords};
  for (const target::Arch& arch : target::all_archs()) values.words.emplace_back(arch.name);
  for (const target::Product& product : target::all_products()) {
    if (!contains(product.name, " ")) values.words.emplace_back(product.name);
  }
  if (with_nvidia) {
    for (const target::Sm& sm : target::all_sms()) values.words.emplace_back(sm.name);
  }
  return values;
}

// The first that is listed of: the command with the option, the option, and its value's name.
Values values_of(const std::string& command, const Option& option) {
  static const std::map<std::string, Values> kValues = {
      {"review -f,--format", words("text json markdown sarif")},
      {"review --fail-on", words("blocker should-fix note never")},
      {"stage --backend", words("cuda hip opencl")},
      {"tile --arch", gpus(false)},
      {"timeline --level", words("waves stalls instructions")},
      {"tune --results", {kFiles}},
      {"validate --device", words("gpu amd nvidia cpu")},

      {"-f,--format", words("text json markdown")},
      {"--backend", words("cuda hip opencl model command")},
      {"--dtype", words("bf16 fp16 fp8 fp6 fp4 int8 tf32 fp32 fp64")},
      {"--fail-on", {kWordList, one_of(kGateNames).words}},
      {"--inconclusive", words("fail neutral")},
      {"--lang", words("flydsl triton hip cuda any")},
      {"--metric-format", one_of(kBenchmarkFormatNames)},
      {"--out-dtype", words("bf16 fp16 fp8 int8 int32 fp32 fp64")},
      {"--protocol", words("worker plain")},
      {"--strategy", words("model random exhaustive")},

      {"GPU", gpus(true)},
      {"REF", {kGitRefs}},
      {"SHELL", words("bash zsh fish")},
      {"DIR", {kFolders}},
      {"RUN", {kFolders}},
      {"CMD", {kFiles}},
      {"COMMAND", {kFiles}},
      {"DIFF", {kFiles}},
      {"FILE", {kFiles}},
      {"GLOB", {kFiles}},
      {"PATH", {kFiles}},
      {"SPEC", {kFiles}}};
  for (const std::string& key : {command + ' ' + option.name, option.name, option.value}) {
    if (const auto found = kValues.find(key); found != kValues.end()) return found->second;
  }
  return {};
}

void add_levels(const std::string& path, const Command& command, std::vector<Level>& levels) {
  static const std::vector<Option> kShared = shared_options();
  Level level{path, &command};
  for (const std::vector<Option>* options : {&command.options, &kShared}) {
    for (const Option& option : *options) {
      const Values values = values_of(command.name, option);
      if (!option.name.starts_with('-')) {
        level.positionals = values;
        continue;
      }
      for (const std::string_view name : split(option.name, ","))
        level.flags.push_back({std::string(name), &option, values});
    }
  }
  levels.push_back(std::move(level));
  for (const Command& inner : command.subcommands)
    add_levels(path + ' ' + inner.name, inner, levels);
}

}  // namespace

std::vector<Level> levels_of(const Command& top) {
  std::vector<Level> levels;
  add_levels("kerf", top, levels);
  return levels;
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string result;
  for (const char letter : text) {
    if (contains(special, {&letter, 1})) result += '\\';
    result += letter;
  }
  return result;
}

}  // namespace kerf::cli
