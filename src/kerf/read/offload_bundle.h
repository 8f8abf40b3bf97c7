#pragma once

#include <cstdint>
#include <string_view>

#include "kerf/read/amd_kernels.h"
#include "kerf/read/bytes.h"

namespace kerf::read {

inline constexpr std::string_view kBundleMagic = "__CLANG_OFFLOAD_BUNDLE__";

/// Plain or compressed.
bool starts_offload_bundle(std::string_view bytes);

/// Adds the code objects of bundles that follow one another, from `file_offset` of their file.
void read_offload_bundles(const Bytes& bytes, uint64_t file_offset, AmdKernels& kernels);

}  // namespace kerf::read
