#include "kerf/workflow/inspect.h"

#include <memory>

#include "kerf/cli/compile_options.h"
#include "kerf/cli/written_files.h"
#include "kerf/render/inspection.h"
#include "kerf/render/json_file.h"
#include "kerf/workflow/out_folder.h"

namespace kerf::cli {
namespace {

Outcome run(const Arguments& arguments) {
  const std::vector<std::string> paths = arguments.all("PATH");
  const std::optional<std::string> folder = arguments.text("--out");
  const auto inspection = std::make_shared<const Inspection>(
      workflow::inspect({paths.begin(), paths.end()}, compile_options(arguments)));
  Outcome outcome{render::inspection_json(inspection),
                  render::inspection_page(*inspection, arguments.has("--full")),
                  inspection->warnings};
  for (const Skipped& skipped : inspection->skipped) outcome.warnings.push_back(skipped.reason);
  if (folder) {
    const Path out = normal_path(*folder);
    for (const char* name : {"inspect.json", "inspect.md"})
      workflow::check_replaceable(out, name, "inspect.json");
    render::write_json_file(out / "inspect.json", outcome.data);
    constexpr size_t kMostKernelsToRead = 1000;
    const bool full = arguments.has("--full") || inspection->kernels.size() <= kMostKernelsToRead;
    write_file(out / "inspect.md", render::to_markdown(render::inspection_page(*inspection, full)));
    tell_of_files(render::html::write_document(out, render::html::document_of(*inspection)),
                  {"inspect.md", "inspect.json"}, outcome);
  }
  return outcome;
}

}  // namespace

Command inspect_command() {
  std::vector<Option> options = with_launch_options(
      {{"PATH", "PATH", "Code objects, libraries, listings, cubins, source code or Loom reports",
        true}});
  options.push_back(
      {"--out", "DIR", "Also write inspect.json, inspect.md and report.html into this folder"});
  options.push_back({"--full", "", "Print every kernel in full, not only the first screen"});
  return {.name = "inspect",
          .summary = "Show what the compiler made of each kernel, with no GPU",
          .options = options,
          .run = run,
          .examples = {{"inspect kernel.hip --arch gfx950", "Registers, occupancy and spills"},
                       {"inspect kernel.hip --arch gfx950 --block 256",
                        "Also bank conflicts and coalescing, at this launch shape"},
                       {"inspect libkernels.so --kernel gemm --full",
                        "All about some kernels of a library"}}};
}

}  // namespace kerf::cli
