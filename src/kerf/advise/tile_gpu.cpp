#include "kerf/advise/tile_gpu.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <vector>

#include "kerf/base/error.h"
#include "kerf/base/text.h"

namespace kerf::advise {
namespace {

using target::Arch;
using target::Product;

const target::MatrixRate& rate_of(const Arch& arch, const ElementType& input) {
  const auto rate_on = [&](const Arch& candidate) {
    return input.matrix_type ? candidate.matrix_rate(*input.matrix_type) : nullptr;
  };
  if (const target::MatrixRate* rate = rate_on(arch)) return *rate;
  std::vector<std::string> types;
  for (const target::MatrixRate& rate : arch.matrix_rates) {
    types.emplace_back(target::matrix_type_name(rate.type));
  }
  std::vector<std::string> archs;
  for (const Arch& other : target::all_archs()) {
    if (rate_on(other) != nullptr) archs.emplace_back(other.name);
  }
  const std::string elsewhere =
      archs.empty() ? "" : fmt::format(" For {}, use one of: {}.", input.name, join(archs, ", "));
  if (types.empty()) {
    throw Error(ErrorCode::kUsage,
                fmt::format("kerf's GPU table has no matrix instructions for {}", arch.name),
                "Name another GPU with --arch." + elsewhere);
  }
  throw Error(
      ErrorCode::kUsage,
      fmt::format("--dtype {}: the matrix unit of {} lacks this type", input.name, arch.name),
      fmt::format("It has {}.{}", join(types, ", "), elsewhere));
}

const Product& best_known_product(const Gpu& gpu) {
  constexpr auto kBestKnown = std::to_array<std::string_view>({"MI250X", "MI300X", "MI350X"});
  const Product* named = gpu.product ? target::find_product(*gpu.product) : nullptr;
  const auto likelihood = [&](const Product& product) {
    return std::array{product.arch == gpu.arch->name, &product == named,
                      product.cus == gpu.cus.value_or(0),
                      std::ranges::count(kBestKnown, product.name) > 0};
  };
  const Product& best = *std::ranges::max_element(target::all_products(), {}, likelihood);
  if (best.arch == gpu.arch->name) return best;
  std::vector<std::string> known;
  for (const Product& product : target::all_products()) known.emplace_back(product.name);
  throw Error(ErrorCode::kUsage,
              fmt::format("kerf's GPU table has no {} product to take a clock and a bandwidth from",
                          gpu.arch->name),
              "Give --arch the nearest of: " + join(known, ", ") + ".");
}

void assume_product(const Product& product, TileGpu& gpu) {
  const auto fill = []<class T>(Fact<T>& figure, const T& value) {
    if (!figure) figure = {value, Kind::kEstimated, {}};
  };
  gpu.assumed_product = product.name;
  fill(gpu.product, gpu.assumed_product);
  fill(gpu.cus, int64_t{product.cus});
  fill(gpu.clock_mhz, int64_t{product.clock_mhz});
  // A partition is given its CUs' share of the bandwidth.
  const double share = std::min(1.0, static_cast<double>(*gpu.cus) / product.cus);
  fill(gpu.nominal_tb_per_s, product.nominal_tb_per_s * share);
  fill(gpu.attainable_tb_per_s, *gpu.nominal_tb_per_s * product.attainable_share);
}

}  // namespace

TileGpu tile_gpu(const Gpu& gpu, const ElementType& input) {
  constexpr int64_t kRdnaLdsPerWorkgroup = 65536;
  constexpr int64_t kRdnaVgprs = 256;
  if (gpu.arch == nullptr) {
    throw Error(ErrorCode::kUsage, "cannot choose a tile: " + gpu.why_no_arch().why,
                "Name the GPU, as in --arch MI300X or --arch gfx950.");
  }
  const Arch& arch = *gpu.arch;
  const bool is_cdna = arch.generation == target::Generation::kGfx9;
  TileGpu result{.arch = &arch,
                 .product = gpu.product,
                 .cus = gpu.cus,
                 .clock_mhz = gpu.clock_mhz,
                 .nominal_tb_per_s = gpu.nominal_tb_per_s,
                 .attainable_tb_per_s = gpu.attainable_tb_per_s,
                 .rate = rate_of(arch, input),
                 .lds_per_workgroup = is_cdna ? arch.lds_bytes : kRdnaLdsPerWorkgroup,
                 .vgprs_per_thread = is_cdna ? arch.vgpr_file : kRdnaVgprs};
  if (!gpu.cus || !gpu.clock_mhz || !gpu.nominal_tb_per_s || !gpu.attainable_tb_per_s) {
    assume_product(best_known_product(gpu), result);
  }
  result.peak_tflops =
      static_cast<double>(*result.cus * *result.clock_mhz) * result.rate.flops_per_cu_cycle / 1e6;
  result.ridge_flops_per_byte = result.peak_tflops / *result.nominal_tb_per_s;
  result.domains = std::max<int64_t>(1, *result.cus / arch.cus_per_domain);
  return result;
}

std::string assumed_product_warning(const TileGpu& gpu) {
  std::vector<std::string> figures;
  if (gpu.cus.kind() == Kind::kEstimated) figures.push_back(count_of(*gpu.cus, "CU"));
  if (gpu.clock_mhz.kind() == Kind::kEstimated) {
    figures.push_back(with_commas(*gpu.clock_mhz) + " MHz");
  }
  if (gpu.nominal_tb_per_s.kind() == Kind::kEstimated) {
    figures.push_back(fmt::format("{:.3g} TB/s", *gpu.nominal_tb_per_s));
  }
  std::vector<std::string> others;
  for (const Product& product : target::all_products()) {
    if (product.arch == gpu.arch->name && product.name != gpu.assumed_product) {
      others.push_back(fmt::format("--arch {}", product.name));
    }
  }
  return fmt::format(
      "Assumed {} ({}), as {} alone does not say. {}", gpu.assumed_product, join(figures, ", "),
      gpu.arch->name,
      others.empty() ? fmt::format("kerf's table has no other {} product; --arch \"{}\" names it.",
                                   gpu.arch->name, gpu.assumed_product)
                     : "For another, pass " + join(others, " or ") + '.');
}

}  // namespace kerf::advise
