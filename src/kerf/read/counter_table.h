#pragma once

#include "kerf/base/files.h"
#include "kerf/evidence/launch.h"

namespace kerf::read {

/// rocprofv3's `counter_collection.csv` and rocprof-compute's `pmc_perf.csv`, with a row for each
/// launch and counter (long) or a column for each counter (wide).
LaunchTable read_counter_table(const Path& file);

}  // namespace kerf::read
