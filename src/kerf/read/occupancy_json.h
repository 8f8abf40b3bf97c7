#pragma once

#include <vector>

#include "kerf/base/files.h"
#include "kerf/evidence/code.h"
#include "kerf/evidence/trace.h"

namespace kerf::read {

/// The starts and ends of the waves of `code`'s kernel, from a trace's `occupancy.json`.
std::vector<EngineResidency> read_occupancy_json(const Path& file, const Code& code);

}  // namespace kerf::read
