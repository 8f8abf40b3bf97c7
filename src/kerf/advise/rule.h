#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kerf/analyze/measures.h"
#include "kerf/results/advice.h"

namespace kerf::advise {

using analyze::Cost;

/// The rule's remedy cannot apply here, or has nothing to remove.
struct Clear {
  std::string why;
};

/// The work that goes with a cause, for a remedy that removes work and does not just reorder it.
struct Relief {
  ByUnit<double> load;  ///< The share of each unit's.
  double waits = 0;     ///< The share of the waves' waiting.
  double reach = 1;     ///< How much of both the usual remedy removes.
};

/// Real changes win back part of a stall, and cost something elsewhere. This is a prior, not a fit.
inline constexpr double kLikelyShare = 0.5;

struct Finding {
  Cause cause = Cause::kOther;
  std::string signal;
  double value = 0;
  std::string why;
  /// Shares of the kernel's time: all that the problem costs, and the part the remedy can reach.
  double at_stake = 0;
  double reachable = 0;
  /// How `at_stake` was found, if not from exposed cycles.
  std::string method;
  std::optional<Relief> relief;
  Confidence confidence = Confidence::kMedium;
  std::optional<uint32_t> row;
  /// flyprof's stall class, if not that of `row`.
  std::string bubble_class;
  Citations cites;
};

using Outcome = std::variant<Clear, Finding, Unknown>;

/// A selection of costs, summed.
struct Tally {
  double share = 0;         ///< Of the kernel's time, by exposed cycles on the critical SIMDs.
  double lifetime_pct = 0;  ///< Of the waves on those SIMDs.
  std::vector<const Cost*> costs;  ///< In the order of their rows.

  bool empty() const { return costs.empty(); }
  const Cost& largest() const;
};

/// The kernel that a rule looks at. `code` and what builds on it are for rules that need code.
struct Subject {
  const Kernel& kernel;
  const analyze::Measures& measures;

  const Code& code() const { return kernel.code.value(); }
  const analyze::CodeMeasures& traced() const { return measures.code.value(); }
  const isa::Instruction& instruction(uint32_t row) const { return code().rows[row].instruction; }
  bool is_spill(uint32_t row) const { return instruction(row).space == isa::Space::kScratch; }
  /// Whether the profiler counted what each instruction did in the whole launch.
  bool has_counts() const { return kernel.code && !kernel.code->counts.empty(); }
  double executions_per_wave(uint32_t row) const;

  Tally tally(const std::function<bool(const Cost&)>& selected) const;
  Tally tally(Cause cause) const;
  /// Cycles of the critical SIMDs as a share of the kernel's time.
  double share_of_time(double critical_cycles) const;
  /// How many times the waves wait in series for the operations in `waits`. A new round trip starts
  /// with a batch that is issued after a wait, and is larger than what that wait left in flight.
  int count_round_trips(const Tally& waits,
                        const std::function<bool(uint32_t producer)>& counts) const;
  /// A finding that blames all of a tally, and points at its largest cost.
  Finding finding(const Tally& tally, std::string why) const;
  /// For a `why` that quotes `tally.lifetime_pct`. Adds the share over all waves, if that differs.
  Finding lifetime_finding(const Tally& tally, const std::string& why) const;
};

}  // namespace kerf::advise
