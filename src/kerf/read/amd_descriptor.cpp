#include "kerf/read/amd_descriptor.h"

#include <algorithm>

#include "kerf/base/text.h"
#include "kerf/stats/summary.h"
#include "kerf/target/occupancy.h"

namespace kerf::read {
namespace {

// LLVM's own figure for the largest workgroup, because that is how far it pads a descriptor.
int64_t waves_with(int64_t vgprs, const CompiledKernel& kernel, const target::Arch& arch) {
  constexpr int64_t kLargest = 1024;
  const int64_t threads = kernel.block_size.value_or(kernel.max_block_size.value_or(kLargest));
  const int64_t lanes = kernel.wave_size.value_or(arch.wave_size);
  const target::Footprint footprint{
      .waves_per_workgroup = stats::divide_up(std::min(threads, kLargest), lanes),
      .wave_size = lanes,
      .vgprs = vgprs,
      .sgprs = kernel.scalar_registers.value_or(0),
      .lds_bytes = kernel.local_bytes.value_or(0),
      .cu_mode = kernel.cu_mode};
  return target::llvm_waves_per_simd(arch, footprint);
}

}  // namespace

int64_t descriptor_vgpr_granule(std::string_view arch, int64_t wave_size) {
  if (arch.starts_with("gfx125")) return 16;
  if (starts_with_any(arch, {"gfx90a", "gfx94", "gfx95", "gfx9-4"})) return 8;
  return wave_size == 32 ? 8 : 4;
}

void settle_vector_registers(CompiledKernel& kernel, const Fact<int64_t>& described) {
  const Fact<int64_t>& stated = kernel.vector_registers;
  if (!described) return;
  const int64_t granule = descriptor_vgpr_granule(kernel.arch, kernel.wave_size.value_or(64));
  if (!stated || *stated > stats::round_up(std::max<int64_t>(1, *described), granule)) {
    kernel.vector_registers = described;
    return;
  }
  const target::Arch* arch = target::find_arch(kernel.arch);
  const bool costs_waves =
      arch != nullptr && waves_with(*described, kernel, *arch) < waves_with(*stated, kernel, *arch);
  if (costs_waves) kernel.reserved_vector_registers = *described;
}

}  // namespace kerf::read
