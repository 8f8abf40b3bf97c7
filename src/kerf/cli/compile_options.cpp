#include "kerf/cli/compile_options.h"

#include <algorithm>

#include "kerf/base/text.h"

namespace kerf::cli {
namespace {

std::optional<int64_t> block_size(const Arguments& arguments) {
  constexpr int64_t kLargest = 1024;
  const std::optional<std::string> given = arguments.text("--block");
  if (!given) return std::nullopt;
  std::string text = *given;
  if (!text.starts_with("0x")) std::ranges::replace(text, 'x', ',');
  const std::vector<std::string_view> sides = split(text, ",");
  int64_t size = 1;
  for (const std::string_view side : sides) {
    const int64_t threads = parse_integer(trim(side)).value_or(0);
    if (sides.size() > 3 || threads < 1 || threads > kLargest / size) {
      throw Error(ErrorCode::kUsage, "--block " + *given + ": expected 1 to 1024 threads in all",
                  "Write it as 256, or as 16,16.");
    }
    size *= threads;
  }
  return size;
}

}  // namespace

std::vector<Option> with_compile_options(std::vector<Option> options) {
  const std::vector<Option> shared = {
      {"--arch", "GPU", "The GPU to compile source for, or to keep from a library: gfx950, sm_90"},
      {"-D", "NAME[=VALUE]", "Define a macro, when compiling source", true},
      {"-I", "DIR", "Look for headers here, when compiling source", true},
      {"--kernel", "REGEX", "Keep only the kernels whose name matches"},
      {"--block", "THREADS", "The workgroup size, as 256 or 16,16 (the kernel's own, or 256)"},
      {"--dynamic-lds", "BYTES", "LDS or shared memory that the launch adds (0)"}};
  for (const Option& option : shared) {
    if (std::ranges::find(options, option.name, &Option::name) == options.end())
      options.push_back(option);
  }
  return options;
}

workflow::CompileOptions compile_options(const Arguments& arguments) {
  const std::vector<std::string> folders = arguments.all("-I");
  return {.arch = arguments.text("--arch"),
          .defines = arguments.all("-D"),
          .include_folders = {folders.begin(), folders.end()},
          .kernel = arguments.text("--kernel"),
          .block_size = block_size(arguments),
          .dynamic_local_bytes = arguments.integer("--dynamic-lds", 0, int64_t{1} << 30)};
}

}  // namespace kerf::cli
