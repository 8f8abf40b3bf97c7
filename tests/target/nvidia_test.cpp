#include "kerf/target/nvidia.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <string>

#if __has_include(<cuda_occupancy.h>) && __has_include(<cuda.h>)
#include <cuda.h>
#include <cuda_occupancy.h>
#endif

namespace kerf::target {
namespace {

BlockFootprint random_block(std::mt19937& random, const Sm& sm) {
  const auto up_to = [&](int64_t most) { return static_cast<int64_t>(random() % (most + 1)); };
  // Shifted, so that small amounts, which let the other resources limit, are as common as large.
  const auto amount = [&](int64_t most, int64_t shift) {
    const int64_t bound = most >> up_to(shift);
    return up_to(bound);
  };
  return {.threads = 1 + amount(1100, 5),
          .registers = amount(260, 3),
          .shared_bytes = amount(sm.shared_bytes + 2048, 12),
          .barriers = amount(16, 4)};
}

TEST(NvidiaOccupancy, EachResourceCanBeTheLimit) {
  const Sm& sm = *find_sm("sm_90");
  EXPECT_EQ(block_limits(sm, {32, 32, 0, 0}).least(), 32);
  EXPECT_EQ(block_limits(sm, {256, 16, 0, 0}).least(), 8);
  EXPECT_EQ(block_limits(sm, {256, 65, 0, 0}).least(), 3);
  EXPECT_EQ(block_limits(sm, {256, 32, 49152, 0}).least(), 4);
  EXPECT_EQ(block_limits(sm, {32, 32, 0, 16}).least(), 4);
  EXPECT_EQ(warps_per_sm(sm, {128, 168, 0, 0}), 12);
  EXPECT_EQ(warps_per_sm(sm, {1024, 72, 0, 0}), 0);
}

TEST(NvidiaOccupancy, FindsTargetsWithSuffixes) {
  EXPECT_EQ(find_sm("sm_90a"), find_sm("sm_90"));
  EXPECT_EQ(find_sm("sm_100f")->name, "sm_100");
  EXPECT_EQ(find_sm("sm_70"), nullptr);
  EXPECT_EQ(find_sm("gfx90a"), nullptr);
}

TEST(NvidiaOccupancy, BudgetsAreTheLargestThatFit) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (const Sm& sm : all_sms()) {
    for (int64_t blocks = 1; blocks <= sm.max_blocks; ++blocks) {
      BlockFootprint block = random_block(random, sm);
      block.registers = registers_to_fit(block, blocks);
      block.shared_bytes = shared_to_fit(sm, blocks);
      block.barriers = barriers_to_fit(sm, blocks);
      const BlockLimits fit = block_limits(sm, block);
      EXPECT_GE(std::min({fit.registers, fit.shared, fit.barriers}), blocks);
      const BlockLimits over = block_limits(
          sm, {block.threads, block.registers + 1, block.shared_bytes + 1, block.barriers + 1});
      EXPECT_LT(over.shared, blocks);
      EXPECT_TRUE(over.registers < blocks || block.registers == Sm::kMaxThreadRegisters);
      EXPECT_TRUE(over.barriers < blocks || block.barriers == 16);
    }
  }
}

// The sweep needs a calculator that knows every SM of the table, and CUDA 13's is the first.
#if defined(CUDA_VERSION) && CUDA_VERSION >= 13000

cudaOccResult ask_cuda(const Sm& sm, const BlockFootprint& block) {
  const int capability = std::stoi(std::string(sm.name.substr(3)));
  cudaOccDeviceProp device;
  device.computeMajor = capability / 10;
  device.computeMinor = capability % 10;
  device.maxThreadsPerBlock = 1024;
  device.maxThreadsPerMultiprocessor = static_cast<int>(sm.max_warps * 32);
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.warpSize = 32;
  device.numSms = 1;
  device.sharedMemPerBlock = 49152;
  device.sharedMemPerMultiprocessor = sm.shared_bytes;
  device.sharedMemPerBlockOptin = sm.shared_bytes - sm.reserved_shared_bytes;
  device.reservedSharedMemPerBlock = sm.reserved_shared_bytes;
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = 1024;
  kernel.numRegs = static_cast<int>(block.registers);
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = block.shared_bytes;
  kernel.numBlockBarriers = static_cast<int>(block.barriers);
  const cudaOccDeviceState state;
  cudaOccResult result{};
  EXPECT_EQ(
      cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state,
                                              static_cast<int>(block.threads), block.shared_bytes),
      CUDA_OCC_SUCCESS);
  return result;
}

TEST(NvidiaOccupancy, EqualsCudasCalculator) {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  for (const Sm& sm : all_sms()) {
    for (int i = 0; i < 20'000; ++i) {
      const BlockFootprint block = random_block(random, sm);
      const BlockLimits ours = block_limits(sm, block);
      const cudaOccResult cuda = ask_cuda(sm, block);
      using Counts = std::array<int64_t, 6>;
      ASSERT_EQ(
          (Counts{ours.least(), ours.registers, ours.shared, ours.warp_slots, ours.block_slots,
                  ours.barriers}),
          (Counts{cuda.activeBlocksPerMultiprocessor, cuda.blockLimitRegs, cuda.blockLimitSharedMem,
                  cuda.blockLimitWarps, cuda.blockLimitBlocks, cuda.blockLimitBarriers}))
          << sm.name << ": " << block.threads << " threads, " << block.registers << " registers, "
          << block.shared_bytes << " shared bytes, " << block.barriers << " barriers";
    }
  }
}

#else

TEST(NvidiaOccupancy, EqualsCudasCalculator) {
  GTEST_SKIP() << "no cuda_occupancy.h of CUDA 13 or later; set CUDA_HOME and configure again";
}

#endif

}  // namespace
}  // namespace kerf::target
