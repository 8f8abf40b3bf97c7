#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/base/fact.h"
#include "kerf/evidence/metrics.h"
#include "kerf/evidence/uncounted_calls.h"

// What `kerf diff` concludes of two compiler outputs.
namespace kerf {

struct BuiltWait {
  std::string name;  ///< The function's, as are the next two.
  std::string symbol;
  std::string target;
  std::string counter;
  std::string reason;
  WaitMetrics counts;
  Citations cites;
};

struct BuiltFunction {
  std::string name;
  std::string symbol;
  std::string target;
  Citation cite;
  Metrics metrics;
  Fact<double> waves_per_simd;  ///< With whole workgroups placed.
  bool cu_mode = false;
  bool waits_known = true;
  UncountedCalls calls;
};

/// One side of the diff, in the same terms whatever its format.
struct Build {
  std::string file;
  std::string format;
  bool is_loom = false;
  Fact<std::string> compiler;
  std::vector<std::string> targets;  ///< Sorted, and distinct.
  std::optional<std::string> processor_mode;
  /// Loom's `backend`, `target_key` and `mode`, as JSON. Absent where the report lacks one.
  std::vector<std::pair<std::string, std::optional<std::string>>> settings;
  std::vector<BuiltFunction> functions;
  std::vector<BuiltWait> waits;
  std::string waits_unknown;  ///< Why no function's waits are known; empty if some are.
  /// Reasons to think that `functions` is not the whole of the build.
  std::vector<std::string> doubts;
};

enum class Presence { kUnchanged, kChanged, kAdded, kRemoved };
inline constexpr auto kPresenceNames =
    std::to_array<std::string_view>({"unchanged", "changed", "added", "removed"});

/// The same thing on both sides, or on one.
template <class T>
struct Paired {
  std::optional<T> before;
  std::optional<T> after;
  Presence change = Presence::kUnchanged;

  const T& either() const { return after ? *after : before.value(); }
};

enum class Gate { kSpills, kOccupancy, kPrivate };
inline constexpr auto kGateNames =
    std::to_array<std::string_view>({"spills", "occupancy", "private"});

struct GateFinding {
  Gate gate;
  std::string function;  ///< Empty if it is about a whole input.
  std::string target;
  std::string message;
};

enum class BuildOutcome { kUnchanged, kChanged, kRegressed, kUndecided, kNotComparable };
inline constexpr auto kBuildOutcomeNames = std::to_array<std::string_view>(
    {"unchanged", "changed", "regressed", "undecided", "not_comparable"});

struct BuildDiff {
  Build before;
  Build after;
  BuildOutcome outcome = BuildOutcome::kUnchanged;
  std::string reason;
  std::vector<Paired<BuiltFunction>> functions;
  std::vector<Paired<BuiltWait>> waits;
  std::string waits_unknown;
  std::vector<Gate> gates;
  std::vector<GateFinding> worse;
  std::vector<GateFinding> unjudged;
  std::vector<std::string> warnings;
};

}  // namespace kerf
