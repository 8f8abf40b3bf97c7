#pragma once

#include "kerf/base/files.h"
#include "kerf/evidence/capture.h"

namespace kerf::read {

/// The GPUs and launches in rocprofv3's `*_results.json`.
Capture read_results_json(const Path& file);

}  // namespace kerf::read
