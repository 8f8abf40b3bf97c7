#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "kerf/base/fact.h"

// The figures on which two builds are compared. They are unsigned because Loom's take all 64 bits.
namespace kerf {

/// In the order of `kMetricNames`.
enum class Metric {
  kCodeBytes,
  kScalarRegisters,
  kVectorRegisters,
  kLocalBytes,
  kPrivateBytes,
  kSpills,
  kOccupancyPercent,
  kBankModeled,
  kBankUnmodeled,
  kBankConflicted,
  kBankExtraRounds,
};
inline constexpr auto kMetricNames = std::to_array<std::string_view>(
    {"code_bytes", "scalar_registers", "vector_registers", "local_bytes", "private_bytes", "spills",
     "occupancy_percent", "bank_modeled_packets", "bank_unmodeled_packets",
     "bank_conflicted_packets", "bank_extra_rounds"});

struct Metrics {
  std::array<Fact<uint64_t>, kMetricNames.size()> all;

  Fact<uint64_t>& operator[](Metric metric) { return all.at(static_cast<size_t>(metric)); }
  const Fact<uint64_t>& operator[](Metric metric) const {
    return all.at(static_cast<size_t>(metric));
  }
};

inline constexpr auto kWaitMetricNames = std::to_array<std::string_view>(
    {"action_count", "explicit_action_count", "planned_action_count", "full_drain_count",
     "partial_wait_count", "drained_count", "max_drained_count", "max_outstanding_before",
     "max_full_drain_outstanding_before"});
using WaitMetrics = std::array<Fact<uint64_t>, kWaitMetricNames.size()>;

}  // namespace kerf
