#pragma once

#include <cstdint>
#include <vector>

#include "kerf/evidence/code.h"
#include "kerf/isa/control_flow.h"

namespace kerf::analyze {

/// A kernel's basic blocks and loops. A graph of blocks is far smaller than one of instructions.
struct CodeBlocks {
  struct Block {
    uint32_t first = 0;
    uint32_t end = 0;
    int loop = -1;  ///< The innermost that holds it.
    int depth = 0;
  };
  std::vector<Block> blocks;
  isa::FlowGraph graph;
  std::vector<isa::Cycle> loops;  ///< Their members are blocks.

  uint32_t index_of(uint32_t row) const;
  const Block& block_of(uint32_t row) const { return blocks[index_of(row)]; }
};

/// The rows must be in the order of their addresses.
CodeBlocks find_blocks(const Code& code);

}  // namespace kerf::analyze
