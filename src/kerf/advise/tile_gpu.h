#pragma once

#include <string>

#include "kerf/evidence/gpu.h"
#include "kerf/results/tile.h"

namespace kerf::advise {

/// Completes `gpu` from its architecture's best-known product. Throws if the GPU is unknown, or
/// has no matrix instruction for `input`.
TileGpu tile_gpu(const Gpu& gpu, const ElementType& input);

/// Says what was taken from `gpu.assumed_product`, and how to name another.
std::string assumed_product_warning(const TileGpu& gpu);

}  // namespace kerf::advise
