#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/base/fact.h"
#include "kerf/results/occupancy.h"
#include "kerf/target/gpus.h"

namespace kerf {

struct ElementType {
  std::string_view name;
  int bits = 0;
  /// The matrix instructions that take it, if any GPU has them.
  std::optional<target::MatrixType> matrix_type;

  double bytes() const { return bits / 8.0; }
};

/// C (m x n) = A (m x k) times B (k x n).
struct Gemm {
  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
  bool k_is_assumed = false;
  ElementType input;
  ElementType output;
};

/// The figures that tiles are ranked by. Those taken from an assumed product are estimates.
struct TileGpu {
  const target::Arch* arch = nullptr;
  Fact<std::string> product;
  /// The product that stands in for what the architecture leaves open, if anything is.
  std::string assumed_product;
  Fact<int64_t> cus;
  Fact<int64_t> clock_mhz;
  Fact<double> nominal_tb_per_s;
  Fact<double> attainable_tb_per_s;
  target::MatrixRate rate{};
  double peak_tflops = 0;
  double ridge_flops_per_byte = 0;
  /// CUs, or WGPs on RDNA: what a workgroup is placed on.
  int64_t domains = 0;
  int64_t lds_per_workgroup = 0;
  int64_t vgprs_per_thread = 0;
};

struct Tile {
  int64_t bm = 0;
  int64_t bn = 0;
  int64_t bk = 0;
  int64_t buffers = 0;
  int64_t split_k = 1;
};

/// What a tile takes, and how many of its workgroups one CU (or WGP) holds.
struct TileFit {
  int64_t wave_rows = 1;
  int64_t wave_columns = 1;
  int64_t threads = 0;
  int64_t lds_bytes = 0;
  bool lds_ok = false;
  int64_t workgroups_by_lds = 0;
  int64_t vgprs = 0;
  int64_t allocated_vgprs = 0;
  bool vgprs_ok = false;
  int64_t waves_per_simd_by_vgprs = 0;
  int64_t workgroups = 0;  ///< 0 if it does not fit.
  int64_t resident_waves = 0;
  double occupancy_pct = 0;
  Limiter limiter = Limiter::kWaveSlots;

  int64_t waves() const { return wave_rows * wave_columns; }
};

enum class GridVerdict { kSaturated, kUnderfilled, kShortTail };

struct TileGrid {
  int64_t tiles = 0;
  int64_t workgroups = 0;
  int64_t k_steps = 0;      ///< Of each workgroup.
  int64_t full_rounds = 0;  ///< Of one workgroup on every CU.
  int64_t tail = 0;         ///< The workgroups left over.
  double fill_pct = 0;
  double padding_pct = 0;  ///< The share of the matrix work that lies outside the matrices.
  GridVerdict verdict = GridVerdict::kSaturated;
};

struct TileTime {
  double total_ns = 0;
  double busiest_cu_ns = 0;
  double memory_ns = 0;
  double reduction_ns = 0;
  double tflops = 0;
  /// matrix, lds, cache, latency, memory, reduction or launch.
  std::string_view bottleneck;
};

/// Every number in it is an estimate.
struct TileCandidate {
  Tile tile;
  TileFit fit;
  TileGrid grid;
  double tile_flops_per_byte = 0;    ///< If workgroups shared nothing.
  double memory_flops_per_byte = 0;  ///< If caches served every repeated read.
  bool compute_bound = false;
  Fact<TileTime> time;  ///< Unknown if it does not fit.
};

struct TilePlan {
  std::string kernel;
  Gemm gemm;
  TileGpu gpu;
  /// The tile that the user spelled out.
  std::optional<TileCandidate> evaluated;
  /// Fastest first, and never empty.
  std::vector<TileCandidate> candidates;
  std::string headline;
  /// What had to be assumed.
  std::vector<std::string> warnings;
};

}  // namespace kerf
