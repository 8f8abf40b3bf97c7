#pragma once

#include <string>

#include "kerf/base/files.h"

// Keeps `--out` from overwriting what is not kerf's. Three commands write a `report.json`, so a
// folder is for one of them.
namespace kerf::workflow {

enum class ReportKind { kProfile, kTuning, kEstimates };

/// Throws if writing that kind into `folder` would destroy or hide what is there. flyprof's
/// `report.json` is a profile's, and launchbound's a tuning run's.
void check_out_folder(const Path& folder, ReportKind kind);

/// Throws if `folder` has a file of that name, unless the folder's `json_name` is kerf's. A
/// bundle's files may be flyprof's.
void check_replaceable(const Path& folder, const std::string& name, const std::string& json_name);

/// For a folder with no capture. If it has a report, throws an error that says what reads that.
void refuse_lone_report(const Path& folder);

}  // namespace kerf::workflow
