#pragma once

#include <optional>
#include <string>

#include "kerf/results/report.h"
#include "kerf/workflow/input.h"
#include "kerf/workflow/tile.h"

namespace kerf::workflow {

struct ReportOptions {
  std::optional<std::string> language;  ///< flydsl, triton, hip or any. By default, the sources'.
  std::optional<TileOptions> tile;      ///< The GEMM that the kernel computes, to rank tiles for.
};

Report report(const Input& input, const ReportOptions& options = {});

struct ReportFiles {
  Path markdown;
  Path json;
  Path headlines;
};

/// Writes `REPORT.md`, `report.json` and `headlines.json`.
ReportFiles write_report(const Report& report, const Path& folder);

}  // namespace kerf::workflow
