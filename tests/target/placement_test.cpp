#include "kerf/target/placement.h"

#include <gtest/gtest.h>
#include <random>

#include "kerf/target/occupancy.h"

namespace kerf::target {
namespace {

Placement after(Placement placement, const Tier& tier) {
  for (const Tier::Cut& cut : tier.cuts) placement.pools[cut.pool].units = cut.ceiling;
  return placement;
}

TEST(Placement, EveryCutIsNeededAndNoneIsDeeperThanNeeded) {
  std::mt19937 random(4);  // NOLINT(bugprone-random-generator-seed): tests must repeat.
  const auto up_to = [&](int most) { return static_cast<int64_t>(1 + random() % most); };
  int with_several_cuts = 0;
  for (const Arch& arch : all_archs()) {
    for (int trial = 0; trial < 200; ++trial) {
      const Placement placement = placement_of(arch, {.waves_per_workgroup = up_to(16),
                                                      .wave_size = arch.wave_size,
                                                      .vgprs = up_to(256),
                                                      .sgprs = up_to(108),
                                                      .lds_bytes = up_to(70000),
                                                      .cu_mode = trial % 2 == 0});
      const std::optional<Tier> tier = next_tier(placement);
      if (!tier) {
        EXPECT_EQ(placement.workgroups(), placement.max_workgroups);
        continue;
      }
      EXPECT_GT(tier->workgroups, placement.workgroups());
      EXPECT_EQ(after(placement, *tier).workgroups(), tier->workgroups);
      for (const Tier::Cut& cut : tier->cuts) {
        Placement one_over = after(placement, *tier);
        ++one_over.pools[cut.pool].units;
        EXPECT_EQ(one_over.workgroups(), placement.workgroups());
      }
      with_several_cuts += tier->cuts.size() > 1 ? 1 : 0;
    }
  }
  EXPECT_GT(with_several_cuts, 100);
}

TEST(Placement, NoTierNeedsLessThanOneGranule) {
  const Pool pool{.scope = Pool::Scope::kWorkgroup, .units = 10, .size = 1024, .granule = 512};
  EXPECT_FALSE(next_tier({.max_workgroups = 8, .pools = {pool}}).has_value());
}

}  // namespace
}  // namespace kerf::target
