#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "kerf/evidence/machine.h"

// Finds rocprofv3, and asks it what it can do.
namespace kerf::toolchain {

inline constexpr const char* kHowToGetDecoder =
    "Install rocprof-trace-decoder into ROCm's lib folder, or name its folder in "
    "ROCPROF_ATT_LIBRARY_PATH.";
inline constexpr const char* kHowToGetThreadTrace = "Thread traces need ROCm 7 or later.";

/// By `named`, KERF_ROCPROFV3, kerf's prefix, PATH, then ROCm's folder. It runs nothing, and so
/// leaves the versions empty. Throws `kRocprofMissing`.
Profiler find_rocprofv3(const std::optional<std::string>& named);

/// Throws `kRocprofMissing` if it does not run.
Profiler with_versions(Profiler profiler);

bool has_thread_trace(const Profiler& profiler);

/// The counters that it lists for GPUs of this architecture. Empty if it will not say.
std::set<std::string> list_counters(const Profiler& profiler, std::string_view arch);

}  // namespace kerf::toolchain
