#pragma once

#include <cstdint>
#include <string>

namespace kerf::read {

/// "gfx90a:xnack-" from a code object's header; empty for a GPU that is newer than kerf.
std::string amd_target_of_elf(uint32_t flags, uint8_t abi_version);

}  // namespace kerf::read
