#include "kerf/analyze/exposure.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

namespace kerf::analyze {
namespace {

constexpr uint32_t kAccounts = 5;
constexpr uint32_t kIssuing = Segment::kIssuing;
using Exposed = std::array<double, kAccounts>;

/// What each wave on the SIMD is doing in one cycle.
std::vector<uint32_t> accounts_at(const std::vector<WaveSegments>& waves, int64_t cycle) {
  std::vector<uint32_t> accounts;
  for (const WaveSegments& wave : waves) {
    if (cycle < wave.begin || cycle >= wave.end) continue;
    const auto covers = [&](const Segment& segment) { return cycle < wave.begin + segment.end; };
    accounts.push_back(std::ranges::find_if(wave.segments, covers)->account);
  }
  return accounts;
}

/// The definition, taken one cycle at a time.
SimdTime count_each_cycle(const std::vector<WaveSegments>& waves, Exposed& exposed) {
  SimdTime time;
  const int64_t end = std::ranges::max_element(waves, {}, &WaveSegments::end)->end;
  for (int64_t cycle = 0; cycle < end; ++cycle) {
    const std::vector<uint32_t> accounts = accounts_at(waves, cycle);
    if (!accounts.empty()) ++time.resident_cycles;
    if (std::ranges::count(accounts, kIssuing) > 0) {
      ++time.issuing_cycles;
      continue;
    }
    for (const uint32_t account : accounts) {
      exposed.at(account) += 1 / static_cast<double>(accounts.size());
    }
  }
  return time;
}

// Short lives on a short clock, so that waves often start, issue and end in the same cycle.
std::vector<WaveSegments> random_waves(uint32_t seed) {
  std::mt19937 random(seed);
  const auto below = [&](uint32_t bound) { return static_cast<uint32_t>(random() % bound); };
  std::vector<WaveSegments> waves(1 + below(8));
  for (WaveSegments& wave : waves) {
    uint32_t age = 0;
    for (uint32_t left = below(10); left > 0; --left) {
      age += 1 + below(8);
      wave.segments.push_back({age, below(3) == 0 ? kIssuing : below(kAccounts)});
    }
    wave.begin = below(80);
    wave.end = wave.begin + age;
  }
  return waves;
}

TEST(Exposure, SharesTheCyclesInWhichNothingIssues) {
  std::vector<WaveSegments> waves = {{120, 160, {{10, kIssuing}, {40, 1}}}, {100, 200, {{100, 0}}}};
  Exposed exposed{};
  const SimdTime time = add_exposure(waves, exposed);
  EXPECT_EQ(time.resident_cycles, 100);
  EXPECT_EQ(time.issuing_cycles, 10);
  EXPECT_EQ(exposed, (Exposed{20 + 15 + 40, 15}));
}

TEST(Exposure, AgreesWithCountingEachCycle) {
  for (uint32_t seed = 0; seed < 2000; ++seed) {
    SCOPED_TRACE(seed);
    std::vector<WaveSegments> waves = random_waves(seed);
    Exposed expected{};
    Exposed exposed{};
    const SimdTime expected_time = count_each_cycle(waves, expected);
    const SimdTime time = add_exposure(waves, exposed);
    ASSERT_EQ(time.resident_cycles, expected_time.resident_cycles);
    ASSERT_EQ(time.issuing_cycles, expected_time.issuing_cycles);
    for (uint32_t i = 0; i < kAccounts; ++i) ASSERT_NEAR(exposed.at(i), expected.at(i), 1e-9);
  }
}

}  // namespace
}  // namespace kerf::analyze
