#include "kerf/advise/tile_fit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kerf/stats/summary.h"
#include "kerf/target/occupancy.h"

namespace kerf::advise {
namespace {

constexpr int64_t kMostThreads = 256;
constexpr double kRegisterBytes = 4;
constexpr int64_t kAddressRegisters = 16;

// As many waves as get whole matrix instructions, on the squarest patches, which read least LDS.
void lay_out_waves(const Tile& tile, int64_t most_waves, TileFit& fit) {
  const auto merit = [&](int64_t rows, int64_t columns) {
    return std::pair(rows * columns, -(tile.bm / rows + tile.bn / columns));
  };
  for (int64_t rows = 1; rows <= most_waves; ++rows) {
    for (int64_t columns = 1; rows * columns <= most_waves; ++columns) {
      const bool even =
          tile.bm % (rows * kMatrixEdge) == 0 && tile.bn % (columns * kMatrixEdge) == 0;
      if (even && merit(rows, columns) > merit(fit.wave_rows, fit.wave_columns)) {
        fit.wave_rows = rows;
        fit.wave_columns = columns;
      }
    }
  }
}

int64_t registers_for(int64_t elements, double element_bytes, int64_t threads) {
  const double bytes = static_cast<double>(elements) * element_bytes;
  return std::llround(std::ceil(bytes / kRegisterBytes / static_cast<double>(threads)));
}

void add_registers(const Gemm& gemm, const TileGpu& gpu, const Tile& tile, TileFit& fit) {
  // Beyond these, CDNA has only accumulator registers.
  constexpr int64_t kOrdinaryVgprs = 256;
  const double input_bytes = gemm.input.bytes();
  const int64_t wave_edges = tile.bm / fit.wave_rows + tile.bn / fit.wave_columns;
  const int64_t sums = registers_for(tile.bm * tile.bn, accumulator_bytes(gemm), fit.threads);
  const int64_t staged = registers_for((tile.bm + tile.bn) * tile.bk, input_bytes, fit.threads);
  const int64_t operands =
      registers_for(wave_edges * gpu.rate.full_rate_k, input_bytes, gpu.arch->wave_size);
  fit.vgprs = sums + staged + operands + kAddressRegisters;
  fit.allocated_vgprs = stats::round_up(fit.vgprs, gpu.arch->vgpr_granule);
  fit.vgprs_ok = fit.vgprs <= gpu.vgprs_per_thread && fit.vgprs - sums <= kOrdinaryVgprs;
}

void add_occupancy(const target::Arch& arch, TileFit& fit) {
  const target::WorkgroupLimits limits =
      target::workgroup_limits(arch, {.waves_per_workgroup = fit.waves(),
                                      .wave_size = arch.wave_size,
                                      .vgprs = fit.vgprs,
                                      .lds_bytes = fit.lds_bytes});
  fit.workgroups_by_lds = fit.lds_ok ? limits.lds : 0;
  if (fit.vgprs_ok) {
    fit.waves_per_simd_by_vgprs =
        std::min<int64_t>(arch.max_waves_per_simd, arch.vgpr_file / fit.allocated_vgprs);
  }
  fit.workgroups = fit.lds_ok && fit.vgprs_ok ? limits.least() : 0;
  fit.resident_waves = fit.workgroups * fit.waves();
  fit.occupancy_pct =
      stats::percent(fit.resident_waves, target::kSimdsPerDomain * arch.max_waves_per_simd);
  if (fit.workgroups == limits.wave_slots) {
    fit.limiter = Limiter::kWaveSlots;
  } else if (fit.lds_ok && (!fit.vgprs_ok || fit.workgroups == limits.registers)) {
    fit.limiter = Limiter::kRegisters;
  } else {
    fit.limiter = Limiter::kLds;
  }
}

}  // namespace

double accumulator_bytes(const Gemm& gemm) { return std::max(kRegisterBytes, gemm.input.bytes()); }

TileFit fit_tile(const Gemm& gemm, const TileGpu& gpu, const Tile& tile) {
  const target::Arch& arch = *gpu.arch;
  TileFit fit;
  lay_out_waves(tile, kMostThreads / arch.wave_size, fit);
  fit.threads = fit.waves() * arch.wave_size;
  const int64_t lds_bits = (tile.bm + tile.bn) * tile.bk * tile.buffers * gemm.input.bits;
  fit.lds_bytes = stats::round_up(stats::divide_up(lds_bits, 8), arch.lds_granule);
  fit.lds_ok = fit.lds_bytes <= gpu.lds_per_workgroup;
  add_registers(gemm, gpu, tile, fit);
  add_occupancy(arch, fit);
  return fit;
}

}  // namespace kerf::advise
