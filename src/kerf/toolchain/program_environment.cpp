#include "kerf/toolchain/program_environment.h"

#include <fmt/format.h>
#include <vector>

#include "kerf/base/error.h"
#include "kerf/base/text.h"
#include "kerf/toolchain/find_tool.h"

namespace kerf::toolchain {
namespace {

// A job scheduler hands out GPUs through these, so the choice has to stay within them.
std::string visible_device(int64_t gpu) {
  for (const char* variable : {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}) {
    const std::optional<std::string> list = environment_variable(variable);
    if (!list) continue;
    const std::vector<std::string_view> devices = split(*list, ",");
    if (gpu < std::ssize(devices)) return std::string(trim(devices[gpu]));
    throw Error(ErrorCode::kNoGpu,
                fmt::format("--gpu {}: {}={} leaves {}", gpu, variable, *list,
                            count_of(std::ssize(devices), "GPU")),
                "--gpu counts the visible GPUs, from 0.");
  }
  return std::to_string(gpu);
}

}  // namespace

std::map<std::string, std::string> program_environment(const Path& compile_cache,
                                                       std::optional<int64_t> gpu) {
  // A kernel from the usual cache may have been compiled without line tables.
  std::map<std::string, std::string> variables = {
      {"FLYDSL_DEBUG_ENABLE_DEBUG_INFO", "1"},
      {"FLYDSL_RUNTIME_CACHE_DIR", (compile_cache / "flydsl").string()},
      {"TRITON_DISABLE_LINE_INFO", "0"},
      {"TRITON_CACHE_DIR", (compile_cache / "triton").string()}};
  if (gpu) {
    const std::string device = visible_device(*gpu);
    variables["HIP_VISIBLE_DEVICES"] = device;
    // Some frameworks refuse to start when the two disagree.
    if (environment_variable("CUDA_VISIBLE_DEVICES")) variables["CUDA_VISIBLE_DEVICES"] = device;
  }
  return variables;
}

}  // namespace kerf::toolchain
