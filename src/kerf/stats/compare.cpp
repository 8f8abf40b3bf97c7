#include "kerf/stats/compare.h"

#include <algorithm>

namespace kerf::stats {

double margin_for(int64_t count, double least_margin) {
  if (count >= kLeastForInterval) return least_margin;
  return std::max(least_margin, count == 1 ? kOneTimingMargin : kFewTimingsMargin);
}

Comparison compare_times(const Summary& before, const Summary& after, double least_margin) {
  const int64_t fewest = std::min(before.count, after.count);
  const bool has_intervals = fewest >= kLeastForInterval;
  Comparison result{.share = after.median / before.median - 1,
                    .low = after.low / before.high - 1,
                    .high = after.high / before.low - 1,
                    .margin = margin_for(fewest, least_margin)};

  if (result.high < -result.margin) {
    result.change = Change::kFaster;
  } else if (result.low > result.margin) {
    result.change = Change::kSlower;
  } else if (has_intervals && result.low >= -result.margin && result.high <= result.margin) {
    result.change = Change::kSame;
  }
  return result;
}

}  // namespace kerf::stats
