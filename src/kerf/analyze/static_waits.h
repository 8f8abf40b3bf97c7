#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "kerf/analyze/code_blocks.h"
#include "kerf/analyze/wait_reason.h"

namespace kerf::analyze {

/// What one wait does on one counter. An instruction that names two counters is two of these.
struct StaticWait {
  uint32_t row = 0;
  std::string_view counter;  ///< By Loom's names: "vmem_load", "vmem_store", "lds", "smem".
  WaitReason reason;
  /// Unset for a counter whose operations are not followed.
  struct Flight {
    bool is_full_drain = false;
    int outstanding = 0;
    int drained = 0;
    int loads_drained = 0;
  };
  std::optional<Flight> flight;
};

/// Follows the wait counters along every path through the code. Gives the waits in listing order.
std::vector<StaticWait> find_static_waits(const Code& code, const CodeBlocks& blocks,
                                          target::Generation generation);

}  // namespace kerf::analyze
