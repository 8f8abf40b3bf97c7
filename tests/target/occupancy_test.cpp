#include "kerf/target/occupancy.h"

#include <gtest/gtest.h>

#include <map>

namespace kerf::target {
namespace {

struct Use {
  int64_t threads = 64;
  int64_t vgprs = 0;
  int64_t sgprs = 0;
  int64_t lds = 0;
};

double waves_per_simd(std::string_view name, const Use& use) {
  const Arch& arch = *find_arch(name);
  const Footprint footprint{use.threads / arch.wave_size, arch.wave_size, use.vgprs, use.sgprs,
                            use.lds};
  const int64_t waves = workgroup_limits(arch, footprint).least() * footprint.waves_per_workgroup;
  return static_cast<double>(waves) / kSimdsPerDomain;
}

/// `steps` gives the waves for the most registers that allow them, as LLVM 22 reports.
void expect_steps(std::initializer_list<const char*> archs, const std::map<int, int>& steps) {
  for (const char* arch : archs) {
    for (int vgprs = 1; vgprs <= steps.rbegin()->first; ++vgprs) {
      ASSERT_EQ(waves_per_simd(arch, {.threads = 128, .vgprs = vgprs}),
                steps.lower_bound(vgprs)->second)
          << arch << " with " << vgprs << " registers";
    }
  }
}

TEST(Occupancy, StepsDownWithVectorRegisters) {
  expect_steps({"gfx90a", "gfx942", "gfx950"},
               {{64, 8}, {72, 7}, {80, 6}, {96, 5}, {128, 4}, {168, 3}, {256, 2}, {512, 1}});
  expect_steps(
      {"gfx1030", "gfx1102", "gfx1250"},
      {{64, 16}, {80, 12}, {96, 10}, {112, 9}, {128, 8}, {144, 7}, {160, 6}, {192, 5}, {256, 4}});
  expect_steps({"gfx1100", "gfx1151", "gfx1201"},
               {{96, 16}, {120, 12}, {144, 10}, {168, 9}, {192, 8}, {216, 7}, {240, 6}, {256, 5}});
}

TEST(Occupancy, RoundsLdsUpToItsGranule) {
  EXPECT_EQ(waves_per_simd("gfx950", {.threads = 256, .lds = 32000}), 5);
  EXPECT_EQ(waves_per_simd("gfx950", {.threads = 256, .lds = 32768}), 4);
  EXPECT_EQ(waves_per_simd("gfx942", {.threads = 256, .lds = 21800}), 2);
}

TEST(Occupancy, HoldsOnlyWholeWorkgroups) {
  EXPECT_EQ(waves_per_simd("gfx942", {.threads = 1024, .vgprs = 96}), 4);
  EXPECT_EQ(waves_per_simd("gfx1151", {.threads = 384, .vgprs = 216, .lds = 43008}), 6);
  EXPECT_EQ(waves_per_simd("gfx942", {.threads = 64, .lds = 65536}), 0.25);
  EXPECT_EQ(waves_per_simd("gfx942", {.threads = 64, .lds = 65537}), 0);
}

TEST(Occupancy, LosesAWaveToScalarRegistersOnlyOnCdna) {
  EXPECT_EQ(waves_per_simd("gfx942", {.sgprs = 100}), 8);
  EXPECT_EQ(waves_per_simd("gfx942", {.sgprs = 101}), 7);
  EXPECT_EQ(waves_per_simd("gfx1100", {.sgprs = 106}), 16);
}

TEST(Occupancy, CapsWorkgroupsOfMoreThanOneWave) {
  EXPECT_EQ(waves_per_simd("gfx1250", {.threads = 32}), 16);
  EXPECT_EQ(waves_per_simd("gfx1250", {.threads = 64}), 8);
}

TEST(Occupancy, HalvesTheRegisterFileForWave64OnRdna) {
  const Footprint wide{.waves_per_workgroup = 4, .wave_size = 64, .vgprs = 96};
  EXPECT_EQ(workgroup_limits(*find_arch("gfx1100"), wide).registers, 8);
}

TEST(Occupancy, SaysHowMuchWouldFit) {
  const Arch& arch = *find_arch("gfx950");
  const Placement placement = placement_of(arch, {.waves_per_workgroup = 4, .vgprs = 168});
  EXPECT_EQ(placement.units_to_fit(placement.pools[kVgprPool], 4), 128);
  EXPECT_EQ(lds_to_fit(arch, 5), 32000);
}

}  // namespace
}  // namespace kerf::target
