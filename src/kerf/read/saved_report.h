#pragma once

#include "kerf/base/json_input.h"
#include "kerf/evidence/profile.h"

namespace kerf::read {

/// Whether a file starts as kerf's `report.json` or flyprof's does.
bool is_saved_report(const Path& file);

/// A report of kerf's or flyprof's, or the part of one that a fixture keeps.
Profile read_profile(const JsonInput& report);

}  // namespace kerf::read
