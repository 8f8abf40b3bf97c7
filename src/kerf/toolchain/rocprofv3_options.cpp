#include "kerf/toolchain/rocprofv3_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utility>

#include "kerf/base/text.h"

namespace kerf::toolchain {
namespace {

// Without the process id, each process of a program would write over the others' files.
Words with_output(Words words, const Path& folder, const std::string& name) {
  words.insert(words.end(),
               {"--output-format", "csv", "-d", folder.string(), "-o", name + "_%pid%"});
  return words;
}

Words with_filter(Words words, const KernelFilter& filter) {
  words.insert(words.end(), {"--kernel-include-regex", filter.regex, "--kernel-iteration-range",
                             filter.range()});
  return words;
}

std::string hexadecimal(int64_t value) { return fmt::format("{:#x}", value); }

}  // namespace

std::string KernelFilter::range() const {
  if (iterations.size() == 1) return std::to_string(iterations.front());
  return fmt::format("[{}]", fmt::join(iterations, ","));
}

std::string exact_name_regex(std::string_view name) {
  std::string regex = "^";
  for (const char letter : name) {
    if (contains(R"(\^$.|?*+()[]{})", {&letter, 1})) regex += '\\';
    regex += letter;
  }
  // Some releases keep the kernel descriptor's suffix: "name.kd", "name [clone .kd]".
  return regex + R"((\.kd| .*\.kd.)?$)";
}

Words discovery_options(const Path& folder) {
  return with_output({"--kernel-trace", "--stats"}, folder, "discover");
}

Words trace_options(const Profiler& profiler, const KernelFilter& filter, const TraceScope& scope,
                    const Path& folder) {
  // A mask of SIMDs on gfx9, and the number of one SIMD after it.
  const char* simds = scope.is_gfx9 ? "0xf" : "0x0";
  Words words = {"--att",
                 "--att-target-cu",
                 std::to_string(scope.cu),
                 "--att-shader-engine-mask",
                 hexadecimal(scope.engine_mask),
                 "--att-simd-select",
                 simds,
                 "--att-buffer-size",
                 hexadecimal(scope.buffer_bytes)};
  if (profiler.decoder) {
    words.insert(words.end(), {"--att-library-path", profiler.decoder->parent_path().string()});
  }
  return with_output(with_filter(std::move(words), filter), folder, "trace");
}

Words counter_options(const KernelFilter& filter, const target::CounterPass& counters,
                      const Path& folder) {
  Words words = {"--pmc"};
  words.insert(words.end(), counters.begin(), counters.end());
  return with_output(with_filter(std::move(words), filter), folder, "pmc");
}

}  // namespace kerf::toolchain
