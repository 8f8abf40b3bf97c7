#pragma once

#include "kerf/base/files.h"
#include "kerf/evidence/capture.h"

namespace kerf::read {

/// The SQLite database that rocprofv3 writes by default. Its tables have a suffix for each process,
/// so this reads its views.
Capture read_rocpd(const Path& file);

}  // namespace kerf::read
