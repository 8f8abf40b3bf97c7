#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/evidence/code.h"

namespace kerf::read {

/// LLVM decodes gfx8 and later, up to the GPUs of its release.
bool can_disassemble(const std::string& arch);

/// A row for each instruction, without its source. A word that is no instruction becomes `.long`.
std::vector<CodeRow> disassemble(std::string_view code, int64_t address, const std::string& arch,
                                 int64_t wave_size);

}  // namespace kerf::read
