#pragma once

#include <cstdint>
#include <string_view>

#include "kerf/base/fact.h"
#include "kerf/evidence/compiled.h"

namespace kerf::read {

/// The key, among a kernel's counts, of the vector registers that its descriptor asks for.
inline constexpr std::string_view kDescriptorVgprs = ".amdhsa_next_free_vgpr";

/// The unit in which a descriptor counts vector registers.
int64_t descriptor_vgpr_granule(std::string_view arch, int64_t wave_size);

/// Keeps the stated count unless the descriptor rules it out, and notes an allocation that costs
/// waves.
void settle_vector_registers(CompiledKernel& kernel, const Fact<int64_t>& described);

}  // namespace kerf::read
