#pragma once

#include <cstdint>
#include <limits>

#include "kerf/evidence/cause.h"
#include "kerf/isa/instruction.h"

namespace kerf::analyze {

/// The time that waves spent on one instruction for one cause.
struct Cost {
  static constexpr uint32_t kNoProducer = std::numeric_limits<uint32_t>::max();

  uint32_t row = 0;
  uint32_t producer = kNoProducer;  ///< The row of the operation that was waited for.
  Cause cause = Cause::kOther;
  int64_t cycles = 0;
  double exposed = 0;
  /// The same two over the SIMDs that run longest, which are those that set the kernel's time.
  int64_t critical_cycles = 0;
  double critical_exposed = 0;

  bool has_producer() const { return producer != kNoProducer; }
};

/// The cause of an instruction's own stall.
Cause stall_cause(isa::Op op);
/// The cause of a wait that an operation held.
Cause producer_cause(isa::Op op);
/// Whether all of an instruction's duration is waiting, whatever the profiler books as stall.
bool only_waits(isa::Op op);

}  // namespace kerf::analyze
