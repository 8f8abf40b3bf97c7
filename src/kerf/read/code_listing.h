#pragma once

#include "kerf/base/files.h"
#include "kerf/evidence/code.h"

namespace kerf::read {

/// A thread trace's `code.json`.
Code read_code_json(const Path& file);
/// The same figures as rocprofv3 writes them beside a trace, in `stats_*.csv`.
Code read_code_csv(const Path& file);

}  // namespace kerf::read
