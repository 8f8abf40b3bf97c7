#pragma once

#include <cstddef>
#include <cstdint>

// The limits that several readers share. docs/limits.md lists these and the others for users.
namespace kerf::limits {

inline constexpr int64_t kFileBytes = int64_t{2} << 30;
inline constexpr int64_t kSourceFileBytes = int64_t{16} << 20;
inline constexpr int kJsonDepth = 64;
inline constexpr int kFolderDepth = 12;
inline constexpr int64_t kFolderEntries = 2'000'000;
inline constexpr int64_t kCodeRows = 2'000'000;
/// Nearly two seconds, which a trace buffer cannot hold.
inline constexpr int64_t kWaveCycles = (int64_t{1} << 32) - 1;
/// Keeps sums of counts and cycles inside 64 bits.
inline constexpr int64_t kCount = int64_t{1} << 42;
inline constexpr int64_t kClock = int64_t{1} << 62;
/// Each part of a regular expression takes stack.
inline constexpr size_t kPatternBytes = 1000;

}  // namespace kerf::limits
