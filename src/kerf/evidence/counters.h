#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "kerf/base/fact.h"

namespace kerf {

/// Counter values under the profiler's own names, which only `read/` interprets.
using RawCounters = std::map<std::string, double, std::less<>>;

/// What hardware counters say of one launch, as a mean over those counted.
struct Counters {
  int64_t launches = 0;
  /// Traffic between the L2 cache and the fabric, which bounds that of the memory from above.
  Fact<double> read_bytes;  ///< Estimated, at its upper bound, unless request sizes were counted.
  Fact<double> least_read_bytes;
  Fact<double> write_bytes;
  /// How far the launches' bytes spread, as a share of their mean.
  double bytes_spread = 0;

  // Shares from 0 to 1.
  Fact<double> l2_hit_share;
  Fact<double> small_read_share;    ///< Of read requests, those for 32 bytes.
  Fact<double> lds_conflict_share;  ///< Of the cycles in which LDS is active.
  Fact<double> lds_conflict_time;   ///< Of the kernel's time.
  Fact<double> matrix_busy_share;
  Fact<double> vector_busy_share;
  Fact<double> matrix_instruction_share;  ///< Of vector instructions, which include them.

  Fact<double> matrix_flops;
  Fact<double> vector_flops;
  Fact<RawCounters> raw;

  bool read_bytes_exact() const { return read_bytes && read_bytes.kind() == Kind::kMeasured; }
};

}  // namespace kerf
