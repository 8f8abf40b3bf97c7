// The busiest CU runs its workgroups in batches of as many as it holds. In each step along K they
// share its matrix unit, its LDS and its path to the cache, and the slowest of those sets the pace,
// unless the loads' latency is longer still. The launch takes that long, or as long as memory needs
// to move each matrix once, whichever is more.
#include "kerf/advise/tile_model.h"

#include <fmt/format.h>
#include <algorithm>
#include <initializer_list>

#include "kerf/advise/tile_fit.h"
#include "kerf/base/text.h"
#include "kerf/stats/summary.h"

namespace kerf::advise {
namespace {

// Round figures, none of them measured.
constexpr double kCacheBytesPerCuCycle = 32;
constexpr double kLoadLatencyCycles = 800;
constexpr double kStepOverheadCycles = 100;  // Of each wave: the barrier, addresses and the loop.
constexpr double kLaunchNs = 2000;

struct Cost {
  double amount;
  std::string_view cause;
};

Cost largest(std::initializer_list<Cost> costs) {
  return std::ranges::max(costs, {}, &Cost::amount);
}

double area(int64_t rows, int64_t columns) {
  return static_cast<double>(rows) * static_cast<double>(columns);
}

double flops(int64_t m, int64_t n, int64_t k) { return 2 * area(m, n) * static_cast<double>(k); }

// A step shallower than the matrix instruction still runs all of it.
int64_t padded_bk(const TileGpu& gpu, const Tile& tile) {
  return stats::round_up(tile.bk, gpu.rate.full_rate_k);
}

// Four bytes from each bank. gfx950 has 64 banks and the others 32.
double lds_bytes_per_cu_cycle(const target::Arch& arch) {
  return arch.name == "gfx950" ? 256 : 128;
}

TileGrid lay_out_grid(const Gemm& gemm, const TileGpu& gpu, const Tile& tile) {
  constexpr double kSaturatedPct = 98;
  TileGrid grid{.tiles = stats::divide_up(gemm.m, tile.bm) * stats::divide_up(gemm.n, tile.bn),
                .k_steps = stats::divide_up(gemm.k, tile.bk * tile.split_k)};
  grid.workgroups = grid.tiles * tile.split_k;
  grid.full_rounds = grid.workgroups / gpu.domains;
  grid.tail = grid.workgroups % gpu.domains;
  grid.fill_pct = stats::percent(grid.workgroups, stats::round_up(grid.workgroups, gpu.domains));
  const double run =
      flops(tile.bm, tile.bn, padded_bk(gpu, tile)) * area(grid.workgroups, grid.k_steps);
  grid.padding_pct = 100 - stats::percent(flops(gemm.m, gemm.n, gemm.k), run);
  if (grid.full_rounds == 0) {
    grid.verdict = GridVerdict::kUnderfilled;
  } else if (grid.fill_pct <= kSaturatedPct) {
    grid.verdict = GridVerdict::kShortTail;
  }
  return grid;
}

/// The bytes that one workgroup moves, and the whole launch. Nothing past an edge is moved.
struct Traffic {
  double loaded_each_step = 0;
  double stored = 0;
  double main_kernel = 0;
  double reduction = 0;
};

Traffic count_traffic(const Gemm& gemm, const Tile& tile, const TileGrid& grid) {
  const int64_t rows = std::min(tile.bm, gemm.m);
  const int64_t columns = std::min(tile.bn, gemm.n);
  const bool split = tile.split_k > 1;
  const double sum_bytes = split ? accumulator_bytes(gemm) : gemm.output.bytes();
  const double written = area(gemm.m, gemm.n) * sum_bytes * static_cast<double>(tile.split_k);
  return {.loaded_each_step =
              area(rows + columns, gemm.k) * gemm.input.bytes() / area(grid.k_steps, tile.split_k),
          .stored = area(rows, columns) * sum_bytes,
          .main_kernel = area(gemm.m + gemm.n, gemm.k) * gemm.input.bytes() + written,
          .reduction = split ? written + area(gemm.m, gemm.n) * gemm.output.bytes() : 0};
}

/// The cycles that one CU (or WGP) takes over `together` workgroups at once.
Cost batch_cycles(const Gemm& gemm, const TileGpu& gpu, const TileCandidate& candidate,
                  const Traffic& traffic, int64_t together) {
  const Tile& tile = candidate.tile;
  const TileFit& fit = candidate.fit;
  const double cus = gpu.arch->cus_per_domain;
  const auto count = static_cast<double>(together);
  // Each SIMD has a matrix unit of its own, so the one with most waves is the last to finish.
  const auto waves_on_simd =
      static_cast<double>(stats::divide_up(together * fit.waves(), target::kSimdsPerDomain));
  const double wave_flops =
      flops(tile.bm / fit.wave_rows, tile.bn / fit.wave_columns, padded_bk(gpu, tile));
  const double simd_rate = gpu.rate.flops_per_cu_cycle * cus / target::kSimdsPerDomain;
  // An element is written to LDS once, and read by each wave of its row or column.
  const double lds_bytes =
      area(tile.bm * (1 + fit.wave_columns) + tile.bn * (1 + fit.wave_rows), tile.bk) *
      gemm.input.bytes();
  const double cache_rate = kCacheBytesPerCuCycle * cus;
  const Cost busy = largest({{waves_on_simd * wave_flops / simd_rate, "matrix"},
                             {count * lds_bytes / (lds_bytes_per_cu_cycle(*gpu.arch) * cus), "lds"},
                             {count * traffic.loaded_each_step / cache_rate, "cache"}});
  // With one buffer, only other workgroups can run while a workgroup loads.
  const double wait = tile.buffers == 1
                          ? kLoadLatencyCycles + busy.amount / count
                          : kLoadLatencyCycles / static_cast<double>(tile.buffers - 1);
  const Cost step = largest({busy, {wait, "latency"}});

  const auto steps = static_cast<double>(candidate.grid.k_steps);
  const double first_load = tile.buffers == 1 ? 0 : kLoadLatencyCycles;
  const double store = count * traffic.stored / cache_rate;
  return {first_load + steps * (step.amount + waves_on_simd * kStepOverheadCycles) + store,
          largest({{steps * step.amount, step.cause}, {store, "cache"}, {first_load, "latency"}})
              .cause};
}

TileTime estimate_time(const Gemm& gemm, const TileGpu& gpu, const TileCandidate& candidate,
                       const Traffic& traffic) {
  const int64_t on_busiest = stats::divide_up(candidate.grid.workgroups, gpu.domains);
  const int64_t together = std::min(on_busiest, candidate.fit.workgroups);
  const int64_t batches = on_busiest / together;
  const Cost batch = batch_cycles(gemm, gpu, candidate, traffic, together);
  double cycles = batch.amount * static_cast<double>(batches);
  if (const int64_t rest = on_busiest % together; rest > 0) {
    cycles += batch_cycles(gemm, gpu, candidate, traffic, rest).amount;
  }
  const double bytes_per_ns = *gpu.attainable_tb_per_s * 1e3;
  TileTime time{
      .busiest_cu_ns = cycles * 1e3 / static_cast<double>(*gpu.clock_mhz),
      .memory_ns = traffic.main_kernel / bytes_per_ns,
      .reduction_ns = traffic.reduction > 0 ? kLaunchNs + traffic.reduction / bytes_per_ns : 0};
  const Cost main = largest({{time.busiest_cu_ns, batch.cause}, {time.memory_ns, "memory"}});
  time.total_ns = kLaunchNs + main.amount + time.reduction_ns;
  time.tflops = flops(gemm.m, gemm.n, gemm.k) / time.total_ns / 1e3;
  time.bottleneck = largest({main, {time.reduction_ns, "reduction"}, {kLaunchNs, "launch"}}).cause;
  return time;
}

Unknown why_no_fit(const TileGpu& gpu, const TileFit& fit) {
  if (!fit.lds_ok) {
    return {fmt::format("it takes {} bytes of LDS, and a workgroup can have {}",
                        with_commas(fit.lds_bytes), with_commas(gpu.lds_per_workgroup))};
  }
  return {
      fmt::format("it takes about {} registers a thread, and would spill", with_commas(fit.vgprs))};
}

}  // namespace

TileCandidate estimate_tile(const Gemm& gemm, const TileGpu& gpu, const Tile& tile) {
  TileCandidate result{tile, fit_tile(gemm, gpu, tile), lay_out_grid(gemm, gpu, tile)};
  const Traffic traffic = count_traffic(gemm, tile, result.grid);
  result.tile_flops_per_byte =
      flops(std::min(tile.bm, gemm.m), std::min(tile.bn, gemm.n), gemm.k) /
      static_cast<double>(tile.split_k) /
      (traffic.loaded_each_step * static_cast<double>(result.grid.k_steps) + traffic.stored);
  result.memory_flops_per_byte =
      flops(gemm.m, gemm.n, gemm.k) / (traffic.main_kernel + traffic.reduction);
  result.compute_bound = result.memory_flops_per_byte >= gpu.ridge_flops_per_byte;
  if (result.fit.workgroups == 0) {
    result.time = why_no_fit(gpu, result.fit);
  } else {
    result.time = {estimate_time(gemm, gpu, result, traffic), Kind::kEstimated, {}};
  }
  return result;
}

}  // namespace kerf::advise
