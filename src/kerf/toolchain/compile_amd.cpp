#include "kerf/base/error.h"
#include "kerf/base/text.h"
#include "kerf/toolchain/compilers.h"
#include "kerf/toolchain/device_library.h"

namespace kerf::toolchain {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kOrGetRocm =
    " If a header or function of HIP or OpenCL is missing, install ROCm or name its folder in "
    "ROCM_PATH: kerf's own cover the common ones.";

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

ClangSetup hip_setup(const CompileJob& job, const std::string& arch, const DeviceLibraries& found,
                     const Path& own) {
  ClangSetup setup = {.flags = {"-x", "hip", "-std=c++20", "--offload-arch=" + arch,
                                "--offload-device-only", "--no-gpu-bundle-output", "-c"}};
  // clang 22 dropped these, and ROCm's headers before release 7 and many kernels still read them.
  const std::string wave_size = starts_with_any(arch, {"gfx8", "gfx9"}) ? "64" : "32";
  append(setup.flags,
         {"-D__AMDGCN_WAVEFRONT_SIZE=" + wave_size, "-D__AMDGCN_WAVEFRONT_SIZE__=" + wave_size});
  if (found.rocm_headers) {
    append(setup.flags, {"--rocm-path=" + found.rocm_headers->string(), "-isystem",
                         (*found.rocm_headers / "include").string()});
    setup.libraries = "ROCm's headers and device libraries";
  } else {
    // Given a version, clang adds its wrappers of the C++ library. Its HIP header holds the math.
    append(setup.flags, {"-nogpuinc", "--hip-version=6.4.0", "-isystem", own.string(), "-include",
                         "__clang_hip_runtime_wrapper.h"});
    setup.libraries = found.rocm_bitcode ? "kerf's headers and ROCm's device libraries"
                                         : "kerf's headers and device library";
  }
  if (found.rocm_bitcode) {
    setup.flags.push_back("--rocm-device-lib-path=" + found.rocm_bitcode->string());
  } else {
    append(setup.flags, {"-nogpulib", "-mprintf-kind=buffered", "-include", "kerf/hip_library.h"});
  }
  // nvcc includes its runtime unasked, and CUDA files rely on that.
  if (job.source.extension() == ".cu" || job.source.extension() == ".cuh")
    append(setup.flags, {"-include", "hip/hip_runtime.h"});
  return setup;
}

ClangSetup opencl_setup(const std::string& arch, const DeviceLibraries& found, const Path& own) {
  ClangSetup setup = {.flags = {"-x", "cl", "-cl-std=CL2.0", "-cl-uniform-work-group-size",
                                "--target=amdgcn-amd-amdhsa", "-mcpu=" + arch}};
  if (found.rocm_bitcode) {
    setup.flags.push_back("--rocm-device-lib-path=" + found.rocm_bitcode->string());
    setup.libraries = "ROCm's device libraries";
  } else if (found.libclc) {
    append(setup.flags,
           {"-nogpulib", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", found.libclc->string()});
    setup.libraries = "libclc";
  } else {
    append(setup.flags, {"-nogpulib", "-isystem", own.string(), "-include", "kerf/opencl.h"});
    setup.libraries = "kerf's device library";
  }
  return setup;
}

// clang runs `lld` or `ld.lld` from a -B folder before any other, whatever the real one is called.
Path folder_with_linker(const Path& lld, const Path& scratch) {
  std::error_code failure;
  for (const char* name : {"lld", "ld.lld"}) {
    std::filesystem::create_symlink(lld, scratch / name, failure);
    if (failure) {
      throw Error(ErrorCode::kCannotWrite, (scratch / name).string() + ": " + failure.message(),
                  "Set TMPDIR to a folder that can hold symbolic links.");
    }
  }
  return scratch;
}

// Older ROCm libraries mangle generic pointers otherwise than clang 22. OpenCL 1.2 has none.
bool lacks_symbol(const Error& error) { return contains(error.what(), "undefined hidden symbol"); }

}  // namespace

Path find_clang() {
  return find_compiler({"KERF_CLANG",
                        {"clang-22", "clang"},
                        {rocm_folder() / "llvm/bin"},
                        "Install clang 22 (clang-22 on Debian, clangxx on conda-forge)"});
}

Path find_lld() {
  return find_compiler({"KERF_LLD",
                        {"ld.lld-22", "ld.lld"},
                        {rocm_folder() / "llvm/bin"},
                        "Install lld 22 (lld-22 on Debian, lld on conda-forge)"});
}

ClangSetup amd_setup(const CompileJob& job, const Path& clang, const std::string& arch) {
  const DeviceLibraries found = find_device_libraries(clang, arch);
  const Path own = job.scratch / "include";
  write_own_headers(own);
  const bool is_opencl = job.language == SourceLanguage::kOpenCl;
  ClangSetup setup = is_opencl ? opencl_setup(arch, found, own) : hip_setup(job, arch, found, own);
  setup.has_rocm_bitcode = found.rocm_bitcode.has_value();
  if (!(is_opencl ? found.rocm_bitcode : found.rocm_headers)) setup.help += kOrGetRocm;
  setup.toolchain_folders = {own.string(), "/lib/clang/", "/include/c++/"};
  if (found.rocm_headers)
    setup.toolchain_folders.push_back((*found.rocm_headers / "include/hip/").string());
  return setup;
}

CompilerOutput compile_for_amd(const CompileJob& job, const std::string& arch) {
  const Path clang = find_clang();
  const Path lld = find_lld();
  const ClangSetup setup = amd_setup(job, clang, arch);
  CompilerOutput output = {.binary = job.scratch / "kernels.hsaco",
                           .libraries = setup.libraries,
                           .toolchain_folders = setup.toolchain_folders};
  // With the root as its folder, the line table holds whole paths wherever kerf was started.
  Words words = {clang.string(),
                 "-O3",
                 "-gline-tables-only",
                 "-fdebug-compilation-dir=/",
                 "-fno-color-diagnostics",
                 "-fno-crash-diagnostics",
                 "-B" + folder_with_linker(lld, job.scratch).string()};
  append(words, setup.flags);
  append(words, user_flags(job, "KERF_CLANG_FLAGS"));
  append(words, {"-o", output.binary.string(), job.source.string()});
  if (job.language == SourceLanguage::kOpenCl && setup.has_rocm_bitcode) {
    run_compiler_or_retry(job, words, "-cl-std=CL1.2", lacks_symbol, setup.help);
  } else {
    run_compiler(job, words, setup.help);
  }
  return output;
}

}  // namespace kerf::toolchain
