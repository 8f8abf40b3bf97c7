#pragma once

#include <cstdint>

#include "kerf/results/tile.h"

namespace kerf::advise {

/// The rows and columns of the smallest matrix instruction that runs at the full rate.
inline constexpr int64_t kMatrixEdge = 16;

/// Sums are kept in 32 bits, or in 64 for fp64.
double accumulator_bytes(const Gemm& gemm);

/// The LDS, registers and occupancy of a tile whose BM and BN are multiples of `kMatrixEdge`.
TileFit fit_tile(const Gemm& gemm, const TileGpu& gpu, const Tile& tile);

}  // namespace kerf::advise
