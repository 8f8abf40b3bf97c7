#pragma once

#include <cstddef>

#include "kerf/analyze/code_blocks.h"
#include "kerf/results/code_summary.h"

namespace kerf::analyze {

/// The instruction mix, the access widths, and the largest `most_listed` loops in listing order.
CodeSummary take_census(const Code& code, const CodeBlocks& blocks, size_t most_listed);

}  // namespace kerf::analyze
