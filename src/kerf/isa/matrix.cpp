#include "kerf/isa/matrix.h"

#include <algorithm>
#include <array>

#include "kerf/base/text.h"
#include "kerf/isa/operands.h"
#include "kerf/stats/summary.h"

namespace kerf::isa {
namespace {

using target::MatrixType;

// With f8f6f4, cbsz and blgp give the formats of A and B: 0 and 1 are 8-bit, the rest narrower.
bool has_narrow_formats(std::string_view text) {
  return (contains_any(text, {"cbsz:2", "cbsz:3", "cbsz:4"}) &&
          contains_any(text, {"blgp:2", "blgp:3", "blgp:4"})) ||
         (contains_any(text, {"matrix_a_fmt:MATRIX_FMT_FP4", "matrix_a_fmt:MATRIX_FMT_FP6"}) &&
          contains_any(text, {"matrix_b_fmt:MATRIX_FMT_FP4", "matrix_b_fmt:MATRIX_FMT_FP6"}));
}

std::optional<MatrixType> input_type(std::string_view suffix, std::string_view text) {
  if (contains(suffix, "f8f6f4")) {
    return has_narrow_formats(text) ? MatrixType::kFp4 : MatrixType::kFp8;
  }
  if (contains_any(suffix, {"fp8", "bf8"})) return MatrixType::kFp8;
  if (contains(suffix, "bf16")) return MatrixType::kBf16;
  if (contains(suffix, "f16")) return MatrixType::kF16;
  if (contains(suffix, "xf32")) return MatrixType::kTf32;
  if (contains(suffix, "f32")) return MatrixType::kF32;
  if (contains(suffix, "f64")) return MatrixType::kF64;
  if (contains_any(suffix, {"i8", "iu8", "iu4"})) return MatrixType::kInt8;
  if (contains(suffix, "f4")) return MatrixType::kFp4;
  return std::nullopt;
}

// Small MFMA shapes compute several blocks at once, which only the result's size tells on gfx90a.
int64_t block_count(const Instruction& instruction, MatrixType type, int64_t elements_per_block) {
  constexpr int64_t kLanes = 64;
  const auto operands = parse_operands(instruction.text);
  if (!instruction.text.starts_with("v_mfma") || operands.empty() || !operands[0]) return 1;
  const int64_t elements = operands[0]->count * kLanes / (type == MatrixType::kF64 ? 2 : 1);
  return std::max<int64_t>(1, elements / elements_per_block);
}

}  // namespace

// v_mfma_f32_16x16x32_bf16, v_mfma_f32_32x32x8f16, v_wmma_f32_16x16x16_f16
std::optional<MatrixShape> parse_matrix_shape(const Instruction& instruction) {
  constexpr std::string_view kDigits = "0123456789";
  std::string_view rest = instruction.mnemonic();
  const size_t first_x = rest.find('x');
  if (first_x == std::string_view::npos) return std::nullopt;
  rest.remove_prefix(rest.rfind('_', first_x) + 1);

  std::array<int64_t, 3> sizes{};
  for (int64_t& size : sizes) {
    if (rest.starts_with('x')) rest.remove_prefix(1);
    const size_t digits = std::min(rest.find_first_not_of(kDigits), rest.size());
    size = parse_integer(rest.substr(0, digits)).value_or(0);
    if (size <= 0 || size > 1024) return std::nullopt;
    rest.remove_prefix(digits);
  }
  const std::optional<MatrixType> type = input_type(rest, instruction.text);
  if (!type) return std::nullopt;

  auto [m, n, k] = sizes;
  if (starts_with_any(instruction.text, {"v_smfmac", "v_swmmac"})) k /= 2;
  const int64_t blocks = block_count(instruction, *type, m * n);
  return MatrixShape{*type, 2 * m * n * k * blocks, static_cast<int>(m * k * blocks / 16)};
}

std::optional<double> share_of_best_rate(const MatrixShape& shape, const target::Arch& arch) {
  const target::MatrixRate* best = arch.matrix_rate(shape.type);
  if (best == nullptr || shape.equivalent_k == 0) return std::nullopt;
  return std::min(1.0, stats::share(shape.equivalent_k, best->full_rate_k));
}

}  // namespace kerf::isa
