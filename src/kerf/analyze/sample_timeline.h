#pragma once

#include "kerf/analyze/timeline.h"

namespace kerf::analyze {

/// A timeline from PC samples. Its "cycles" are samples, and it knows no execution counts.
Timeline timeline_of_samples(const Code& code, target::Generation generation);

}  // namespace kerf::analyze
