#include "kerf/analyze/build_comparable.h"

#include <fmt/format.h>
#include <map>

#include "kerf/base/text.h"

namespace kerf::analyze {
namespace {

using Obstacle = std::optional<std::string>;

Obstacle other_target(const Build& before, const Build& after) {
  if (before.targets == after.targets) return std::nullopt;
  const bool several = before.targets.size() > 1 || after.targets.size() > 1;
  return fmt::format("The targets differ: {} before, {} after.{}", join(before.targets, ", "),
                     join(after.targets, ", "),
                     several ? " --arch chooses one that both have." : "");
}

Obstacle other_setting(const Build& before, const Build& after) {
  if (!before.is_loom || !after.is_loom) return std::nullopt;
  for (size_t i = 0; i < before.settings.size(); ++i) {
    const auto& [name, earlier] = before.settings[i];
    const std::optional<std::string>& later = after.settings.at(i).second;
    if (!earlier || !later)
      return fmt::format("{} does not give its {}.", earlier ? after.file : before.file, name);
    if (earlier != later)
      return fmt::format("The {} differs: {} before, {} after.", name, *earlier, *later);
  }
  return std::nullopt;
}

Obstacle other_mode(const Build& before, const Build& after, std::vector<std::string>& warnings) {
  if (before.processor_mode && after.processor_mode) {
    if (before.processor_mode == after.processor_mode) return std::nullopt;
    return fmt::format("The processor mode differs: {} before, {} after.", *before.processor_mode,
                       *after.processor_mode);
  }
  std::map<std::pair<std::string_view, std::string_view>, std::pair<bool, bool>> modes;
  for (const BuiltFunction& function : before.functions) {
    auto& [in_wgp_mode, in_cu_mode] = modes[{function.symbol, function.target}];
    (function.cu_mode ? in_cu_mode : in_wgp_mode) = true;
  }
  for (const BuiltFunction& function : after.functions) {
    const auto earlier = modes.find({function.symbol, function.target});
    if (earlier == modes.end()) continue;
    const auto [in_wgp_mode, in_cu_mode] = earlier->second;
    if (!(function.cu_mode ? in_cu_mode : in_wgp_mode)) {
      return fmt::format("The processor mode differs: {} is built for CU mode only {}.",
                         function.name, function.cu_mode ? "after" : "before");
    }
  }
  if (before.is_loom && after.is_loom && (before.processor_mode || after.processor_mode))
    warnings.emplace_back("Only one report names its processor mode.");
  return std::nullopt;
}

Obstacle other_compiler(const Build& before, const Build& after, bool allowed,
                        std::vector<std::string>& warnings) {
  std::string problem;
  if (before.compiler && after.compiler) {
    if (*before.compiler == *after.compiler) return std::nullopt;
    problem = fmt::format("The compilers differ: {} before, {} after.", *before.compiler,
                          *after.compiler);
  } else if (before.compiler || after.compiler) {
    problem = (before.compiler ? after : before).file + " does not name its compiler.";
  } else {
    problem = "Neither input names its compiler.";
    // A Loom report has a form that names it. Two logs or hand-written listings never do.
    allowed = allowed || (!before.is_loom && !after.is_loom);
  }
  if (!allowed) return problem + " --across-compilers compares them all the same.";
  warnings.push_back(problem + " A difference may be the compiler's doing.");
  return std::nullopt;
}

}  // namespace

Obstacle why_not_comparable(const Build& before, const Build& after, bool across_compilers,
                            std::vector<std::string>& warnings) {
  if (Obstacle obstacle = other_target(before, after)) return obstacle;
  if (Obstacle obstacle = other_setting(before, after)) return obstacle;
  if (Obstacle obstacle = other_mode(before, after, warnings)) return obstacle;
  return other_compiler(before, after, across_compilers, warnings);
}

}  // namespace kerf::analyze
