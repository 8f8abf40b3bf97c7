#include "kerf/workflow/build_diff.h"

#include <fmt/format.h>
#include <set>

#include "kerf/analyze/build_diff.h"
#include "kerf/analyze/build_of.h"
#include "kerf/base/error.h"
#include "kerf/base/pattern.h"
#include "kerf/evidence/loom.h"
#include "kerf/read/format.h"
#include "kerf/workflow/inspect.h"

namespace kerf::workflow {
namespace {

Build load_build(const Path& path, CompileOptions options) {
  // A kernel that only one side has is added or removed, and no error.
  const NamePattern pattern(std::exchange(options.kernel, std::nullopt).value_or(""));
  const auto is_unwanted = [&](const auto& function) {
    return !pattern.text().empty() && !pattern.matches(function.name) &&
           !pattern.matches(function.symbol);
  };
  CompiledInput input = load_compiled_input(path, options);
  Compiled& compiled = input.compiled;
  std::set<std::string> targets;
  if (compiled.loom) targets.insert(compiled.loom->target);
  for (const CompiledKernel& kernel : compiled.kernels) targets.insert(kernel.target);
  std::erase_if(compiled.kernels, is_unwanted);

  Build build = compiled.loom ? analyze::loom_build_of(
                                    compiled, {options.block_size, options.dynamic_local_bytes})
                              : analyze::build_of(inspect_compiled(std::move(input), options));
  build.targets = {targets.begin(), targets.end()};
  std::erase_if(build.waits, is_unwanted);
  return build;
}

bool may_be_profile(const Path& path) { return is_folder(path) || read::detect_format(path); }

}  // namespace

bool are_builds(const Path& before, const Path& after, bool intended) {
  const bool first = is_compiler_input(before);
  if (first == is_compiler_input(after))
    return first || (intended && !may_be_profile(before) && !may_be_profile(after));
  const Path& other = first ? after : before;
  // Loading says what is wrong with a file that is neither.
  if (!may_be_profile(other)) return true;
  throw Error(
      ErrorCode::kUsage,
      fmt::format("{} is compiler input, but {} is {}", (first ? before : after).string(),
                  other.string(), is_folder(other) ? "a profile or other folder" : "a profile"),
      "Give two profiles to compare times, or two compiler inputs to compare code.");
}

BuildDiff diff_builds(const Path& before, const Path& after, const BuildDiffOptions& options) {
  Build earlier = load_build(before, options.compile);
  Build later = load_build(after, options.compile);
  if (options.compile.kernel && earlier.functions.empty() && later.functions.empty()) {
    throw Error(ErrorCode::kKernelNotFound,
                "--kernel " + *options.compile.kernel + ": no kernel on either side matches it",
                "`kerf diff` without --kernel lists them.");
  }
  return analyze::diff_builds(std::move(earlier), std::move(later), options.gates,
                              options.across_compilers);
}

}  // namespace kerf::workflow
