#pragma once

#include <vector>

#include "kerf/analyze/measures.h"
#include "kerf/evidence/inputs.h"
#include "kerf/results/advice.h"

namespace kerf::analyze {

/// Doubts about the evidence, gravest first. `earlier` are those raised while it was gathered.
std::vector<Check> check_evidence(const Kernel& kernel, const Measures& measures,
                                  const std::vector<Skipped>& skipped, std::vector<Check> earlier);

}  // namespace kerf::analyze
