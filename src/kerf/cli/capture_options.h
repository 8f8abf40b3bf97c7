#pragma once

#include <vector>

#include "kerf/base/status_line.h"
#include "kerf/cli/command.h"
#include "kerf/workflow/capture.h"

// What `capture` and `run` have in common.
namespace kerf::cli {

/// `more`, after the options that aim a capture.
std::vector<Option> with_capture_options(std::vector<Option> more);
workflow::CaptureOptions capture_options_from(const Arguments& arguments, StatusLine& status);

Outcome dry_run_outcome(const workflow::CaptureOptions& options);
/// An outcome that names the bundle, and whose warnings are the checks and the capture's own.
Outcome outcome_of_capture(const CaptureRecord& record, const std::vector<Check>& checks,
                           render::Json data, render::Page page);

}  // namespace kerf::cli
