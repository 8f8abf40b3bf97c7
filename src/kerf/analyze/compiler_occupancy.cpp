#include "kerf/analyze/compiler_occupancy.h"

#include <fmt/format.h>
#include <algorithm>

#include "kerf/stats/summary.h"

namespace kerf::analyze {
namespace {

using target::Footprint;
using target::Placement;

int64_t llvm_figure_as_compiled(const CompiledKernel& kernel, const target::Arch& arch,
                                Footprint footprint) {
  constexpr int64_t kLargest = 1024;
  const int64_t size = kernel.block_size.value_or(kernel.max_block_size.value_or(kLargest));
  footprint.waves_per_workgroup =
      stats::divide_up(std::clamp<int64_t>(size, 1, kLargest), footprint.wave_size);
  return kernel.block_size ? llvm_waves_per_simd(arch, footprint)
                           : llvm_waves_per_simd_up_to(arch, footprint);
}

}  // namespace

// Walks from the compiler's figure to kerf's one correction at a time, and names those that count.
void compare_with_compiler(const CompiledKernel& kernel, const target::Arch& arch,
                           const Footprint& launched, StaticOccupancy& occupancy) {
  Footprint footprint = launched;
  footprint.lds_bytes = *kernel.local_bytes;
  const int64_t modelled = llvm_figure_as_compiled(kernel, arch, footprint);
  occupancy.compiler_waves_per_simd = kernel.compiler_waves_per_simd.value_or(modelled);
  auto figure = static_cast<double>(*occupancy.compiler_waves_per_simd);
  if (figure == *occupancy.waves_per_simd) return;
  const auto step = [&](auto next, const char* cause, std::string_view text) {
    if (static_cast<double>(next) == figure) return;
    occupancy.compiler_differs.push_back({cause, fmt::format("{} ({} to {})", text, figure, next)});
    figure = static_cast<double>(next);
  };
  step(modelled, "compiler_limit",
       "the compiler applied a limit that its output does not record, such as waves_per_eu");
  step(llvm_waves_per_simd(arch, footprint), "block_size",
       fmt::format("LLVM counts for the block sizes that the kernel allows, not for {}",
                   occupancy.block_size));
  footprint.lds_bytes = launched.lds_bytes;
  step(llvm_waves_per_simd(arch, footprint), "dynamic_lds", "LLVM counts no dynamic LDS");
  footprint.lds_bytes = stats::round_up(launched.lds_bytes, arch.lds_granule);
  step(llvm_waves_per_simd(arch, footprint), "lds_granule",
       fmt::format("LLVM does not round LDS up to a multiple of {} bytes", arch.lds_granule));

  const Placement placement = target::placement_of(arch, launched);
  const int64_t waves = placement.workgroups() * placement.waves_per_workgroup;
  if (waves == 0) {
    step(0, "does_not_fit", "LLVM never says 0, though no whole workgroup fits");
    return;
  }
  step(stats::divide_up(waves, placement.simds), "whole_workgroups",
       "LLVM counts registers for single waves, but a workgroup is placed whole");
  step(*occupancy.waves_per_simd, "rounds_up",
       "LLVM rounds up, though some SIMDs hold fewer waves");
}

}  // namespace kerf::analyze
