#pragma once

#include <optional>
#include <string>

#include "kerf/base/pattern.h"
#include "kerf/results/diff.h"

namespace kerf::analyze {

struct TimeVerdict {
  DiffOutcome outcome = DiffOutcome::kUndecided;
  std::string reason;
  std::optional<stats::Comparison> comparison;
  /// Undecided because some launches slowed down, though the median did not.
  bool is_uneven = false;
};

/// Compares measured kernel time alone. `margin` is the least change that counts, as a share.
TimeVerdict judge_time(const Profile& before, const Profile& after, double margin);

/// Whether both sides' times are read from the same rows of one file.
bool share_launches(const Profile& before, const Profile& after);

/// A side whose time is that of one operation made of all the kernels that match. Throws if none
/// do.
DiffSide sum_kernels(Profile profile, const NamePattern& pattern);

}  // namespace kerf::analyze
