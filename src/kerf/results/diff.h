#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/evidence/profile.h"
#include "kerf/stats/compare.h"

namespace kerf {

enum class DiffOutcome { kImproved, kRegressed, kUnchanged, kUndecided, kNotComparable };

inline std::string_view outcome_name(DiffOutcome outcome) {
  switch (outcome) {
    case DiffOutcome::kImproved: return "improved";
    case DiffOutcome::kRegressed: return "regressed";
    case DiffOutcome::kUnchanged: return "unchanged";
    case DiffOutcome::kUndecided: return "undecided";
    case DiffOutcome::kNotComparable: break;
  }
  return "not_comparable";
}

struct Change {
  std::string name;
  std::optional<double> before;
  std::optional<double> after;

  std::optional<double> delta() const {
    return before && after ? std::optional(*after - *before) : std::nullopt;
  }
};

/// A cause's or a source line's time on each side.
struct TimeChange {
  Change
      cycles;  ///< Per wave of the earlier launch, so that splitting work differently cancels out.
  Change pct;
  Change exposed_pct;
};

/// What became of the earlier report's first recommendation.
struct AdviceResult {
  Profile::Suggestion advice;
  std::optional<bool> cause_shrank;
  std::string summary;
};

/// flyprof's verdict: the share of the earlier report's largest bubble class.
struct BubbleChange {
  Change pct;
  std::optional<bool> shrank;
};

struct Correctness {
  std::string command;
  bool passed = false;
  std::string ending;
  std::string output_tail;
};

struct DiffSide {
  Profile profile;
  /// The kernels whose times were summed, if they were chosen by a pattern.
  std::vector<std::string> summed;
};

struct Diff {
  DiffSide before;
  DiffSide after;
  DiffOutcome outcome = DiffOutcome::kUndecided;
  std::string reason;
  std::optional<stats::Comparison> time;
  std::optional<Correctness> correctness;
  std::vector<std::string> warnings;

  // Largest change first.
  std::vector<TimeChange> causes;
  std::vector<TimeChange> sources;
  /// Occupancy and counters, named by their JSON pointers in a report.
  std::vector<Change> figures;
  std::optional<AdviceResult> advice;
  BubbleChange top_bubble;
};

}  // namespace kerf
