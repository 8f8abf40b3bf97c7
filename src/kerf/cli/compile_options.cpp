#include "kerf/cli/compile_options.h"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "kerf/base/text.h"

namespace kerf::cli {
namespace {

// `most` bounds the product of the sides, which also keeps it from overflowing.
std::optional<Sides> sides_of(const Arguments& arguments, const std::string& option, int64_t most,
                              const std::string& noun) {
  const std::optional<std::string> given = arguments.text(option);
  if (!given) return std::nullopt;
  std::string text = *given;
  if (!text.starts_with("0x")) std::ranges::replace(text, 'x', ',');
  const std::vector<std::string_view> parts = split(text, ",");
  constexpr int64_t kLongestSide = UINT32_MAX;
  Sides sides = {1, 1, 1};
  for (size_t axis = 0; axis < parts.size(); ++axis) {
    const int64_t side = parse_integer(trim(parts[axis])).value_or(0);
    if (axis >= sides.size() || side < 1 || side > kLongestSide || side > most / volume(sides)) {
      throw Error(ErrorCode::kUsage,
                  fmt::format("{} {}: expected 1 to {} {} in all, along up to three axes", option,
                              *given, most, noun),
                  side > kLongestSide ? "No side can be over 4294967295."
                                      : "Write it as 256, or as 16,16.");
    }
    sides.at(axis) = side;
  }
  return sides;
}

std::map<std::string, std::string> kernel_arguments(const Arguments& arguments) {
  std::map<std::string, std::string> values;
  for (const std::string_view given : arguments.all("--arg")) {
    const size_t equals = given.find('=');
    const std::string_view name = trim(given.substr(0, equals));
    const std::string_view value =
        equals == std::string_view::npos ? "" : trim(given.substr(equals + 1));
    if (name.empty() || value.empty()) {
      throw Error(ErrorCode::kUsage, fmt::format("--arg {}: expected NAME=VALUE", given),
                  "Write it as n=1024, with one --arg for each argument.");
    }
    if (values.try_emplace(std::string(name), value).first->second != value) {
      throw Error(ErrorCode::kUsage, fmt::format("--arg {} is given two values", name),
                  "Give one, and run the command again for the other.");
    }
  }
  return values;
}

std::optional<int64_t> dynamic_local_bytes(const Arguments& arguments) {
  return arguments.integer("--dynamic-lds", 0, int64_t{1} << 30);
}

std::vector<Option> with_more(std::vector<Option> options, const std::vector<Option>& more) {
  for (const Option& option : more) {
    if (std::ranges::find(options, option.name, &Option::name) == options.end())
      options.push_back(option);
  }
  return options;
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
  return with_more(std::move(options), shared);
}

std::vector<Option> with_launch_options(std::vector<Option> options) {
  return with_more(
      with_compile_options(std::move(options)),
      {{"--grid", "BLOCKS", "The grid in workgroups, as 1024 or 32,32 (any grid)"},
       {"--arg", "NAME=VALUE", "The value of a scalar argument of the kernel (any value)", true}});
}

LaunchShape launch_shape(const Arguments& arguments) {
  const std::optional<Sides> block = sides_of(arguments, "--block", INT32_MAX, "threads");
  if (!block) {
    const bool has_rest = arguments.has("--grid") || arguments.has("--arg");
    throw Error(ErrorCode::kUsage,
                has_rest ? "--block is needed with --grid or --arg" : "--block is needed",
                "Write it as 256, or as 16,16.");
  }
  return {.block = *block,
          .grid = sides_of(arguments, "--grid", INT64_MAX, "workgroups"),
          .arguments = kernel_arguments(arguments),
          .dynamic_local_bytes = dynamic_local_bytes(arguments).value_or(0)};
}

workflow::CompileOptions source_options(const Arguments& arguments) {
  const std::vector<std::string> folders = arguments.all("-I");
  return {.arch = arguments.text("--arch"),
          .defines = arguments.all("-D"),
          .include_folders = {folders.begin(), folders.end()},
          .kernel = arguments.text("--kernel"),
          .dynamic_local_bytes = dynamic_local_bytes(arguments)};
}

workflow::CompileOptions compile_options(const Arguments& arguments) {
  constexpr int64_t kLargestBlock = 1024;
  workflow::CompileOptions options = source_options(arguments);
  if (sides_of(arguments, "--block", kLargestBlock, "threads") || arguments.has("--grid") ||
      arguments.has("--arg")) {
    options.launch = launch_shape(arguments);
    options.block_size = volume(options.launch->block);
  }
  return options;
}

}  // namespace kerf::cli
