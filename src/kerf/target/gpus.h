#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace kerf::target {

/// Instruction set families, which differ in their wait counters.
enum class Generation { kGfx9 = 9, kGfx10 = 10, kGfx11 = 11, kGfx12 = 12 };

enum class MatrixType { kF64, kF32, kTf32, kF16, kBf16, kInt8, kFp8, kFp4 };
std::string_view matrix_type_name(MatrixType type);

/// The fastest dense matrix instruction for one element type.
struct MatrixRate {
  MatrixType type;
  int flops_per_cu_cycle;
  /// K of its 16x16 form. A shallower instruction takes as long, and so does less.
  int full_rate_k;
};

/// The limits are those of what one workgroup must fit in: a CU, or on RDNA a pair of CUs (a WGP).
struct Arch {
  std::string_view name;
  Generation generation;
  int wave_size;
  int vgpr_file;  ///< Registers a lane, for each SIMD, at `wave_size`.
  int vgpr_granule;
  int max_waves_per_simd;
  int lds_bytes;
  int lds_granule;
  int workgroup_cap;
  int cus_per_domain;
  std::span<const MatrixRate> matrix_rates;

  const MatrixRate* matrix_rate(MatrixType type) const;
};
inline constexpr int kSimdsPerDomain = 4;

struct Product {
  std::string_view name;
  std::string_view arch;
  int cus;
  int shader_engines;
  int clock_mhz;
  double nominal_tb_per_s;
  int dies = 1;  ///< Compute dies (XCDs) in one device.
  /// The share of the nominal bandwidth that a well-tuned stream reaches.
  double attainable_share = 0.8;
};

std::span<const Arch> all_archs();
std::span<const Product> all_products();
const Arch* find_arch(std::string_view name);
/// By a word of its marketing name, in any case: "AMD Instinct MI300X OAM".
const Product* find_product(std::string_view name);
/// The products that a GPU known only by its architecture, and perhaps CU count, could be.
std::vector<const Product*> possible_products(std::string_view arch, std::optional<int64_t> cus);

}  // namespace kerf::target
