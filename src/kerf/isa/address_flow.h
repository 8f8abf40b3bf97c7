#pragma once

#include <span>
#include <vector>

#include "kerf/isa/control_flow.h"
#include "kerf/target/gpus.h"

namespace kerf::isa {

/// What a memory instruction's address is computed from.
struct AddressOrigin {
  int workgroup_ids = 0;  ///< How many of the three.
  bool lane = false;
  bool vector_load = false;  ///< A value that an earlier vector load fetched.
};

struct AddressFlow {
  /// How many workgroup ids the code reads. With none, no address can be shown to depend on one.
  int workgroup_ids = 0;
  std::vector<AddressOrigin> origins;  ///< By listing index.
};

/// Follows workgroup ids, lane ids and loaded values through registers to each address.
/// `grid_rank` is the last dimension of the grid that has several workgroups, counted from 1.
AddressFlow trace_addresses(std::span<const Placed> listing, const FlowGraph& graph,
                            target::Generation generation, int grid_rank);

}  // namespace kerf::isa
