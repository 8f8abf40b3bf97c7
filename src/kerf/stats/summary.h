#pragma once

#include <cstdint>
#include <vector>

namespace kerf::stats {

struct Summary {
  int64_t count = 0;
  double median = 0;
  double mean = 0;
  double min = 0;
  double max = 0;
  /// The median's 95% confidence interval, which assumes no distribution. With fewer than
  /// `kLeastForInterval` values there is none, and these are the least and the greatest.
  double low = 0;
  double high = 0;
};
inline constexpr int64_t kLeastForInterval = 6;

/// `values` must not be empty.
Summary summarize(std::vector<double> values);
double median(std::vector<double> values);

/// `part / whole`, or 0 for an empty whole.
template <class Part, class Whole>
double share(Part part, Whole whole) {
  return whole == 0 ? 0.0 : static_cast<double>(part) / static_cast<double>(whole);
}

template <class Part, class Whole>
double percent(Part part, Whole whole) {
  return 100 * share(part, whole);
}

inline int64_t divide_up(int64_t value, int64_t divisor) { return (value + divisor - 1) / divisor; }
inline int64_t round_up(int64_t value, int64_t step) { return divide_up(value, step) * step; }

}  // namespace kerf::stats
