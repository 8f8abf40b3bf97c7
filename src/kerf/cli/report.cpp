#include "kerf/workflow/report.h"

#include <algorithm>
#include <iterator>

#include "kerf/cli/compile_options.h"
#include "kerf/cli/input_options.h"
#include "kerf/cli/tuning_outcome.h"
#include "kerf/cli/written_files.h"
#include "kerf/render/report_json.h"
#include "kerf/render/report_page.h"
#include "kerf/results/inspection.h"

namespace kerf::cli {
namespace {

Outcome run(const Arguments& arguments) {
  if (std::optional<Outcome> outcome = report_tuning_run(arguments)) return *std::move(outcome);
  workflow::Input input = input_from(arguments);
  input.measured_us = arguments.positive_number("--measured-us");
  input.compile = compile_options(arguments);
  workflow::ReportOptions options{.language = arguments.text("--lang")};
  if (const std::optional<std::string> shape = arguments.text("--shape")) {
    options.tile = {.shape = *shape, .dtype = arguments.text("--dtype")};
  }
  const std::optional<Path> folder = output_folder(arguments);
  const auto [report, files] = folder ? workflow::write_report(input, options, *folder)
                                      : workflow::WrittenReport{workflow::report(input, options)};
  Outcome outcome = outcome_with_checks(arguments, report.checks, render::report_json(report),
                                        render::report_page(report, arguments.has("--full")));
  if (report.inspection)
    std::ranges::copy(report.inspection->warnings, std::back_inserter(outcome.warnings));
  if (report.tile)
    outcome.warnings.insert(outcome.warnings.end(), report.tile->warnings.begin(),
                            report.tile->warnings.end());
  if (folder) tell_of_files(files.html, {"REPORT.md", "report.json", "headlines.json"}, outcome);
  outcome.data.set("report_md", render::text_or_null(files.markdown.string()))
      .set("report_html", render::text_or_null(files.html.string()))
      .set("report_json", render::text_or_null(files.json.string()))
      .set("headlines_json", render::text_or_null(files.headlines.string()));
  return outcome;
}

}  // namespace

Command report_command() {
  return {
      .name = "report",
      .summary = "Say why a kernel is slow, and what to change; or report on a tuning run",
      .options = with_launch_options(with_input_options(with_tuning_views(
          {{"--lang", "NAME",
            "Word advice for flydsl, triton, hip, cuda or any (from the sources)"},
           {"--measured-us", "US", "Your own timing of the operation, to set against the kernel's"},
           {"--shape", "M,N,K", "The GEMM that the kernel computes, to rank tile sizes for"},
           {"--dtype", "TYPE", "Its input type (that of its matrix instructions, or bf16)"},
           {"--full", "", "Print all of the report, not only its first screen"}}))),
      .run = run,
      .examples = {
          {"report before", "The bound, and what to change, from a bundle or a rocprofv3 folder"},
          {"report before --kernel row_sum --out report",
           "Choose a kernel, and keep the report as files"},
          {"report kernel.hip --arch gfx950 --block 256", "From source alone, with no GPU"}}};
}

}  // namespace kerf::cli
