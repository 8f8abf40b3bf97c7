#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "kerf/read/amd_metadata.h"
#include "kerf/read/elf_file.h"

namespace kerf::read {

/// Where a kernel's instructions lie.
struct CodeRange {
  size_t section = 0;
  uint64_t offset = 0;
  uint64_t size = 0;
};

struct AmdCodeObject {
  struct Kernel {
    AmdKernelEntry entry;
    CodeRange code;
  };
  std::string target;
  std::string compiler;  ///< Empty if it names none.
  std::vector<Kernel> kernels;
};

/// Reads the metadata, descriptors and symbols of code object version 3 or later.
AmdCodeObject parse_amd_code_object(const ElfFile& file);

}  // namespace kerf::read
