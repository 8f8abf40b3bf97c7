#pragma once

#include "kerf/evidence/compiled.h"
#include "kerf/results/inspection.h"
#include "kerf/workflow/compiled_input.h"

namespace kerf::workflow {

/// `inspect_compiled` for an input that has `loom`. It keeps the report's order.
Inspection inspect_loom(const Compiled& compiled, const CompileOptions& options);

}  // namespace kerf::workflow
