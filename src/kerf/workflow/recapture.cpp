#include "kerf/workflow/recapture.h"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <utility>

#include "kerf/base/subprocess.h"
#include "kerf/workflow/capture_bundle.h"
#include "kerf/workflow/capture_passes.h"

namespace kerf::workflow {
namespace {

// rocprofv3's mask has 32 bits.
constexpr int64_t kMostEngines = 32;

std::string command_line(const CaptureOptions& options) {
  const CaptureOptions usual;
  std::vector<std::string> words = {"kerf", "capture", "--out", options.bundle.string()};
  const auto add = [&](const char* flag, const std::string& value) {
    words.insert(words.end(), {flag, value});
  };
  if (options.tag != usual.tag) add("--tag", options.tag);
  if (options.rocprofv3) add("--rocprofv3", *options.rocprofv3);
  if (options.arch) add("--arch", *options.arch);
  if (options.gpu) add("--gpu", std::to_string(*options.gpu));
  if (options.kernel) add("--kernel", *options.kernel);
  if (options.launch) add("--launch", std::to_string(*options.launch));
  if (options.cu != usual.cu) add("--cu", std::to_string(options.cu));
  if (options.engine_mask) add("--engine-mask", fmt::format("{:#x}", *options.engine_mask));
  if (options.buffer_bytes != usual.buffer_bytes)
    add("--buffer-size", fmt::format("{}M", options.buffer_bytes / CaptureOptions::kMiB));
  if (options.timeout_seconds != usual.timeout_seconds)
    add("--timeout", fmt::format("{}", options.timeout_seconds));
  if (!options.counters) words.emplace_back("--no-counters");
  words.emplace_back("--");
  words.insert(words.end(), options.program.begin(), options.program.end());
  return shell_line({.words = words});
}

// occupancy.json covers every CU of a traced engine, so it shows where the work went.
std::optional<int64_t> much_busier_cu(const Kernel& kernel, int64_t traced_cu) {
  if (!kernel.trace || !kernel.trace->residency) return std::nullopt;
  std::map<int64_t, int64_t> wave_cycles;
  for (const EngineResidency& engine : *kernel.trace->residency) {
    std::map<int64_t, std::pair<int64_t, int64_t>> waves_and_since;
    for (const ResidencyEvent& event : engine.events) {
      auto& [waves, since] = waves_and_since[event.cu];
      wave_cycles[event.cu] += waves * (event.time - since);
      waves += event.starts ? 1 : -1;
      since = event.time;
    }
  }
  int64_t best = traced_cu;
  for (int64_t cu = 0; cu <= CaptureOptions::kLastCu; ++cu) {
    if (wave_cycles[cu] > wave_cycles[best]) best = cu;
  }
  return wave_cycles[best] > 2 * wave_cycles[traced_cu] ? std::optional(best) : std::nullopt;
}

class Retry {
 public:
  Retry(CaptureOptions options, const CaptureRecord& record)
      : options_(std::move(options)), gpu_(record.gpu) {
    options_.bundle = next_free_name(record.bundle);
  }

  void trace_launch(int64_t launch, std::string why) {
    options_.launch = launch;
    changes_.push_back(std::move(why));
  }

  void trace_working_waves(std::optional<int64_t> busier_cu) {
    if (busier_cu) {
      options_.cu = *busier_cu;
      changes_.push_back(fmt::format("Trace CU {}, which was the busiest.", *busier_cu));
      return;
    }
    options_.engine_mask = first_engines(gpu_, kMostEngines);
    changes_.emplace_back(
        "Trace every shader engine, and use a shape that gives each workgroup work.");
  }

  void trace_elsewhere() {
    // Small grids fill the lowest CUs, and a chip can lack any one of them.
    options_.cu = options_.cu == 0 ? 2 : options_.cu - 1;
    options_.engine_mask = first_engines(gpu_, kMostEngines);
    changes_.emplace_back(
        "Trace another CU, on every shader engine. If that fails too, use a shape that gives "
        "every CU work.");
  }

  void make_room() {
    if (options_.buffer_bytes < CaptureOptions::kMostBufferBytes) {
      options_.buffer_bytes = std::min(4 * options_.buffer_bytes, CaptureOptions::kMostBufferBytes);
      changes_.emplace_back("Use a larger trace buffer.");
      return;
    }
    options_.engine_mask = 1;
    changes_.emplace_back("Give one shader engine the whole buffer, or use a smaller shape.");
  }

  void rebuild() {
    changes_.emplace_back(
        "First rebuild a HIP kernel with -O3 -gline-tables-only. For FlyDSL and Triton, check that "
        "the program keeps the cache folder and debug variables that kerf sets.");
  }

  Recapture finish() const { return {changes_, command_line(options_)}; }

 private:
  CaptureOptions options_;
  Agent gpu_;
  std::vector<std::string> changes_;
};

}  // namespace

Recapture recapture_unreached(const CaptureOptions& options, const CaptureRecord& record) {
  Retry retry(options, record);
  if (record.aim.launch > 1) {
    retry.trace_launch(record.aim.launch / 2, "Trace an earlier launch.");
  } else {
    retry.trace_elsewhere();
  }
  return retry.finish();
}

Recapture recapture_empty(const CaptureOptions& options, const CaptureRecord& record) {
  Retry retry(options, record);
  retry.trace_elsewhere();
  return retry.finish();
}

std::optional<Recapture> recapture_after_checks(const CaptureOptions& options,
                                                const CaptureRecord& record, const Kernel& kernel) {
  const auto failed = [&](std::string_view id) {
    return std::ranges::find(record.checks, id, &Check::id) != record.checks.end();
  };
  Retry retry(options, record);
  if (failed("no_source_map") || failed("debug_build")) retry.rebuild();
  if (failed("early_exit")) retry.trace_working_waves(much_busier_cu(kernel, options.cu));
  if (failed("truncated_waves") || failed("missing_waves") || failed("no_waves")) retry.make_room();
  Recapture better = retry.finish();
  if (better.changes.empty()) return std::nullopt;
  return better;
}

}  // namespace kerf::workflow
