#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/read/amd_metadata.h"
#include "kerf/read/assembly_code.h"

namespace kerf::read {

/// A descriptor's sizes, which are 0 unless it gives them.
inline constexpr auto kSizeDirectives = std::to_array<std::string_view>(
    {".amdhsa_group_segment_fixed_size", ".amdhsa_private_segment_fixed_size"});

/// What a listing says for one GPU, in views of its text.
struct AssemblyOutline {
  struct Function {
    std::string_view text;
    int64_t first_line = 0;
    int64_t instructions = 0;
    bool is_expanded = true;  ///< False if macros or conditions decide its instructions.
  };

  std::string target;
  std::string compiler;
  int64_t compiler_line = 0;
  bool is_from_compiler = false;
  bool has_metadata = false;
  AssemblyFiles files;
  AmdMetadata metadata;
  /// Each `.amdhsa_kernel` block's directives, and the compiler's comments after it.
  std::vector<AmdKernelEntry> descriptors;
  std::map<std::string_view, Function> functions;
};

/// One for each `.amdgcn_target`, as `hipcc -S` joins the listings for several GPUs.
std::vector<AssemblyOutline> outline_assembly(std::string_view text, const std::string& file);

}  // namespace kerf::read
