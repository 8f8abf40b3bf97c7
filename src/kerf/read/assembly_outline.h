#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/read/amd_metadata.h"
#include "kerf/read/assembly_code.h"

namespace kerf::read {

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
  AssemblyFiles files;
  AmdMetadata metadata;
  /// Each `.amdhsa_kernel` block's directives, and the compiler's comments after it.
  std::vector<AmdKernelEntry> descriptors;
  std::map<std::string_view, Function> functions;
};

/// One for each `.amdgcn_target`, as `hipcc -S` joins the listings for several GPUs.
std::vector<AssemblyOutline> outline_assembly(std::string_view text, const std::string& file);

}  // namespace kerf::read
