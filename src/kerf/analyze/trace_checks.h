#pragma once

#include <vector>

#include "kerf/analyze/measures.h"
#include "kerf/results/advice.h"

namespace kerf::analyze {

/// Whether the traced waves are whole, typical of the kernel, and tied to its source.
std::vector<Check> check_trace(const Code& code, const CodeMeasures& measures);

/// The share of latency that is on instructions with a source line.
double mapped_share(const Code& code);

}  // namespace kerf::analyze
