#include "kerf/workflow/stage.h"

#include "kerf/cli/tuning_outcome.h"
#include "kerf/cli/written_files.h"

namespace kerf::cli {
namespace {

Outcome run(const Arguments& arguments) {
  const workflow::TuneOptions options = tune_options_from(arguments);
  if (!options.arch || !options.out) {
    std::string missing = options.arch ? "--out is" : "--arch is";
    if (!options.arch && !options.out) missing = "--arch and --out are";
    throw Error(ErrorCode::kUsage, missing + " required",
                "For example: kerf stage kernel.toml --arch sm_90 --out run");
  }
  const render::Staged staged = workflow::stage_run(options, *options.arch);
  const tune::RunReport report = tune::report_on(staged.run);
  Outcome outcome{render::stage_document(staged, report), render::stage_page(staged, report),
                  render::stage_notices(staged, report)};
  if (report.refused == std::ssize(report.candidates)) {
    outcome.exit_status = kExitAgainst;
  } else if (report.admitted == 0 || staged.stage.launch_count() == 0) {
    outcome.exit_status = kExitNoVerdict;
  }
  name_page(
      render::html::write_document(staged.folder, render::html::document_of("Stage", outcome.page)),
      outcome);
  return outcome;
}

}  // namespace

Command stage_command() {
  return {
      .name = "stage",
      .summary = "Gate and compile a kernel's candidates, for kerf-runner on another machine",
      .options = {{"SPEC", "SPEC", "A kernel.toml, its folder, or a T1 file (./kernel.toml)"},
                  {"--arch", "GPU", "What will measure: sm_90, gfx942, or cpu for OpenCL on a CPU"},
                  {"--cc", "X.Y", "The same as --arch"},
                  {"--out", "DIR", "The folder to write, with report.html"},
                  {"--backend", "NAME", "cuda, hip or opencl (by the source and --arch)"},
                  {"--warmup", "N", "Untimed launches of each candidate (the spec's, or 20)"},
                  {"--repeats", "N", "Timed launches of each candidate (the spec's, or 100)"},
                  {"--timeout", "TIME",
                   "The watchdog's limit for one candidate (the spec's, or 60s)"},
                  {"--strict", "", "Refuse threads that exit before a barrier, as OpenCL does"},
                  {"--allow-unsafe", "",
                   "Also stage candidates that the gate refused; needs --reason"},
                  {"--reason", "TEXT", "Why, for the report"}},
      .run = run,
      .examples = {{"stage kernel.toml --arch gfx942 --out staged",
                    "Gate and compile here, to measure elsewhere"}}};
}

}  // namespace kerf::cli
