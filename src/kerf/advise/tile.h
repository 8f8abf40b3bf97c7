#pragma once

#include <cstdint>
#include <optional>

#include "kerf/evidence/gpu.h"
#include "kerf/results/tile.h"

namespace kerf::advise {

/// What the user has fixed. The rest is searched.
struct TileChoice {
  std::optional<int64_t> bm;
  std::optional<int64_t> bn;
  std::optional<int64_t> bk;
  std::optional<int64_t> split_k;
  int64_t buffers = 2;
};

/// Ranks tiles by estimated time. If BM, BN and BK are all fixed, that tile is evaluated and the
/// ranking is of all tiles, for comparison.
TilePlan plan_tiles(const Gemm& gemm, const Gpu& gpu, const TileChoice& choice);

}  // namespace kerf::advise
