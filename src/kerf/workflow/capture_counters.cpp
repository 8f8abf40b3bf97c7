#include <fmt/format.h>
#include <set>

#include "kerf/base/error.h"
#include "kerf/base/text.h"
#include "kerf/toolchain/rocprofv3.h"
#include "kerf/workflow/capture_steps.h"

namespace kerf::workflow {
namespace {

using target::CounterPass;

std::vector<CounterPass> available_passes(const CaptureRecord& record,
                                          std::vector<std::string>& problems) {
  const target::Arch* arch = target::find_arch(record.gpu.arch);
  if (arch == nullptr) {
    problems.push_back(fmt::format("kerf knows no counters for {}",
                                   record.gpu.arch.empty() ? "an unnamed GPU" : record.gpu.arch));
    return {};
  }
  std::vector<CounterPass> passes = target::counter_passes(*arch);
  const std::set<std::string> listed = toolchain::list_counters(record.profiler, arch->name);
  // CDNA's names are the same on every chip of an architecture, so they need no list.
  if (listed.empty() && arch->generation == target::Generation::kGfx9) return passes;
  std::vector<std::string> unlisted;
  for (CounterPass& pass : passes) {
    std::erase_if(pass, [&](const std::string& counter) {
      if (!listed.contains(counter)) unlisted.push_back(counter);
      return !listed.contains(counter);
    });
  }
  std::erase(passes, CounterPass());
  if (!unlisted.empty()) {
    problems.push_back(
        fmt::format("rocprofv3 does not list {} for {}", join(unlisted, ", "), arch->name));
  }
  return passes;
}

}  // namespace

void collect_counters(const CaptureJob& job, CaptureRecord& record) {
  const toolchain::KernelFilter filter{toolchain::exact_name_regex(record.aim.chosen.kernel),
                                       record.aim.counter_iterations};
  std::vector<std::string> problems;
  bool any_collected = false;
  size_t number = 0;
  for (const CounterPass& counters : available_passes(record, problems)) {
    Pass pass = job.passes.run(job.passes.counters(++number, filter, counters));
    const Path folder = job.bundle.counters(number);
    if (pass.record.succeeded && files_ending_with(folder, "counter_collection.csv").empty()) {
      pass.record.succeeded = false;
      pass.failure = fmt::format("the {} pass wrote no counters", pass.record.name);
    }
    if (!pass.record.succeeded) {
      problems.push_back(fmt::format("{} (see {})", pass.failure, pass.record.log.string()));
      // A run that failed part of the way may have counted other work.
      if (is_folder(folder)) job.bundle.set_aside(folder);
    }
    any_collected = any_collected || pass.record.succeeded;
    record.passes.push_back(pass.record);
  }
  if (!any_collected && !record.trace) {
    throw Error(ErrorCode::kCaptureFailed, "no counters were collected: " + join(problems, "; "),
                "Run kerf doctor, and check that no other profiler is using the GPU.");
  }
  for (const std::string& problem : problems)
    record.warnings.push_back("Counters are missing: " + problem + '.');
}

}  // namespace kerf::workflow
