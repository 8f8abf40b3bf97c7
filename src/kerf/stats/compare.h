#pragma once

#include <cstdint>

#include "kerf/stats/summary.h"

namespace kerf::stats {

enum class Change { kFaster, kSlower, kSame, kUndecided };

/// A change of time, as a share of the time before: -0.25 is a quarter less.
struct Comparison {
  Change change = Change::kUndecided;
  double share = 0;
  double low = 0;
  double high = 0;
  /// What the whole interval must be past to count as a change, or within to count as none.
  double margin = 0;
};

/// Launches of one run share its clocks and temperature, so their scatter understates that between
/// runs. This much is allowed for that.
inline constexpr double kRunToRunMargin = 0.02;
/// With too few timings for an interval, and with only one.
inline constexpr double kFewTimingsMargin = 0.10;
inline constexpr double kOneTimingMargin = 0.25;

/// The margin when the side with fewer timings has `count`.
double margin_for(int64_t count, double least_margin);

Comparison compare_times(const Summary& before, const Summary& after,
                         double least_margin = kRunToRunMargin);

}  // namespace kerf::stats
