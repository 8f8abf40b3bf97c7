#pragma once

#include <cstdint>
#include <vector>

#include "kerf/isa/instruction.h"

namespace kerf::isa {

/// The memory operations that may be outstanding at a point in the code, over all paths to it.
/// `WaitReplay` follows the one path that a traced wave took, and lists the counters.
class InFlight {
 public:
  explicit InFlight(target::Generation generation) : generation_(generation) {}

  /// Notes an instruction, which the caller knows as `id`.
  void issue(const Instruction& instruction, uint32_t id);

  struct Retired {
    std::vector<uint32_t> ids;  ///< Ascending.
    int outstanding = 0;        ///< Before the wait.
  };
  Retired wait(Counter counter, uint8_t limit);

  /// Joins another path to this point, and says whether that changed anything.
  bool merge(const InFlight& other);

 private:
  struct Operation {
    uint32_t id;
    Counter counter;
    uint8_t younger;  ///< The fewest operations that any path has issued on the counter since.

    auto operator<=>(const Operation&) const = default;
  };
  void push(Counter counter, uint32_t id);

  target::Generation generation_;
  std::vector<Operation> operations_;
};

/// The counter of a vector load or store.
Counter vector_memory_counter(const Instruction& instruction, target::Generation generation);

}  // namespace kerf::isa
