#include "kerf/workflow/out_folder.h"

#include <fmt/format.h>
#include <algorithm>
#include <optional>

#include "kerf/base/error.h"
#include "kerf/base/text.h"
#include "kerf/read/discover.h"
#include "kerf/read/saved_report.h"
#include "kerf/tune/run_folder.h"
#include "kerf/tune/saved_estimates.h"

namespace kerf::workflow {
namespace {

constexpr const char* kReport = "report.json";

std::string head_of(const Path& file) { return is_file(file) ? read_head(file, 4096) : ""; }

std::optional<ReportKind> kind_in(const Path& folder) {
  if (read::is_saved_report(folder / kReport)) return ReportKind::kProfile;
  if (tune::holds_estimates(folder)) return ReportKind::kEstimates;
  if (contains(head_of(folder / kReport), R"("report.v1")")) return ReportKind::kTuning;
  return std::nullopt;
}

const char* meaning_of(ReportKind kind) {
  if (kind == ReportKind::kProfile) return "the report of a profile";
  return kind == ReportKind::kTuning ? "the report of a tuning run" : "the model's estimates";
}

// One in a folder further down can still be named by itself.
bool is_capture(const Path& folder) {
  if (!is_folder(folder)) return false;
  read::Found found;
  try {
    found = read::discover({folder});
  } catch (const Error&) {
    return false;  // `kerf report` could not read it either.
  }
  const auto is_own_trace = [&](const read::TraceLocation& trace) {
    return trace.folder == folder || read::home_of(trace) == folder;
  };
  const auto is_own_file = [&](const read::FoundFile& file) {
    return file.path.parent_path() == folder;
  };
  return std::ranges::any_of(found.traces, is_own_trace) ||
         std::ranges::any_of(found.files, is_own_file);
}

std::optional<std::string> obstacle_in(const Path& folder, ReportKind kind) {
  const std::optional<ReportKind> present = kind_in(folder);
  if (present && present != kind)
    return fmt::format("its {} is {}, and would be overwritten", kReport, meaning_of(*present));
  if (!present && !head_of(folder / kReport).empty())
    return fmt::format("its {} is not kerf's, and would be overwritten", kReport);
  if (tune::is_run_folder(folder))
    return kind == ReportKind::kTuning ? std::nullopt : std::optional("it holds a tuning run");
  if (kind == ReportKind::kProfile) return std::nullopt;
  const std::string header = kind == ReportKind::kTuning ? head_of(folder / "run.json") : "";
  if (!header.empty() && !contains(header, R"("kerf.tune_run.v)"))
    return "its run.json is not kerf's, and would be overwritten";
  if (is_capture(folder)) return "it holds a capture, which needs the folder for its own report";
  return std::nullopt;
}

}  // namespace

void check_out_folder(const Path& folder, ReportKind kind) {
  if (const std::optional<std::string> obstacle = obstacle_in(normal_path(folder), kind))
    throw Error(ErrorCode::kUsage, folder.string() + ": " + *obstacle, "Give another --out.");
  if (kind != ReportKind::kProfile || kind_in(normal_path(folder))) return;
  for (const char* name : {"REPORT.md", "headlines.json"}) check_replaceable(folder, name, kReport);
}

void check_replaceable(const Path& folder, const std::string& name, const std::string& json_name) {
  const Path base = normal_path(folder);
  if (head_of(base / name).empty() || contains(head_of(base / json_name), R"("kerf_version")") ||
      is_file(base / "capture.json"))
    return;
  throw Error(
      ErrorCode::kUsage,
      fmt::format("{}: its {} is not kerf's, and would be overwritten", folder.string(), name),
      "Give another --out.");
}

void refuse_lone_report(const Path& folder) {
  const std::optional<ReportKind> kind = kind_in(folder);
  if (!kind) return;
  const char* help = "Give the run that it was made from, or open the report.html beside it.";
  if (kind == ReportKind::kProfile)
    help = "Give the capture that it was made from. kerf diff and kerf fixture take reports.";
  if (kind == ReportKind::kEstimates) help = "kerf tui shows them, as does their report.html.";
  throw Error(ErrorCode::kNoArtifact,
              fmt::format("{}: it holds {} ({}), and no capture", folder.string(),
                          meaning_of(*kind), kReport),
              help);
}

}  // namespace kerf::workflow
