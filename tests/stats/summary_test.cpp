#include "kerf/stats/summary.h"

#include <gtest/gtest.h>
#include <numeric>
#include <random>

namespace kerf::stats {
namespace {

Summary of_one_to(size_t count) {
  std::vector<double> values(count);
  std::iota(values.begin(), values.end(), 1);
  return summarize(values);
}

// The ranks are those of the sign test's tables.
TEST(MedianInterval, TakesTheTabulatedRanks) {
  for (const auto& [count, rank] :
       {std::pair(1, 1), {6, 1}, {9, 2}, {20, 6}, {100, 40}, {10000, 4902}}) {
    EXPECT_EQ(of_one_to(count).low, rank) << count;
    EXPECT_EQ(of_one_to(count).high, count + 1 - rank) << count;
  }
}

TEST(MedianInterval, CoversTheTrueMedianOfSkewedTimes) {
  std::mt19937 generator(7);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  std::lognormal_distribution<double> time(0, 1);
  int covered = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<double> values(25);
    for (double& value : values) value = time(generator);
    const Summary summary = summarize(values);
    covered += summary.low <= 1 && 1 <= summary.high ? 1 : 0;
  }
  EXPECT_GE(covered, 1880);
  EXPECT_LE(covered, 1960);
}

}  // namespace
}  // namespace kerf::stats
