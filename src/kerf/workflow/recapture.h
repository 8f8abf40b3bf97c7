#pragma once

#include <optional>

#include "kerf/evidence/kernel.h"
#include "kerf/workflow/capture.h"

// The `kerf capture` command that would do better than one that has just run.
namespace kerf::workflow {

/// For when nothing was traced at all.
Recapture recapture_unreached(const CaptureOptions& options, const CaptureRecord& record);
/// For when the traced CUs ran no wave.
Recapture recapture_empty(const CaptureOptions& options, const CaptureRecord& record);
/// No value unless another capture could pass a check that this one failed.
std::optional<Recapture> recapture_after_checks(const CaptureOptions& options,
                                                const CaptureRecord& record, const Kernel& kernel);

}  // namespace kerf::workflow
