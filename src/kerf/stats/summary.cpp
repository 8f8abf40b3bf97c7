#include "kerf/stats/summary.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace kerf::stats {

Summary summarize(std::vector<double> values) {
  std::ranges::sort(values);
  const size_t count = values.size();
  return {.count = std::ssize(values),
          .median = std::midpoint(values.at((count - 1) / 2), values.at(count / 2)),
          .mean = share(std::accumulate(values.begin(), values.end(), 0.0), count),
          .min = values.front(),
          .max = values.back()};
}

double median(std::vector<double> values) { return summarize(std::move(values)).median; }

}  // namespace kerf::stats
