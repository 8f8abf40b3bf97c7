#include "kerf/workflow/doctor.h"

#include <fmt/format.h>
#include <set>
#include <utility>

#include "kerf/base/error.h"
#include "kerf/base/text.h"
#include "kerf/target/counter_passes.h"
#include "kerf/toolchain/amd_driver.h"
#include "kerf/toolchain/compilers.h"
#include "kerf/toolchain/ncu.h"
#include "kerf/toolchain/rocprofv3.h"
#include "kerf/workflow/capture_ncu.h"

namespace kerf::workflow {
namespace {

Requirement met(std::string id, std::string finding) {
  return {std::move(id), true, std::move(finding)};
}

Requirement blocker(std::string id, std::string finding, std::string remedy) {
  return {std::move(id), false, std::move(finding), std::move(remedy)};
}

Requirement shortfall(std::string id, std::string finding, std::string remedy) {
  return {std::move(id), false, std::move(finding), std::move(remedy), false};
}

Requirement find_profiler(const std::optional<std::string>& named, Readiness& readiness) {
  try {
    readiness.profiler = toolchain::with_versions(toolchain::find_rocprofv3(named));
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kInterrupted) throw;
    return blocker("rocprofv3", error.what(), error.help());
  }
  const Profiler& found = *readiness.profiler;
  return met("rocprofv3", found.path.string() +
                              (found.version.empty() ? "" : ", version " + found.version) +
                              (found.rocm_version.empty() ? "" : ", ROCm " + found.rocm_version));
}

Requirement check_thread_trace(const Profiler& profiler) {
  if (toolchain::has_thread_trace(profiler)) return met("thread_trace", "rocprofv3 has --att");
  return blocker("thread_trace", "this rocprofv3 has no --att", toolchain::kHowToGetThreadTrace);
}

Requirement check_decoder(const Profiler& profiler) {
  if (profiler.decoder) return met("trace_decoder", profiler.decoder->string());
  return blocker("trace_decoder", "librocprof-trace-decoder.so was not found",
                 toolchain::kHowToGetDecoder);
}

Requirement check_gpus(const std::vector<InstalledGpu>& gpus, int64_t index) {
  if (gpus.empty()) return blocker("gpu", "the driver lists no AMD GPU", toolchain::kHowToGetGpu);
  std::vector<std::string> names;
  names.reserve(gpus.size());
  for (const InstalledGpu& gpu : gpus) {
    names.push_back(fmt::format("{}: {}{}", names.size(), gpu.arch,
                                gpu.cus ? " with " + count_of(*gpu.cus, "CU") : ""));
  }
  if (index < std::ssize(gpus)) return met("gpu", join(names, ", "));
  return blocker("gpu", fmt::format("there is no GPU {}, only {}", index, join(names, ", ")),
                 "Give --gpu one of the listed numbers.");
}

Requirement check_access() {
  if (toolchain::can_open_driver()) return met("gpu_access", "/dev/kfd is open to you");
  return blocker("gpu_access", "you cannot open /dev/kfd",
                 "Join the render and video groups, and log in again. A container needs --device "
                 "/dev/kfd --device /dev/dri.");
}

Requirement check_counters(const Profiler& profiler, const InstalledGpu& gpu) {
  const target::Arch* arch = target::find_arch(gpu.arch);
  if (arch == nullptr) {
    return shortfall("counters", "kerf knows no counters for " + gpu.arch,
                     "Capture with --no-counters.");
  }
  const std::set<std::string> listed = toolchain::list_counters(profiler, arch->name);
  const std::vector<target::CounterPass> passes = target::counter_passes(*arch);
  std::vector<std::string> unlisted;
  for (const target::CounterPass& pass : passes) {
    for (const std::string& counter : pass) {
      if (!listed.contains(counter)) unlisted.push_back(counter);
    }
  }
  if (unlisted.empty()) return met("counters", fmt::format("all listed; {} passes", passes.size()));
  return shortfall("counters",
                   "rocprofv3 does not list " + (listed.empty() ? "any" : join(unlisted, ", ")),
                   "A later ROCm may have them. Until then, what depends on them is unknown.");
}

Requirement check_clocks(const InstalledGpu& gpu) {
  const GpuClocks clocks = toolchain::read_clocks(gpu);
  if (!clocks.shader_mhz) {
    return shortfall("clocks", "cannot read " + (gpu.device / "pp_dpm_sclk").string(),
                     "Captures record no clocks until /sys/class/drm can be read.");
  }
  const std::string& level = clocks.performance_level;
  return met("clocks", fmt::format("{} MHz now{}", *clocks.shader_mhz,
                                   level.empty() ? "" : ", at performance level " + level));
}

Requirement check_ncu(const std::optional<std::string>& named) {
  try {
    const Profiler ncu = toolchain::find_ncu(named);
    const std::string version = toolchain::ncu_version(ncu);
    if (!version.empty()) return met("ncu", ncu.path.string() + ", version " + version);
    return blocker("ncu", ncu.path.string() + " does not give its version",
                   "Install Nsight Compute again.");
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kInterrupted) throw;
    return blocker("ncu", error.what(), error.help());
  }
}

Readiness nvidia_doctor(const std::optional<std::string>& ncu, int64_t gpu_index) {
  const toolchain::NvidiaDriver driver = toolchain::nvidia_driver();
  Readiness result{
      .gpu_index = gpu_index, .driver_version = driver.version, .requirements = {check_ncu(ncu)}};
  std::vector<Requirement>& found = result.requirements;
  if (!driver.is_loaded) {
    found.push_back(blocker("gpu", "there is no /dev/nvidiactl", toolchain::kHowToGetNvidiaGpu));
    return result;
  }
  found.push_back(met("gpu", "NVIDIA's driver is loaded"));
  found.push_back(
      driver.refuses_counters
          ? blocker("counters", "the driver lets only administrators read counters",
                    toolchain::kHowToGetCounterPermission)
          : met("counters", "the driver's settings do not refuse them; a container still may"));
  return result;
}

Readiness amd_doctor(const std::optional<std::string>& rocprofv3, int64_t gpu_index) {
  Readiness result{.gpus = toolchain::installed_gpus(),
                   .gpu_index = gpu_index,
                   .driver_version = toolchain::driver_version()};
  std::vector<Requirement>& found = result.requirements;
  found.push_back(find_profiler(rocprofv3, result));
  if (result.profiler) {
    found.push_back(check_thread_trace(*result.profiler));
    found.push_back(check_decoder(*result.profiler));
  }
  found.push_back(check_gpus(result.gpus, gpu_index));
  if (!found.back().met) return result;
  const InstalledGpu& gpu = result.gpus.at(gpu_index);
  found.push_back(check_access());
  if (result.profiler) found.push_back(check_counters(*result.profiler, gpu));
  found.push_back(check_clocks(gpu));
  return result;
}

Requirement check_compiler(const char* id, Path (*find)()) {
  try {
    return met(id, find().string());
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kInterrupted) throw;
    return shortfall(id, error.what(), error.help());
  }
}

}  // namespace

Readiness doctor(const std::optional<std::string>& rocprofv3, const std::optional<std::string>& ncu,
                 int64_t gpu_index) {
  Readiness result = uses_ncu({.rocprofv3 = rocprofv3, .ncu = ncu})
                         ? nvidia_doctor(ncu, gpu_index)
                         : amd_doctor(rocprofv3, gpu_index);
  result.compilers = {check_compiler("clang", toolchain::find_clang),
                      check_compiler("lld", toolchain::find_lld),
                      check_compiler("nvcc", toolchain::find_nvcc)};
  return result;
}

}  // namespace kerf::workflow
