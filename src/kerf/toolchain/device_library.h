#pragma once

#include <optional>
#include <string>

#include "kerf/base/files.h"

// The headers and bitcode that AMD kernels are compiled with.
namespace kerf::toolchain {

struct DeviceLibraries {
  std::optional<Path> rocm_bitcode;  ///< The folder of ocml.bc, if it supports the GPU.
  std::optional<Path> rocm_headers;  ///< The prefix of include/hip. They need the bitcode.
  std::optional<Path> libclc;
};

Path rocm_folder();

/// Finds none if KERF_DEVICE_LIBRARY is `kerf`.
DeviceLibraries find_device_libraries(const Path& clang, const std::string& arch);

/// Writes the headers of src/device, which are built into kerf.
void write_own_headers(const Path& folder);

}  // namespace kerf::toolchain
