#include "kerf/read/amd_metadata.h"

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <algorithm>

#include "kerf/base/error.h"
#include "kerf/base/text.h"
#include "kerf/read/amd_descriptor.h"

namespace kerf::read {
namespace {

class Counts {
 public:
  Counts(const AmdKernelEntry& entry, const Citation& cite) : entry_(entry), cite_(cite) {}

  Fact<int64_t> operator[](std::string_view key) const {
    // More than any GPU has of anything, and small enough to multiply.
    constexpr int64_t kLargest = (int64_t{1} << 32) - 1;
    const auto found = entry_.counts.find(key);
    if (found == entry_.counts.end()) return Unknown{fmt::format("the metadata has no {}", key)};
    const auto [value, line] = found->second;
    if (value < 0 || value > kLargest) throw impossible(key, value);
    Citation cite = cite_;
    if (line > 0) cite.row = line;
    return {value, Kind::kStatic, {std::move(cite)}};
  }

  /// Assemblers write 0 for a size that they were not given.
  Fact<int64_t> positive(std::string_view key) const {
    Fact<int64_t> count = (*this)[key];
    if (count && *count == 0) return Unknown{fmt::format("the metadata's {} is 0", key)};
    return count;
  }

  Error impossible(std::string_view key, int64_t value) const {
    return {ErrorCode::kMalformedInput,
            fmt::format("{}: kernel {} has a {} of {}, which no GPU runs", cite_.file,
                        shortened(entry_.symbol, 80), key, value),
            "Correct the kernel's metadata, or build the file again."};
  }

 private:
  const AmdKernelEntry& entry_;
  const Citation& cite_;
};

Fact<int64_t> private_bytes(const Counts& counts) {
  Fact<int64_t> fixed = counts[".private_segment_fixed_size"];
  if (counts[".uses_dynamic_stack"].value_or(0) == 0) return fixed;
  return Unknown{fmt::format("its stack grows at run time, from at least {}",
                             count_of(fixed.value_or(0), "byte"))};
}

}  // namespace

void AmdKernelEntry::add(std::string_view key, int64_t value, int64_t line) {
  counts.emplace(key, Count{value, line});
}

void AmdKernelEntry::overrule(std::string_view key, int64_t value, int64_t line) {
  Count& count = counts.emplace(key, Count{value, line}).first->second;
  if (count.value != value) count = {value, line};
}

// LLVM's demangler recurses once for each level of a name, with no limit of its own.
std::string readable_kernel_name(const std::string& symbol) {
  constexpr size_t kLongestDemangled = 16'384;
  return symbol.size() > kLongestDemangled ? symbol : llvm::demangle(symbol);
}

std::string amd_target_in(std::string_view id) {
  const size_t start = id.find("gfx");
  if (start == std::string_view::npos) return "";
  const std::string_view target = id.substr(start);
  return std::string(
      target.substr(0, target.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789:+-")));
}

// Code object version 3 spells features as "gfx906+xnack".
std::string amd_arch_of(std::string_view target) {
  return std::string(target.substr(0, target.find_first_of(":+")));
}

CompiledKernel describe_amd_kernel(const AmdKernelEntry& entry, const std::string& target,
                                   const Citation& cite) {
  const Counts counts(entry, cite);
  CompiledKernel kernel{
      .name = readable_kernel_name(entry.symbol),
      .symbol = entry.symbol,
      .arch = amd_arch_of(target),
      .target = target,
      .cite = cite,
      .scalar_registers = counts[".sgpr_count"],
      .vector_registers = counts[".vgpr_count"],
      .accum_registers = counts[".agpr_count"],
      .local_bytes = counts[".group_segment_fixed_size"],
      .private_bytes = private_bytes(counts),
      .spills = derive(std::plus<>(), counts[".vgpr_spill_count"], counts[".sgpr_spill_count"]),
      .wave_size = counts.positive(".wavefront_size"),
      .block_size = counts.positive(".reqd_workgroup_size"),
      .max_block_size = counts.positive(".max_flat_workgroup_size"),
      .cu_mode = counts[".workgroup_processor_mode"].value_or(1) == 0};
  if (const int64_t lanes = kernel.wave_size.value_or(64); lanes != 32 && lanes != 64)
    throw counts.impossible(".wavefront_size", lanes);
  settle_vector_registers(kernel, counts[kDescriptorVgprs]);
  return kernel;
}

}  // namespace kerf::read
