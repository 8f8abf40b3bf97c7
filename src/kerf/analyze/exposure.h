#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace kerf::analyze {

/// A stretch of one wave's life. It starts where the one before it ends.
struct Segment {
  static constexpr uint32_t kIssuing = std::numeric_limits<uint32_t>::max();

  uint32_t end;      ///< In cycles from the wave's begin.
  uint32_t account;  ///< What the waiting is charged to, or `kIssuing`.
};

struct WaveSegments {
  int64_t begin = 0;
  int64_t end = 0;
  std::vector<Segment> segments;  ///< They cover the wave's life exactly.
};

struct SimdTime {
  int64_t resident_cycles = 0;  ///< With at least one wave on the SIMD.
  int64_t issuing_cycles = 0;
};

/// Shares each cycle in which no wave of a SIMD issues equally among the waves on it, and adds each
/// wave's share to the account that it was waiting on. Reorders `waves`.
SimdTime add_exposure(std::span<WaveSegments> waves, std::span<double> exposed_by_account);

}  // namespace kerf::analyze
