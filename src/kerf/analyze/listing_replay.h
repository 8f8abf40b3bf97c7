#pragma once

#include "kerf/analyze/timeline.h"

namespace kerf::analyze {

/// A timeline for a listing with no waves: one imagined wave runs every instruction that any wave
/// ran, in address order, each for its mean time.
Timeline replay_listing(const Code& code, target::Generation generation);

}  // namespace kerf::analyze
