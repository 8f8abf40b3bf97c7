#include <algorithm>
#include <map>
#include <utility>

#include "kerf/analyze/capture_aim.h"
#include "kerf/base/error.h"
#include "kerf/read/agent_info.h"
#include "kerf/read/kernel_trace.h"
#include "kerf/toolchain/amd_driver.h"
#include "kerf/workflow/capture_steps.h"

namespace kerf::workflow {
namespace {

// An idle GPU's clocks say nothing, so they are read while the program runs. Which GPU it used is
// known only afterwards.
class ClockWatch {
 public:
  void operator()(double seconds) {
    constexpr double kSecondsBetweenReadings = 0.25;
    if (seconds < next_reading_) return;
    next_reading_ = seconds + kSecondsBetweenReadings;
    for (const InstalledGpu& gpu : gpus_) {
      const GpuClocks now = toolchain::read_clocks(gpu);
      GpuClocks& highest = highest_[gpu.node];
      highest = {std::max(highest.shader_mhz, now.shader_mhz),
                 std::max(highest.memory_mhz, now.memory_mhz), now.performance_level};
    }
  }

  GpuClocks highest_on(std::optional<int64_t> node) const {
    return node && highest_.contains(*node) ? highest_.at(*node) : GpuClocks();
  }

 private:
  std::vector<InstalledGpu> gpus_ = toolchain::installed_gpus();
  std::map<int64_t, GpuClocks> highest_;
  double next_reading_ = 0;
};

std::vector<LaunchTable> read_launches(const Bundle& bundle) {
  std::vector<LaunchTable> tables;
  for (const Path& file : files_ending_with(bundle.root(), "kernel_trace.csv")) {
    // A process that launched nothing can leave an empty file.
    if (read_head(file, 1).empty()) continue;
    LaunchTable table = read::read_kernel_trace(file);
    if (!table.groups.empty()) tables.push_back(std::move(table));
  }
  return tables;
}

[[noreturn]] void refuse_discovery(const CaptureJob& job, const Pass& pass) {
  const std::string what = pass.failure.empty() ? "the program launched no kernel" : pass.failure;
  const bool profiler_wrote = !files_ending_with(job.bundle.root(), ".csv").empty();
  const int64_t gpus = std::ssize(toolchain::installed_gpus());
  if (gpus == 0 && !profiler_wrote) {
    throw Error(ErrorCode::kNoGpu, "the driver lists no AMD GPU, and " + what,
                toolchain::kHowToGetGpu);
  }
  if (gpus > 0 && job.options.gpu >= gpus) {
    throw Error(ErrorCode::kNoGpu, "--gpu is past the last GPU, and " + what,
                "GPUs are counted from 0; kerf doctor lists them.");
  }
  if (!pass.failure.empty()) {
    throw Error(ErrorCode::kCaptureFailed, what,
                "Check that the program succeeds without the profiler, and run kerf doctor.");
  }
  throw Error(
      ErrorCode::kKernelNotFound, what,
      "Check that it runs on an AMD GPU and exits normally, as the profiler writes at exit.");
}

Agent gpu_of(const CaptureJob& job, std::optional<int64_t> node) {
  std::optional<Agent> gpu;
  for (const Path& file : files_ending_with(job.bundle.root(), "agent_info.csv")) {
    for (Agent& agent : read::read_agent_info(file)) {
      if (!gpu || agent.node == node) gpu = std::move(agent);
    }
  }
  if (!gpu) gpu = Agent{.node = node};
  if (job.options.arch) gpu->arch = *describe_named_gpu(*job.options.arch, gpu).arch_name;
  return *gpu;
}

}  // namespace

void discover_kernel(const CaptureJob& job, CaptureRecord& record) {
  ClockWatch clocks;
  const Pass pass = job.passes.run(job.passes.discovery(), std::ref(clocks));
  record.passes.push_back(pass.record);
  if (!pass.record.succeeded) refuse_discovery(job, pass);
  const std::vector<LaunchTable> tables = read_launches(job.bundle);
  if (tables.empty()) refuse_discovery(job, pass);

  const auto aim = [&](const std::vector<LaunchTable>& among) {
    return analyze::aim_capture(among, job.options.kernel, job.options.launch);
  };
  const Path kept = job.bundle.keep_process_of(aim(tables).kernel_trace);
  // Read again so that citations name the file as it is now called.
  record.aim = aim({read::read_kernel_trace(kept)});
  record.warnings = record.aim.warnings;
  if (tables.size() > 1) {
    record.warnings.emplace_back(
        "Several processes launched kernels. The timings are those of the one with the costliest "
        "match, but the other passes cannot tell processes apart.");
  }
  record.gpu = gpu_of(job, record.aim.agent_node);
  record.highest_clocks = clocks.highest_on(record.aim.agent_node);
}

}  // namespace kerf::workflow
