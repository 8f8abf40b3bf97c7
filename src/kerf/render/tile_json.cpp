#include <fmt/format.h>
#include <utility>

#include "kerf/render/json_parts.h"
#include "kerf/render/tile.h"

namespace kerf::render {
namespace {

Json estimated(Json value) { return std::move(value).from({Kind::kEstimated}); }

Json shape_json(const Gemm& gemm) {
  const Fact<int64_t> no_k = Unknown{fmt::format("not given; the estimates assume {}", gemm.k)};
  return Json::object({{"M", gemm.m},
                       {"N", gemm.n},
                       {"K", gemm.k_is_assumed ? Json(no_k) : Json(gemm.k)},
                       {"dtype", gemm.input.name},
                       {"out_dtype", gemm.output.name}});
}

Json gpu_json(const TileGpu& gpu) {
  const auto giga = [](double tera) { return rounded(tera * 1e3, 1); };
  return Json::object({{"product", gpu.product},
                       {"assumed_product", text_or_null(gpu.assumed_product)},
                       {"cus", gpu.cus},
                       {"clock_mhz", gpu.clock_mhz},
                       {"peak_hbm_gbs", Json::of(gpu.nominal_tb_per_s, giga)},
                       {"attainable_hbm_gbs", Json::of(gpu.attainable_tb_per_s, giga)},
                       {"peak_mfma_gflops", estimated(giga(gpu.peak_tflops))},
                       {"ridge_ai_hbm", estimated(rounded(gpu.ridge_flops_per_byte, 2))}});
}

std::string verdict_name(const TileGrid& grid) {
  if (grid.verdict == GridVerdict::kSaturated) return "saturated";
  return fmt::format("{}-{:.0f}pct",
                     grid.verdict == GridVerdict::kUnderfilled ? "underfilled" : "tail-underfill",
                     100 - grid.fill_pct);
}

Json grid_json(const TileGrid& grid, const TileGpu& gpu) {
  return Json::object({{"total_tiles", grid.tiles},
                       {"workgroups", grid.workgroups},
                       {"target_ctas", gpu.domains},
                       {"full_waves", grid.full_rounds},
                       {"tail_tiles", grid.tail},
                       {"tail_verdict", verdict_name(grid)},
                       {"fill_pct", rounded(grid.fill_pct, 1)},
                       {"padding_pct", rounded(grid.padding_pct, 1)},
                       {"k_steps", grid.k_steps}});
}

// flyprof's names.
std::string binding_limiter(const TileFit& fit) {
  if (fit.limiter == Limiter::kWaveSlots) return "hardware";
  const std::string name = fit.limiter == Limiter::kLds ? "LDS" : "VGPR";
  return fit.workgroups == 0 ? name + " (overflow)" : name;
}

Json tile_time_json(const TileTime& time) {
  const auto micro = [](double nanoseconds) { return rounded(nanoseconds / 1e3, 3); };
  return Json::object({{"total_us", micro(time.total_ns)},
                       {"busiest_cu_us", micro(time.busiest_cu_ns)},
                       {"memory_us", micro(time.memory_ns)},
                       {"reduction_us", micro(time.reduction_ns)},
                       {"tflops", rounded(time.tflops, 3)},
                       {"bottleneck", time.bottleneck}});
}

Json candidate_json(const TileCandidate& candidate, const TileGpu& gpu) {
  const Tile& tile = candidate.tile;
  const TileFit& fit = candidate.fit;
  const Fact<int64_t> no_bk = Unknown{"BK does not change the intensity: C is written only once"};
  return estimated(Json::object({
      {"tile", Json::object({{"BM", tile.bm},
                             {"BN", tile.bn},
                             {"BK", tile.bk},
                             {"buffers", tile.buffers},
                             {"split_k", tile.split_k}})},
      {"time", Json::of(candidate.time, tile_time_json)},
      {"assumed_wg_size", fit.threads},
      {"lds_bytes", fit.lds_bytes},
      {"lds_limit", gpu.lds_per_workgroup},
      {"lds_ok", fit.lds_ok},
      {"lds_wgs_per_cu", fit.workgroups_by_lds},
      {"vgpr_per_thread_est", fit.vgprs},
      {"vgpr_alloc", fit.allocated_vgprs},
      {"vgpr_ok", fit.vgprs_ok},
      {"waves_per_simd_by_vgpr", fit.waves_per_simd_by_vgprs},
      {"wgs_per_cu", fit.workgroups},
      {"waves_per_cu", fit.resident_waves},
      {"occupancy_pct", rounded(fit.occupancy_pct, 1)},
      {"binding_limiter", binding_limiter(fit)},
      {"ai_tile", rounded(candidate.tile_flops_per_byte, 2)},
      {"ai_hbm", rounded(candidate.memory_flops_per_byte, 2)},
      {"ridge_ai", rounded(gpu.ridge_flops_per_byte, 2)},
      {"regime", candidate.compute_bound ? "compute-bound" : "memory-bound"},
      {"min_bk_to_cross_ridge", no_bk},
      {"grid", grid_json(candidate.grid, gpu)},
  }));
}

}  // namespace

Json tile_json(const TilePlan& plan) {
  const auto candidate = [&](const TileCandidate& one) { return candidate_json(one, plan.gpu); };
  const TileCandidate& best = plan.candidates.front();
  Json result = Json::object(
      {{"kernel", text_or_null(plan.kernel)},
       {"headline", plan.headline},
       {"assumptions", Json::list(plan.warnings, [](const std::string& text) { return text; })},
       {"arch", plan.gpu.arch->name},
       {"shape", shape_json(plan.gemm)},
       {"soc", gpu_json(plan.gpu)},
       {"confidence", "heuristic"}});
  if (plan.evaluated) result.set("evaluated", candidate(*plan.evaluated));
  result.set("recommended", candidate(best))
      .set("candidates", Json::list(plan.candidates, candidate))
      .set("grid", estimated(grid_json(plan.evaluated.value_or(best).grid, plan.gpu)));
  return result;
}

Json tile_document(const TilePlan& plan) {
  Json result = document("kerf.tile.v1");
  result.merge(tile_json(plan));
  return std::move(result).with_facts();
}

}  // namespace kerf::render
