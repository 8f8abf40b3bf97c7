#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kerf/isa/instruction.h"

namespace kerf::isa {

/// An instruction at its place in a listing.
struct Placed {
  const Instruction* instruction;
  int64_t code_object;
  int64_t address;
  /// Instructions that are not live (that no wave ran) are left out of the graph.
  bool live;
};

/// For each instruction, those that can follow it. Indices are those of the listing.
using FlowGraph = std::vector<std::vector<uint32_t>>;

FlowGraph build_flow_graph(std::span<const Placed> listing);
FlowGraph reversed(const FlowGraph& graph);
/// Marks `starts` and all that can follow them.
std::vector<bool> reachable(const FlowGraph& graph, std::vector<uint32_t> starts);

/// A strongly connected part of the graph. Its blocks need not be adjacent in memory.
struct Cycle {
  uint32_t header;                ///< Where it is entered.
  std::vector<uint32_t> members;  ///< Ascending, with those of inner cycles.
  int parent = -1;
};

/// Every cycle, each before those nested in it.
std::vector<Cycle> find_cycles(const FlowGraph& graph);

}  // namespace kerf::isa
