#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace kerf::read::nvidia {

/// The parts of a cubin's ELF structure that its reader needs, as views of its bytes.
struct CubinElf {
  struct Section {
    uint64_t offset = 0;
    uint64_t size = 0;
    uint64_t flags = 0;
    uint32_t info = 0;
    std::string_view bytes;  ///< Empty for memory that is only reserved.
  };
  struct Entry {
    std::string_view name;
    uint32_t symbol_index = 0;
  };

  bool old_abi = false;  ///< Of CUDA 12 and earlier, for GPUs before Blackwell.
  bool linked = false;
  uint32_t version = 0;
  uint32_t flags = 0;
  std::map<std::string_view, Section> sections;
  std::vector<Entry> kernels;
  /// By kernel: where the functions that ptxas put in its section start.
  std::map<std::string_view, uint64_t> first_callee;

  /// An absent section reads as an empty one.
  Section section(std::string_view prefix, std::string_view kernel = {}) const;
};

/// `bytes` must be aligned to 8. Throws `Corrupt`.
CubinElf parse_cubin_elf(std::string_view bytes);

}  // namespace kerf::read::nvidia
