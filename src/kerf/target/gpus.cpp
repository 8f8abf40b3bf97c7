#include "kerf/target/gpus.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "kerf/base/text.h"

namespace kerf::target {
namespace {

using enum Generation;
using enum MatrixType;

// Rates for CDNA are from ROCm's "GPU architecture" pages. Those for RDNA are the data sheets'
// TFLOP/s over CUs and boost clock.
constexpr auto kCdna2Rates = std::to_array<MatrixRate>(
    {{kF64, 256, 4}, {kF32, 256, 4}, {kF16, 1024, 16}, {kBf16, 1024, 16}, {kInt8, 1024, 16}});
constexpr auto kCdna3Rates = std::to_array<MatrixRate>({{kF64, 256, 4},
                                                        {kF32, 256, 4},
                                                        {kTf32, 1024, 8},
                                                        {kF16, 2048, 16},
                                                        {kBf16, 2048, 16},
                                                        {kInt8, 4096, 32},
                                                        {kFp8, 4096, 32}});
// fp8 at K = 32 runs at half rate, as K = 64 would reach the full one; the instruction has K = 128.
constexpr auto kCdna4Rates = std::to_array<MatrixRate>({{kF64, 128, 4},
                                                        {kF32, 256, 4},
                                                        {kF16, 4096, 32},
                                                        {kBf16, 4096, 32},
                                                        {kInt8, 8192, 64},
                                                        {kFp8, 8192, 64},
                                                        {kFp4, 16384, 128}});
constexpr auto kRdna3Rates =
    std::to_array<MatrixRate>({{kF16, 512, 16}, {kBf16, 512, 16}, {kInt8, 512, 16}});
constexpr auto kRdna4Rates = std::to_array<MatrixRate>(
    {{kF16, 1024, 16}, {kBf16, 1024, 16}, {kInt8, 2048, 16}, {kFp8, 2048, 16}});

// Register files, wave slots and LDS sizes are LLVM 22's. LDS granules are the hardware's, which
// LLVM 22 does not apply (llvm-project pull requests 219172 and 219495).
constexpr auto kArchs = std::to_array<Arch>({
    // name, generation, wave, VGPR file and granule, slots, LDS and granule, workgroups, CUs
    {"gfx90a", kGfx9, 64, 512, 8, 8, 65536, 512, 16, 1, kCdna2Rates},
    {"gfx940", kGfx9, 64, 512, 8, 8, 65536, 512, 16, 1, kCdna3Rates},
    {"gfx941", kGfx9, 64, 512, 8, 8, 65536, 512, 16, 1, kCdna3Rates},
    {"gfx942", kGfx9, 64, 512, 8, 8, 65536, 512, 16, 1, kCdna3Rates},
    {"gfx950", kGfx9, 64, 512, 8, 8, 163840, 1280, 16, 1, kCdna4Rates},
    {"gfx1030", kGfx10, 32, 1024, 16, 16, 131072, 1024, 32, 2, {}},
    {"gfx1031", kGfx10, 32, 1024, 16, 16, 131072, 1024, 32, 2, {}},
    {"gfx1032", kGfx10, 32, 1024, 16, 16, 131072, 1024, 32, 2, {}},
    {"gfx1033", kGfx10, 32, 1024, 16, 16, 131072, 1024, 32, 2, {}},
    {"gfx1034", kGfx10, 32, 1024, 16, 16, 131072, 1024, 32, 2, {}},
    {"gfx1035", kGfx10, 32, 1024, 16, 16, 131072, 1024, 32, 2, {}},
    {"gfx1036", kGfx10, 32, 1024, 16, 16, 131072, 1024, 32, 2, {}},
    {"gfx1100", kGfx11, 32, 1536, 24, 16, 131072, 1024, 32, 2, kRdna3Rates},
    {"gfx1101", kGfx11, 32, 1536, 24, 16, 131072, 1024, 32, 2, kRdna3Rates},
    {"gfx1102", kGfx11, 32, 1024, 16, 16, 131072, 1024, 32, 2, kRdna3Rates},
    {"gfx1103", kGfx11, 32, 1024, 16, 16, 131072, 1024, 32, 2, kRdna3Rates},
    {"gfx1150", kGfx11, 32, 1024, 16, 16, 131072, 1024, 32, 2, kRdna3Rates},
    {"gfx1151", kGfx11, 32, 1536, 24, 16, 131072, 1024, 32, 2, kRdna3Rates},
    {"gfx1152", kGfx11, 32, 1024, 16, 16, 131072, 1024, 32, 2, kRdna3Rates},
    {"gfx1153", kGfx11, 32, 1024, 16, 16, 131072, 1024, 32, 2, kRdna3Rates},
    {"gfx1200", kGfx12, 32, 1536, 24, 16, 131072, 1024, 32, 2, kRdna4Rates},
    {"gfx1201", kGfx12, 32, 1536, 24, 16, 131072, 1024, 32, 2, kRdna4Rates},
    {"gfx1250", kGfx12, 32, 1024, 16, 16, 327680, 2048, 16, 1, {}},
});

// From AMD's data sheets. An MI250 or MI250X shows each of its two dies as one device.
constexpr auto kProducts = std::to_array<Product>({
    // name, arch, CUs, shader engines, MHz, TB/s, dies
    {"MI210", "gfx90a", 104, 8, 1700, 1.6},
    {"MI250", "gfx90a", 104, 8, 1700, 1.6},
    {"MI250X", "gfx90a", 110, 8, 1700, 1.6},
    {"MI300A", "gfx942", 228, 24, 2100, 5.3, 6},
    {"MI300X", "gfx942", 304, 32, 2100, 5.3, 8},
    {"MI325X", "gfx942", 304, 32, 2100, 6.0, 8},
    {"MI350X", "gfx950", 256, 32, 2200, 8.0, 8},
    {"MI355X", "gfx950", 256, 32, 2400, 8.0, 8},
    {"7900 XTX", "gfx1100", 96, 6, 2500, 0.96},
    {"8060S", "gfx1151", 40, 2, 2900, 0.256},
    {"9070 XT", "gfx1201", 64, 4, 2970, 0.64},
});

std::string as_words(std::string_view name) {
  std::string words = ' ' + to_lower(name) + ' ';
  std::ranges::replace_if(words, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  return words;
}

}  // namespace

std::string_view matrix_type_name(MatrixType type) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"fp64", "fp32", "tf32", "fp16", "bf16", "int8", "fp8", "fp4"});
  return kNames.at(static_cast<size_t>(type));
}

