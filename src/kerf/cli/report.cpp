#include "kerf/workflow/report.h"

#include "kerf/cli/input_options.h"
#include "kerf/render/report_json.h"
#include "kerf/render/report_page.h"

namespace kerf::cli {
namespace {

Outcome run(const Arguments& arguments) {
  const Report report =
      workflow::report(input_from(arguments), {.language = arguments.text("--lang")});
  Outcome outcome = outcome_with_checks(arguments, report.checks, render::report_json(report),
                                        render::report_page(report, arguments.has("--full")));
  workflow::ReportFiles files;
  if (const std::optional<Path> folder = output_folder(arguments)) {
    files = workflow::write_report(report, *folder);
    outcome.page.paragraph("Wrote " + files.markdown.string() +
                           ", report.json and headlines.json.");
  }
  outcome.data.set("report_md", render::text_or_null(files.markdown.string()))
      .set("report_json", render::text_or_null(files.json.string()))
      .set("headlines_json", render::text_or_null(files.headlines.string()));
  return outcome;
}

}  // namespace

Command report_command() {
  return {"report", "Say why a kernel is slow, and what to change",
          with_input_options(
              {{"--lang", "NAME", "Word advice for flydsl, triton, hip or any (from the sources)"},
               {"--full", "", "Print all of the report, not only its first screen"}}),
          run};
}

}  // namespace kerf::cli
