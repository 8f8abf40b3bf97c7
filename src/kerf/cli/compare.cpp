#include "kerf/workflow/compare.h"

#include <algorithm>

#include "kerf/cli/compare_options.h"
#include "kerf/cli/written_files.h"
#include "kerf/render/comparison.h"
#include "kerf/workflow/out_folder.h"

namespace kerf::cli {
namespace {

workflow::CompareInput input_of(const Arguments& arguments) {
  const bool is_calibration = arguments.has("--calibrate");
  const std::optional<std::string> base = arguments.text("--base-cmd");
  const bool has_head = arguments.has("--head-cmd") || arguments.has("--head-dir");
  if (!base || (!has_head && !is_calibration)) {
    throw Error(ErrorCode::kUsage, base ? "--head-cmd is required" : "--base-cmd is required",
                "For example: kerf compare --base-cmd old/bench --head-cmd new/bench");
  }
  const Path base_folder = arguments.text("--base-dir").value_or(".");
  const Path head_folder =
      has_head ? Path(arguments.text("--head-dir").value_or(".")) : base_folder;
  return {
      .commands = {*base, arguments.text("--head-cmd").value_or(*base)},
      .folders = {base_folder, head_folder},
      .settings = with_arguments(
          workflow::project_compare_settings(arguments.text("--config"), base_folder), arguments),
      .is_calibration = is_calibration,
      .quiet = arguments.has("--quiet")};
}

int exit_status_for(const Comparison& comparison) {
  if (comparison.stopped == StopReason::kInterrupted) return exit_status(ErrorCode::kInterrupted);
  if (!comparison.is_calibration) return exit_status_of(comparison.verdict);
  const bool has_proposal = std::ranges::any_of(
      comparison.rows, [](const ComparedRow& row) { return row.proposed.has_value(); });
  return has_proposal && comparison.failures.empty() ? 0 : kExitNoVerdict;
}

Outcome run(const Arguments& arguments) {
  const workflow::CompareInput input = input_of(arguments);
  const std::optional<Path> folder = arguments.text("--out");
  if (folder) {
    workflow::check_replaceable(*folder, "compare.json", "compare.json");
    check_writable(*folder / "compare.json");
  }
  const Comparison comparison = workflow::compare(input);
  Outcome outcome{render::comparison_document(comparison), render::comparison_page(comparison),
                  comparison.warnings};
  outcome.exit_status = exit_status_for(comparison);
  if (folder)
    write_outcome(*folder, "compare.json", render::html::document_of(comparison), outcome);
  return outcome;
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .summary = "Decide from interleaved runs whether a benchmark got slower",
          .options = with_compare_options(
              {{"--base-cmd", "CMD", "The shell command that benchmarks the old code"},
               {"--head-cmd", "CMD", "The one for the new code (with --head-dir, as --base-cmd)"},
               {"--base-dir", "DIR", "Where base's command runs (here)"},
               {"--head-dir", "DIR", "Where head's command runs (here)"},
               {"--calibrate", "", "Run the same code on both sides, and propose margins"},
               {"--out", "DIR", "Also write compare.json and report.html into this folder"}}),
          .run = run,
          .examples = {
              {"compare --base-cmd old/bench --head-cmd new/bench", "Is the new build slower?"},
              {"compare --base-cmd 'sh bench.sh' --base-dir ../main --head-dir .",
               "One command, in two checkouts"},
              {"compare --calibrate --base-cmd 'sh bench.sh'",
               "Which margins does this machine's noise allow?"}}};
}

}  // namespace kerf::cli
