#pragma once

#include "kerf/evidence/kernel.h"
#include "kerf/results/roofline.h"

namespace kerf::analyze {

/// Decides from a roofline's rates and loads what bounds the kernel, how sure that is, and why.
void call_bound(const Kernel& kernel, Roofline& roofline);

}  // namespace kerf::analyze
