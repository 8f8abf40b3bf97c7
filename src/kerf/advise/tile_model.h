#pragma once

#include "kerf/results/tile.h"

namespace kerf::advise {

/// A tile's resources, grid, roofline side and time. docs/tile.md states the model.
TileCandidate estimate_tile(const Gemm& gemm, const TileGpu& gpu, const Tile& tile);

}  // namespace kerf::advise
