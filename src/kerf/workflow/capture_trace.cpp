#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/error.h"
#include "kerf/base/text.h"
#include "kerf/read/discover.h"
#include "kerf/toolchain/rocprofv3.h"
#include "kerf/workflow/capture_steps.h"
#include "kerf/workflow/load.h"
#include "kerf/workflow/recapture.h"

namespace kerf::workflow {
namespace {

[[noreturn]] void refuse_trace(const Pass& pass, const Profiler& profiler) {
  const std::string without = " --no-trace collects counters alone.";
  if (!toolchain::has_thread_trace(profiler)) {
    throw Error(ErrorCode::kRocprofMissing, pass.failure,
                toolchain::kHowToGetThreadTrace + without);
  }
  if (!profiler.decoder && contains(pass.failure, "decoder")) {
    throw Error(ErrorCode::kDecoderMissing, pass.failure, toolchain::kHowToGetDecoder + without);
  }
  throw Error(ErrorCode::kCaptureFailed, pass.failure,
              "The program ran when it was only timed, so run kerf doctor." + without);
}

Error empty_trace(const std::string& cause, const Recapture& better) {
  return {ErrorCode::kEmptyTrace, "the trace is empty: " + cause,
          fmt::format("{} Run: {}", join(better.changes, " "), better.command)};
}

// The profiler traces that iteration of every kernel with the name, and a report would not know
// which was meant.
void keep_aimed_trace(const CaptureJob& job, CaptureRecord& record) {
  const Path folder = job.bundle.traces(job.options.tag);
  std::vector<read::TraceLocation> traces;
  if (is_folder(folder)) traces = read::discover({folder}).traces;
  if (traces.empty()) {
    throw empty_trace("the program did not reach that launch again, or decoding failed",
                      recapture_unreached(job.options, record));
  }
  std::ranges::stable_sort(traces, {}, &read::TraceLocation::dispatch);
  const CaptureAim& aim = record.aim;
  auto kept = std::ranges::find(traces, aim.dispatch, &read::TraceLocation::dispatch);
  if (kept == traces.end()) {
    // Other kernels ran more or less often this time, but the order most likely held.
    const int64_t place =
        std::ranges::find(aim.selected_dispatches, aim.dispatch) - aim.selected_dispatches.begin();
    kept = traces.begin() + std::min<int64_t>(place, std::ssize(traces) - 1);
    record.warnings.emplace_back(
        "The program launched different kernels when timed and when traced, as an autotuner does, "
        "so the trace may be of another shape. Fix the configuration before capturing.");
  }
  for (const read::TraceLocation& other : traces) {
    if (&other == &*kept) continue;
    job.bundle.set_aside(other.path());
    const std::string stats = "stats_" + other.path().filename().string() + ".csv";
    for (const Path& file : files_ending_with(other.path().parent_path(), stats))
      job.bundle.set_aside(file);
  }
}

Examined examine_trace(const CaptureJob& job, const CaptureRecord& record) {
  try {
    return examine(input_of(record, job.options));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kEmptyTrace) throw;
    throw empty_trace(fmt::format("no wave ran on CU {}, or decoding failed", job.options.cu),
                      recapture_empty(job.options, record));
  }
}

}  // namespace

void trace_launch(const CaptureJob& job, CaptureRecord& record) {
  const toolchain::KernelFilter filter{toolchain::exact_name_regex(record.aim.chosen.kernel),
                                       {record.aim.iteration}};
  const Pass pass = job.passes.run(job.passes.trace(filter, record.gpu));
  record.passes.push_back(pass.record);
  if (!pass.record.succeeded) refuse_trace(pass, record.profiler);
  keep_aimed_trace(job, record);

  if (job.options.show_progress) job.options.show_progress("Checking the trace");
  const Examined examined = examine_trace(job, record);
  const Kernel& kernel = examined.kernel;
  const std::vector<CodeRow>& rows = kernel.code.value().rows;
  record.trace = CapturedTrace{
      .label = examined.origin.trace.value(),
      .pass = pass.record,
      .instructions = std::ssize(rows),
      .mapped_instructions = std::ranges::count_if(
          rows, [](const CodeRow& row) { return source_place(row.source).has_value(); }),
      .shader_mhz = kernel.trace ? kernel.trace->clocks.shader_mhz : Fact<double>()};
  record.checks = examined.checks;
  record.recapture = recapture_after_checks(job.options, record, kernel);
}

}  // namespace kerf::workflow
