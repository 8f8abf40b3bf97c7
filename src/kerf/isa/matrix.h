#pragma once

#include <optional>

#include "kerf/isa/instruction.h"

namespace kerf::isa {

/// The shape of an MFMA or WMMA instruction, from its mnemonic and operands.
std::optional<MatrixShape> parse_matrix_shape(const Instruction& instruction);

}  // namespace kerf::isa
