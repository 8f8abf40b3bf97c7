#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/evidence/machine.h"
#include "kerf/target/counter_passes.h"

// rocprofv3's options for each kind of pass.
namespace kerf::toolchain {

using Words = std::vector<std::string>;

/// rocprofv3 counts iterations from 1, apart for each kernel id whose name matches.
struct KernelFilter {
  std::string regex;
  std::vector<int64_t> iterations;

  /// "6" or "[6,7,8]"
  std::string range() const;
};

/// Matches this name and no other, as a POSIX or an ECMAScript expression.
std::string exact_name_regex(std::string_view name);

struct TraceScope {
  int64_t cu;
  int64_t engine_mask;
  int64_t buffer_bytes;
  bool is_gfx9;
};

/// Each writes CSV files into `folder`, under names that hold the process id.
Words discovery_options(const Path& folder);
Words trace_options(const Profiler& profiler, const KernelFilter& filter, const TraceScope& scope,
                    const Path& folder);
Words counter_options(const KernelFilter& filter, const target::CounterPass& counters,
                      const Path& folder);

}  // namespace kerf::toolchain
