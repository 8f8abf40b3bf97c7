#include "kerf/workflow/gemm_text.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <vector>

#include "kerf/base/error.h"
#include "kerf/base/text.h"

namespace kerf::workflow {
namespace {

using enum target::MatrixType;

constexpr int64_t kLongestEdge = (int64_t{1} << 31) - 1;
constexpr double kMostBytes = int64_t{1} << 40;
constexpr int64_t kAssumedK = 4096;

struct NamedType {
  ElementType type;
  std::string_view usual_output;
  std::string_view other_names;
};

constexpr auto kTypes = std::to_array<NamedType>({
    {{"bf16", 16, kBf16}, "bf16", "bfloat16"},
    {{"fp16", 16, kF16}, "fp16", "f16 half float16"},
    {{"fp32", 32, kF32}, "fp32", "f32 float float32"},
    {{"tf32", 32, kTf32}, "fp32", "xf32"},
    {{"fp64", 64, kF64}, "fp64", "f64 double float64"},
    {{"fp8", 8, kFp8},
     "bf16",
     "f8 bf8 mxfp8 e4m3 e5m2 float8 fp8_e4m3 fp8_e5m2 float8_e4m3fn float8_e4m3fnuz float8_e5m2 "
     "float8_e5m2fnuz"},
    // The instructions for fp4 take fp6 at the same rate.
    {{"fp6", 6, kFp4}, "bf16", "f6 bf6 mxfp6"},
    {{"fp4", 4, kFp4}, "bf16", "f4 mxfp4 e2m1"},
    {{"int8", 8, kInt8}, "int32", "i8"},
    {{"int32", 32, std::nullopt}, "int32", "i32"},
});

const NamedType& find_type(std::string_view option, std::string_view text) {
  std::string name = to_lower(trim(text));
  if (starts_with_any(name, {"torch.", "tl."})) name.erase(0, name.find('.') + 1);
  std::vector<std::string> known;
  for (const NamedType& entry : kTypes) {
    if (name == entry.type.name || std::ranges::count(split(entry.other_names, " "), name) > 0) {
      return entry;
    }
    known.emplace_back(entry.type.name);
  }
  throw Error(ErrorCode::kUsage, fmt::format("{} {}: unknown type", option, shortened(text, 60)),
              "Use one of: " + join(known, ", ") + '.');
}

Error bad_shape(std::string_view text, std::string_view cause) {
  return {ErrorCode::kUsage, fmt::format("--shape {}: {}", shortened(text, 60), cause),
          "Write M,N,K, as in 4096,4096,8192 or 4096x4096x8192."};
}

// "(4096, 4096, 64)", "4096x4096x64", "M=4096 N=4096 K=64"
std::vector<std::string> shape_words(std::string_view text) {
  constexpr std::string_view kTimesSign = "\xC3\x97";
  std::string plain;
  for (const std::string_view piece : split(text, kTimesSign)) plain += to_lower(piece) + ' ';
  std::ranges::replace_if(plain, [](char c) { return contains(",x*()[]\t", {&c, 1}); }, ' ');
  std::vector<std::string> words;
  for (const std::string_view word : split(plain, " ")) {
    if (word.empty()) continue;
    if (!words.empty() && (word.starts_with('=') || words.back().ends_with('='))) {
      words.back() += word;
    } else {
      words.emplace_back(word);
    }
  }
  return words;
}

/// M, N and K, with 0 for a K that is left out.
std::array<int64_t, 3> parse_shape(std::string_view text) {
  constexpr std::string_view kLabels = "mnk";
  std::array<int64_t, 3> sizes{};
  const std::vector<std::string> words = shape_words(text);
  if (words.size() < 2 || words.size() > sizes.size()) {
    throw bad_shape(text, fmt::format("expected 2 or 3 sizes, not {}", words.size()));
  }
  for (size_t i = 0; i < words.size(); ++i) {
    std::string_view digits = words[i];
    size_t place = i;
    if (digits.find('=') == 1 && contains(kLabels, digits.substr(0, 1))) {
      place = kLabels.find(digits[0]);
      digits.remove_prefix(2);
    }
    const int64_t size = parse_integer(digits).value_or(0);
    if (size < 1 || size > kLongestEdge) {
      throw bad_shape(text, fmt::format("{} is not a whole number from 1 to {}",
                                        shortened(digits, 30), with_commas(kLongestEdge)));
    }
    // "4,096x64" would otherwise pass as 4 by 96 by 64.
    if (digits.starts_with('0')) throw bad_shape(text, "leave out the thousands separators");
    if (sizes.at(place) != 0) throw bad_shape(text, "it gives one size twice");
    sizes.at(place) = size;
  }
  if (sizes[0] == 0 || sizes[1] == 0) throw bad_shape(text, "it needs both M and N");
  return sizes;
}

}  // namespace

Gemm parse_gemm(const std::string& shape, const std::optional<std::string>& dtype,
                const std::optional<std::string>& out_dtype) {
  const auto [m, n, k] = parse_shape(shape);
  const NamedType& input = find_type("--dtype", dtype.value_or("bf16"));
  const NamedType& output =
      find_type("--out-dtype", out_dtype.value_or(std::string(input.usual_output)));
  const double bytes = static_cast<double>((m + n) * k) * input.type.bytes() +
                       static_cast<double>(m * n) * output.type.bytes();
  if (bytes > kMostBytes)
    throw bad_shape(shape, "the matrices take over 1 TiB, which no GPU holds");
  return {m, n, k == 0 ? kAssumedK : k, k == 0, input.type, output.type};
}

}  // namespace kerf::workflow
