#pragma once

#include "kerf/evidence/trace.h"
#include "kerf/results/occupancy.h"

namespace kerf::analyze {

Fact<MeasuredResidency> measure_residency(const Trace& trace);

}  // namespace kerf::analyze
