#include "kerf/isa/wait_replay.h"

#include <gtest/gtest.h>

#include <vector>

namespace kerf::isa {
namespace {

using enum target::Generation;
using Holders = std::vector<int>;

constexpr int kNothing = -1;
constexpr const char* kLoad = "global_load_dword v0, v1, s[0:1]";
constexpr const char* kStore = "global_store_dword v1, v0, s[0:1]";
constexpr const char* kLds = "ds_read_b32 v0, v1";
constexpr const char* kScalar = "s_load_dword s2, s[0:1], 0x0";

/// For each wait or `s_endpgm`, the index of the line that held it. A line takes 40 cycles.
Holders holders(target::Generation generation, const std::vector<const char*>& lines) {
  WaitReplay replay(generation);
  Holders result;
  for (uint32_t index = 0; index < lines.size(); ++index) {
    const Instruction instruction = parse_instruction(lines[index]);
    const int64_t time = 40 * int64_t{index};
    if (instruction.op == Op::kWait || instruction.op == Op::kEnd) {
      const auto holder =
          instruction.op == Op::kEnd ? replay.pending_store() : replay.wait(instruction.wait, time);
      result.push_back(holder ? static_cast<int>(*holder) : kNothing);
    } else {
      replay.issue(instruction, index, time);
    }
  }
  return result;
}

TEST(WaitReplay, BlamesTheYoungestLoadThatAWaitRetires) {
  EXPECT_EQ(holders(kGfx9, {kLoad, kLoad, kLoad, "s_waitcnt vmcnt(3)", "s_waitcnt vmcnt(1)",
                            "s_waitcnt vmcnt(0)", "s_waitcnt vmcnt(0)"}),
            (Holders{kNothing, 1, 2, kNothing}));
}

TEST(WaitReplay, CountsStoresWithLoadsOnlyOnGfx9) {
  EXPECT_EQ(holders(kGfx9, {kLoad, kStore, "s_waitcnt vmcnt(0)"}), Holders{1});
  for (const auto generation : {kGfx10, kGfx11}) {
    EXPECT_EQ(holders(generation, {kLoad, kStore, "s_waitcnt vmcnt(0)", "s_waitcnt_vscnt null, 0"}),
              (Holders{0, 1}));
  }
}

TEST(WaitReplay, KeepsEachCounterApartOnGfx12) {
  EXPECT_EQ(holders(kGfx12, {kScalar, kLds, kStore, kLoad, "s_wait_dscnt 0x0", "s_wait_kmcnt 0x0",
                             "s_wait_storecnt 0x0", "s_wait_loadcnt 0x0"}),
            (Holders{1, 0, 2, 3}));
}

TEST(WaitReplay, RetiresScalarLoadsOnlyAtZero) {
  EXPECT_EQ(holders(kGfx9, {kScalar, kScalar, "s_waitcnt lgkmcnt(1)", "s_waitcnt lgkmcnt(0)"}),
            (Holders{0, 1}));
  EXPECT_EQ(holders(kGfx9, {kScalar, kScalar, kLds, kLds, "s_waitcnt lgkmcnt(1)"}), Holders{2});
}

TEST(WaitReplay, BlamesTheLeastOverdueOfACombinedWait) {
  const char* both = "s_waitcnt vmcnt(0) lgkmcnt(0)";
  EXPECT_EQ(holders(kGfx9, {kLoad, kLds, both}), Holders{0});

  std::vector<const char*> long_ago = {kLoad};
  long_ago.resize(30, "v_mov_b32 v2, 0");
  long_ago.insert(long_ago.end(), {kLds, both});
  EXPECT_EQ(holders(kGfx9, long_ago), Holders{30});
}

TEST(WaitReplay, CountsAFlatAccessOnBothCounters) {
  EXPECT_EQ(
      holders(kGfx9, {"flat_load_dword v0, v[2:3]", "s_waitcnt lgkmcnt(0)", "s_waitcnt vmcnt(0)"}),
      (Holders{0, 0}));
}

TEST(WaitReplay, EndsWithTheYoungestStoreThatNoWaitRetired) {
  EXPECT_EQ(holders(kGfx9, {kStore, kStore, kLoad, "s_endpgm"}), Holders{1});
  EXPECT_EQ(holders(kGfx9, {kStore, "s_waitcnt vmcnt(0)", "s_endpgm"}), (Holders{0, kNothing}));
}

TEST(WaitReplay, FollowsMoreOperationsThanACounterHolds) {
  std::vector<const char*> lines(200, kLoad);
  lines.push_back("s_waitcnt vmcnt(63)");
  EXPECT_EQ(holders(kGfx9, lines), Holders{136});
}

TEST(WaitReplay, ForgetsTheWaveBefore) {
  WaitReplay replay(kGfx9);
  replay.issue(parse_instruction(kStore), 0, 0);
  replay.reset();
  EXPECT_EQ(replay.pending_store(), std::nullopt);
}

}  // namespace
}  // namespace kerf::isa
