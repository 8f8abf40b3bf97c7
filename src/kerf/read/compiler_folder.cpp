#include "kerf/read/compiler_folder.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <vector>

#include "kerf/base/json_input.h"
#include "kerf/base/text.h"
#include "kerf/read/amd_listing.h"
#include "kerf/read/gpu_binary.h"

namespace kerf::read {
namespace {

Path with_extension(Path file, const char* extension) { return file.replace_extension(extension); }

bool has_triton_metadata(const Path& file) {
  constexpr size_t kHeadBytes = size_t{64} << 10;
  const Path metadata = with_extension(file, ".json");
  return (file.extension() == ".hsaco" || file.extension() == ".amdgcn") && is_file(metadata) &&
         contains(read_head(metadata, kHeadBytes), "\"num_warps\"");
}

// Triton keeps a kernel in both forms. The code object is the one that runs.
bool is_kernel_file(const Path& file) {
  if (file.filename().string().ends_with("_final_isa.s")) return true;
  return has_triton_metadata(file) &&
         (file.extension() == ".hsaco" || !is_file(with_extension(file, ".hsaco")));
}

// A capture may keep dumps beside its profile, and is still a capture.
bool is_profile(std::string_view name) {
  return name.ends_with(".csv") || name.ends_with(".db") || name.ends_with(".att") ||
         name.ends_with("results.json") || name.starts_with("ui_output") || name == "code.json" ||
         name == "capture.json";
}

/// Those in `folder` and the folders directly in it; none if it holds a profile.
std::vector<Path> kernel_files(const Path& folder) {
  std::vector<Path> files;
  std::vector<Path> folders = {folder};
  for (size_t i = 0; i < folders.size(); ++i) {
    for (const FolderEntry& entry : list_folder(folders[i])) {
      const Path path = folders[i] / entry.name;
      if (is_profile(entry.name)) return {};
      if (entry.is_folder && i == 0) folders.push_back(path);
      if (!entry.is_folder && is_kernel_file(path)) files.push_back(path);
    }
  }
  return files;
}

Fact<int64_t> stated(const JsonInput& value) {
  constexpr int64_t kLargest = int64_t{1} << 30;
  if (value.is_null()) return Unknown{"Triton's metadata does not give it"};
  return {value.integer(0, kLargest), Kind::kStatic, {value.cite()}};
}

}  // namespace

bool is_triton_file(const Path& path, std::string_view head) {
  return !head.empty() && has_triton_metadata(path);
}

// Triton's LDS is all dynamic, so its code objects say that they use none.
Compiled read_triton_file(const Path& path, const std::optional<std::string>& arch) {
  Compiled compiled =
      path.extension() == ".hsaco" ? read_gpu_binary(path, arch) : read_amd_listing(path, arch);
  compiled.format = "Triton cache";
  const JsonInput metadata = JsonInput::read(with_extension(path, ".json"));
  if (const JsonInput version = metadata["triton_version"]; version.is_text())
    compiled.compiler = {"Triton " + printable(version.text()), Kind::kStatic, {version.cite()}};
  for (CompiledKernel& kernel : compiled.kernels) {
    kernel.dynamic_local_bytes = stated(metadata["shared"]);
    const Fact<int64_t> threads =
        derive(std::multiplies<>(), stated(metadata["num_warps"]), kernel.wave_size);
    if (threads.value_or(0) > 0) kernel.block_size = threads;
  }
  return compiled;
}

bool is_compiler_folder(const Path& path, std::string_view head) {
  if (!head.empty() || !is_folder(path)) return false;
  try {
    return !kernel_files(path).empty();
  } catch (const Error&) {
    // Whatever reads the folder next will say what it cannot open.
    return false;
  }
}

Compiled read_compiler_folder(const Path& path, const std::optional<std::string>& arch) {
  Compiled all{.file = path.string()};
  std::set<std::string> formats;
  std::set<std::string> compilers;
  Citations compiler_cites;
  for (const Path& file : kernel_files(path)) {
    const bool is_triton = file.extension() != ".s";
    Compiled one = is_triton ? read_triton_file(file, arch) : read_amd_listing(file, arch);
    formats.insert(is_triton ? one.format : "FlyDSL dump");
    if (one.compiler && compilers.insert(*one.compiler).second)
      add_cites(compiler_cites, one.compiler.cites());
    std::ranges::move(one.kernels, std::back_inserter(all.kernels));
    std::ranges::move(one.skipped, std::back_inserter(all.skipped));
  }
  all.format = join({formats.begin(), formats.end()}, ", ");
  if (!compilers.empty())
    all.compiler = {join({compilers.begin(), compilers.end()}, "; "), Kind::kStatic,
                    compiler_cites};
  return all;
}

}  // namespace kerf::read
