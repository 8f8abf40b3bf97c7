#include "kerf/toolchain/device_library.h"

#include <string_view>
#include <utility>
#include <vector>

#include "kerf/base/error.h"
#include "kerf/toolchain/find_tool.h"

namespace kerf::toolchain {
namespace {

// PREFIX/lib/clang/VERSION, where newer releases of both libraries install.
std::vector<Path> resource_folders(const Path& prefix) {
  std::vector<Path> folders;
  if (!is_folder(prefix / "lib/clang")) return folders;
  for (const FolderEntry& entry : list_folder(prefix / "lib/clang"))
    folders.push_back(prefix / "lib/clang" / entry.name);
  return folders;
}

std::optional<Path> find_rocm_bitcode(const Path& clang_prefix, const std::string& arch) {
  std::vector<Path> folders = folders_in("HIP_DEVICE_LIB_PATH");
  for (const Path& prefix : {rocm_folder(), rocm_folder() / "lib/llvm", clang_prefix}) {
    folders.push_back(prefix / "amdgcn/bitcode");
    folders.push_back(prefix / "lib/amdgcn/bitcode");
    for (const Path& resources : resource_folders(prefix))
      folders.push_back(resources / "lib/amdgcn/bitcode");
  }
  const std::string number = arch.substr(0, arch.find(':')).substr(std::string_view("gfx").size());
  for (const Path& folder : folders) {
    // clang writes code object version 6, which releases before ROCm 6.1 cannot link.
    if (is_file(folder / "ocml.bc") && is_file(folder / "oclc_abi_version_600.bc") &&
        is_file(folder / ("oclc_isa_version_" + number + ".bc")))
      return normal_path(folder);
  }
  return std::nullopt;
}

std::optional<Path> find_libclc(const Path& clang_prefix) {
  if (const std::optional<std::string> named = environment_variable("KERF_LIBCLC")) {
    if (is_file(*named)) return normal_path(*named);
    throw Error(ErrorCode::kCannotRun, "KERF_LIBCLC names " + *named + ", which is not a file",
                "Give the path of libclc's amdgcn-amd-amdhsa.bc.");
  }
  std::vector<Path> folders = {clang_prefix / "share/clc", clang_prefix / "lib/clc"};
  for (const Path& resources : resource_folders(clang_prefix))
    folders.push_back(resources / "lib/libclc");
  folders.emplace_back("/usr/lib/clc");
  for (const Path& folder : folders) {
    if (is_file(folder / "amdgcn-amd-amdhsa.bc")) return folder / "amdgcn-amd-amdhsa.bc";
  }
  return std::nullopt;
}

}  // namespace

Path rocm_folder() { return normal_path(environment_variable("ROCM_PATH").value_or("/opt/rocm")); }

DeviceLibraries find_device_libraries(const Path& clang, const std::string& arch) {
  if (const std::optional<std::string> choice = environment_variable("KERF_DEVICE_LIBRARY")) {
    if (*choice == "kerf") return {};
    throw Error(ErrorCode::kUsage, "KERF_DEVICE_LIBRARY is " + *choice,
                "Set it to kerf, or unset it to use ROCm's where it is installed.");
  }
  std::error_code unknown;
  const Path clang_prefix = std::filesystem::canonical(clang, unknown).parent_path().parent_path();
  DeviceLibraries found = {.rocm_bitcode = find_rocm_bitcode(clang_prefix, arch),
                           .libclc = find_libclc(clang_prefix)};
  for (const Path& prefix : {rocm_folder(), clang_prefix}) {
    if (found.rocm_bitcode && !found.rocm_headers && is_file(prefix / "include/hip/hip_runtime.h"))
      found.rocm_headers = prefix;
  }
  return found;
}

void write_own_headers(const Path& folder) {
  static const std::vector<std::pair<std::string_view, std::string_view>> kHeaders = {
#include "device_headers.inc"
  };
  for (const auto& [name, text] : kHeaders) write_file(folder / name, text);
}

}  // namespace kerf::toolchain