const MatrixRate* Arch::matrix_rate(MatrixType type) const {
  const auto found = std::ranges::find(matrix_rates, type, &MatrixRate::type);
  return found == matrix_rates.end() ? nullptr : &*found;
}

std::span<const Arch> all_archs() { return kArchs; }
std::span<const Product> all_products() { return kProducts; }

const Arch* find_arch(std::string_view name) {
  // Target features follow a colon: "gfx90a:sramecc+:xnack-".
  const std::string base = to_lower(name.substr(0, name.find(':')));
  const auto* found = std::ranges::find(kArchs, base, &Arch::name);
  return found == kArchs.end() ? nullptr : found;
}

const Product* find_product(std::string_view name) {
  const std::string words = as_words(name);
  const auto* found = std::ranges::find_if(
      kProducts, [&](const Product& product) { return contains(words, as_words(product.name)); });
  return found == kProducts.end() ? nullptr : found;
}

std::vector<const Product*> possible_products(std::string_view arch, std::optional<int64_t> cus) {
  // The table lists every Instinct part, but only a few of the many Radeon ones.
  if (!cus && !arch.starts_with("gfx9")) return {};
  std::vector<const Product*> products;
  for (const Product& product : kProducts) {
    if (product.arch == arch && cus.value_or(product.cus) == product.cus) {
      products.push_back(&product);
    }
  }
  return products;
}

}  // namespace kerf::target
