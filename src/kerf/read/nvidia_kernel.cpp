#include "kerf/read/nvidia_kernel.h"

#include "kerf/base/text.h"
#include "kerf/read/amd_metadata.h"
#include "kerf/target/nvidia.h"

namespace kerf::read::nvidia {

std::string_view arch_of(std::string_view target) {
  if (target.ends_with('a') || target.ends_with('f')) target.remove_suffix(1);
  return target;
}

int64_t without_reserve(int64_t linked_shared_bytes, std::string_view arch) {
  constexpr int64_t kReserve = 1024;
  const bool included = arch.starts_with("sm_") && parse_integer(arch.substr(3)).value_or(0) >= 90;
  return linked_shared_bytes - (included && linked_shared_bytes >= kReserve ? kReserve : 0);
}

CompiledKernel new_kernel(std::string_view symbol, std::string_view target, const Citation& cite) {
  CompiledKernel kernel;
  kernel.name = readable_kernel_name(std::string(symbol));
  kernel.symbol = symbol;
  kernel.arch = arch_of(target);
  kernel.target = target;
  kernel.cite = cite;
  kernel.scalar_registers = Unknown{"ptxas does not count uniform registers"};
  kernel.accum_registers = Unknown{"NVIDIA GPUs have no accumulator registers"};
  kernel.wave_size = stated(target::Sm::kWarpSize, cite);
  return kernel;
}

}  // namespace kerf::read::nvidia
