#pragma once

#include "kerf/advise/rule.h"

namespace kerf::advise {

/// What acting on a finding could save, capped by the unit that would then be the bottleneck.
Estimate estimate_gain(const Subject& subject, const Finding& finding);

}  // namespace kerf::advise
