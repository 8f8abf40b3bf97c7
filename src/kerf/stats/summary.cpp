#include "kerf/stats/summary.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace kerf::stats {
namespace {

// Each value falls below the true median as a fair coin does. This is the most that can be dropped
// at each end while the chance of missing the median there stays within 2.5%.
size_t values_outside_interval(size_t count) {
  const auto n = static_cast<double>(count);
  double log_chance = -n * std::numbers::ln2;
  double tail = std::exp(log_chance);
  for (size_t dropped = 0;; ++dropped) {
    const auto k = static_cast<double>(dropped);
    log_chance += std::log((n - k) / (k + 1));
    tail += std::exp(log_chance);
    if (tail > 0.025) return dropped;
  }
}

}  // namespace

Summary summarize(std::vector<double> values) {
  std::ranges::sort(values);
  const size_t count = values.size();
  const size_t outside = values_outside_interval(count);
  return {.count = std::ssize(values),
          .median = std::midpoint(values.at((count - 1) / 2), values.at(count / 2)),
          .mean = share(std::accumulate(values.begin(), values.end(), 0.0), count),
          .min = values.front(),
          .max = values.back(),
          .low = values.at(outside),
          .high = values.at(count - 1 - outside)};
}

double median(std::vector<double> values) { return summarize(std::move(values)).median; }

}  // namespace kerf::stats
