#include "kerf/advise/tile.h"

#include <fmt/format.h>
#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "kerf/advise/tile_fit.h"
#include "kerf/advise/tile_gpu.h"
#include "kerf/advise/tile_model.h"
#include "kerf/base/error.h"
#include "kerf/base/text.h"
#include "kerf/stats/summary.h"

namespace kerf::advise {
namespace {

constexpr int64_t kLargestEdge = 256;
constexpr int64_t kDeepestStep = 512;
constexpr int64_t kMostSplits = 256;
constexpr size_t kListLength = 5;

/// `fixed`, or `least` and its doublings up to `most`, stopping at the first that covers `extent`.
std::vector<int64_t> sizes_to_try(std::optional<int64_t> fixed, int64_t least, int64_t most,
                                  int64_t extent) {
  if (fixed) return {*fixed};
  std::vector<int64_t> sizes{least};
  while (sizes.back() < std::min(most, extent)) sizes.push_back(2 * sizes.back());
  return sizes;
}

std::vector<Tile> tiles_to_try(const Gemm& gemm, const TileGpu& gpu, const TileChoice& choice) {
  const int64_t least_bk = std::max<int64_t>(kMatrixEdge, gpu.rate.full_rate_k);
  std::vector<Tile> tiles;
  for (const int64_t bk : sizes_to_try(choice.bk, least_bk, kDeepestStep, gemm.k)) {
    // A split is advice about K, and so needs the real one.
    const int64_t steps = gemm.k_is_assumed ? 1 : gemm.k / bk;
    for (const int64_t split : sizes_to_try(choice.split_k, 1, kMostSplits, steps / 2 + 1)) {
      for (const int64_t bm : sizes_to_try(choice.bm, kMatrixEdge, kLargestEdge, gemm.m)) {
        for (const int64_t bn : sizes_to_try(choice.bn, kMatrixEdge, kLargestEdge, gemm.n)) {
          tiles.push_back({bm, bn, bk, choice.buffers, split});
        }
      }
    }
  }
  return tiles;
}

// Tiles that memory holds to the same time are told apart by how much slack their CUs have.
auto rank_key(const TileCandidate& candidate) {
  return std::tuple(candidate.time->total_ns, candidate.time->busiest_cu_ns,
                    candidate.fit.lds_bytes, candidate.tile.bm);
}

std::vector<TileCandidate> search(const Gemm& gemm, const TileGpu& gpu, const TileChoice& choice) {
  std::vector<TileCandidate> all;
  for (const Tile& tile : tiles_to_try(gemm, gpu, choice)) {
    all.push_back(estimate_tile(gemm, gpu, tile));
  }
  const std::string smallest_fault = all.front().time.why();
  std::erase_if(all, [](const TileCandidate& candidate) { return !candidate.time; });
  if (all.empty()) {
    throw Error(ErrorCode::kUsage,
                fmt::format("no tile of the given sizes fits {}; even for the smallest, {}",
                            gpu.arch->name, smallest_fault),
                "Lower --bm, --bn, --bk or --buffers.");
  }
  std::ranges::sort(all, {}, rank_key);

  // Five depths of one tile would be no choice, unless the depth is all that is left to choose.
  const bool one_face = choice.bm && choice.bn;
  std::set<std::pair<int64_t, int64_t>> listed;
  std::vector<TileCandidate> best;
  for (const TileCandidate& candidate : all) {
    const Tile& tile = candidate.tile;
    const auto kind = one_face ? std::pair(tile.bk, tile.split_k) : std::pair(tile.bm, tile.bn);
    if (best.size() < kListLength && listed.insert(kind).second) best.push_back(candidate);
  }
  return best;
}

std::string tile_text(const Tile& tile) {
  return fmt::format("{}x{}x{}{}", tile.bm, tile.bn, tile.bk,
                     tile.split_k > 1 ? fmt::format(" with K split {} ways", tile.split_k) : "");
}

std::string verdict_text(const TileCandidate& candidate) {
  if (!candidate.time) return "does not fit: " + candidate.time.why();
  return fmt::format("takes an estimated {}, on the {} side of the roofline",
                     duration_text(candidate.time->total_ns),
                     candidate.compute_bound ? "compute" : "memory");
}

std::string write_headline(const TilePlan& plan) {
  const TileCandidate& best = plan.candidates.front();
  if (!plan.evaluated) {
    return fmt::format("Start with {}. It {}.", tile_text(best.tile), verdict_text(best));
  }
  const TileCandidate& given = *plan.evaluated;
  const std::string opening = fmt::format("{} {}.", tile_text(given.tile), verdict_text(given));
  if (!given.time) return fmt::format("{} Try {}.", opening, tile_text(best.tile));
  // Nearer than this, so rough a model cannot tell two tiles apart.
  constexpr double kNotableGainPct = 10;
  const double gain_pct = 100 - stats::percent(best.time->total_ns, given.time->total_ns);
  if (gain_pct < kNotableGainPct) return opening + " The model finds no tile clearly faster.";
  return fmt::format("{} {} may take {} less.", opening, tile_text(best.tile),
                     percent_text(gain_pct));
}

std::vector<std::string> write_warnings(const TilePlan& plan) {
  std::vector<std::string> warnings;
  if (!plan.gpu.assumed_product.empty()) warnings.push_back(assumed_product_warning(plan.gpu));
  if (plan.gemm.k_is_assumed) {
    warnings.push_back(fmt::format(
        "Assumed K = {}, as the shape has none, and tried no split along it. Pass --shape M,N,K.",
        plan.gemm.k));
  }
  return warnings;
}

}  // namespace

TilePlan plan_tiles(const Gemm& gemm, const Gpu& gpu, const TileChoice& choice) {
  TilePlan plan{.gemm = gemm, .gpu = tile_gpu(gpu, gemm.input)};
  if (choice.bm && choice.bn && choice.bk) {
    plan.evaluated = estimate_tile(
        gemm, plan.gpu,
        {*choice.bm, *choice.bn, *choice.bk, choice.buffers, choice.split_k.value_or(1)});
  }
  plan.candidates =
      search(gemm, plan.gpu, plan.evaluated ? TileChoice{.buffers = choice.buffers} : choice);
  plan.headline = write_headline(plan);
  plan.warnings = write_warnings(plan);
  return plan;
}

}  // namespace kerf::advise
