#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/evidence/code.h"

namespace kerf::read {

/// A listing's `.file` directives.
struct AssemblyFiles {
  std::map<int64_t, std::string> by_number;
  std::map<std::string, std::string, std::less<>> by_name;  ///< As comments spell them.

  void add(std::string_view operands);
};

/// The instructions in part of a listing. Text does not tell their sizes, so each one's line
/// stands for its address, and branches to labels are given offsets to match.
std::vector<CodeRow> read_assembly_rows(std::string_view text, int64_t first_line,
                                        const AssemblyFiles& files);

}  // namespace kerf::read
