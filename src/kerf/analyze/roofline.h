#pragma once

#include "kerf/analyze/measures.h"

namespace kerf::analyze {

/// Rates, unit loads and the bound. Reads every part of `measures` but its roofline.
Roofline place_on_roofline(const Kernel& kernel, const Measures& measures);

}  // namespace kerf::analyze
