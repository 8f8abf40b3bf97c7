#pragma once

#include "kerf/workflow/capture.h"
#include "kerf/workflow/capture_bundle.h"
#include "kerf/workflow/capture_passes.h"

namespace kerf::workflow {

struct CaptureJob {
  const CaptureOptions& options;
  const Bundle& bundle;
  const Passes& passes;
};

/// Times every kernel, and chooses the launch. Fills the record's aim, GPU and clocks.
void discover_kernel(const CaptureJob& job, CaptureRecord& record);
/// Traces that launch and checks the trace. Fills the record's trace, checks and recapture.
void trace_launch(const CaptureJob& job, CaptureRecord& record);
/// Beside a trace, a counter pass that fails is only a warning.
void collect_counters(const CaptureJob& job, CaptureRecord& record);

}  // namespace kerf::workflow
