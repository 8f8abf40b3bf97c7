#pragma once

#include "kerf/base/files.h"
#include "kerf/evidence/capture.h"

namespace kerf::read {

/// A bundle's `capture.json`, as flyprof and `kerf capture` write it.
Capture read_capture_json(const Path& file);
/// flyprof's `counters.json`. Only its raw counts are used, as its own formulas halve some bytes.
Capture read_counters_json(const Path& file);

}  // namespace kerf::read
