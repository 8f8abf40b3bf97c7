#pragma once

#include "kerf/base/files.h"
#include "kerf/base/json_input.h"
#include "kerf/evidence/capture.h"

namespace kerf::read {

/// The GPUs and launches in rocprofv3's `*_results.json`.
Capture read_results_json(const Path& file);

/// `agent` with the sizes and clock of its JSON record, which a rocpd database holds too.
Agent with_sizes(Agent agent, const JsonInput& record);

}  // namespace kerf::read
