#include "kerf/toolchain/compile_ir.h"

#include <fmt/format.h>

#include "kerf/base/error.h"
#include "kerf/toolchain/compilers.h"
#include "kerf/toolchain/device_library.h"

namespace kerf::toolchain {
namespace {

Error wrong_gpu(const CompileJob& job, std::string_view cause) {
  return {ErrorCode::kUsage, fmt::format("{}: {}", job.source.string(), cause),
          "Give CUDA, HIP or OpenCL source, and --arch an AMD GPU such as gfx950 or, except for "
          "HIP, an NVIDIA one such as sm_90."};
}

// clang leaves these out for NVIDIA, though OpenCL 2.0 or the driver has them.
constexpr const char* kOpenClFeatures =
    "-cl-ext=+__opencl_c_work_group_collective_functions,+__opencl_c_atomic_order_seq_cst,"
    "+__opencl_c_atomic_scope_device,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics";

// With no library, the built-in functions stay calls that can be known by name.
ClangSetup bare_opencl_setup(const std::string& arch) {
  const bool is_amd = arch.starts_with("gfx");
  return {.flags = {"-x", "cl", "-cl-std=CL2.0", "-cl-uniform-work-group-size", "-nogpulib",
                    is_amd ? "--target=amdgcn-amd-amdhsa" : "--target=nvptx64-nvidia-nvcl",
                    (is_amd ? "-mcpu=" : "-march=") + arch, "-Xclang", kOpenClFeatures},
          .toolchain_folders = {"/lib/clang/"}};
}

ClangSetup cuda_setup(const CompileJob& job, const std::string& arch) {
  const Path own = job.scratch / "include";
  write_own_headers(own);
  const Path toolkit = cuda_toolkit_folder();
  ClangSetup setup = {
      .flags = {"-x", "cuda", "-std=c++17", "--cuda-path=" + toolkit.string(),
                "--cuda-gpu-arch=" + arch, "--cuda-device-only", "-Wno-unknown-cuda-version",
                "-include", (own / "kerf/cuda_extras.h").string(),
                // nvcc finds CUB and libcu++ here unasked, and allows narrowing.
                "-isystem", (toolkit / "include/cccl").string(), "-Wno-c++11-narrowing"},
      .toolchain_folders = {"/lib/clang/", "/include/c++/", (toolkit / "include/").string()}};
  // nvcc looks here first, and clang only after /usr/local/include, where another copy may be.
  // /usr/include must stay behind the C++ library, which includes the C headers in it.
  if (toolkit != "/usr")
    setup.flags.insert(setup.flags.end(), {"-isystem", (toolkit / "include").string()});
  return setup;
}

ClangSetup choose_setup(const CompileJob& job, const Path& clang, IrStage stage) {
  if (job.language == SourceLanguage::kPtx) throw wrong_gpu(job, "PTX cannot be made LLVM IR");
  if (!job.arch) throw wrong_gpu(job, "source code needs --arch, the GPU to compile it for");
  const std::string& arch = *job.arch;
  const bool is_opencl = job.language == SourceLanguage::kOpenCl;
  if (arch.starts_with("gfx")) {
    return is_opencl && stage == IrStage::kAsWritten ? bare_opencl_setup(arch)
                                                     : amd_setup(job, clang, arch);
  }
  if (!arch.starts_with("sm_")) throw wrong_gpu(job, arch + " is no GPU architecture");
  if (job.language == SourceLanguage::kHip)
    throw wrong_gpu(job, "kerf compiles HIP only for AMD GPUs, and not for " + arch);
  return is_opencl ? bare_opencl_setup(arch) : cuda_setup(job, arch);
}

std::vector<std::string> stage_flags(IrStage stage) {
  if (stage == IrStage::kOptimized) return {"-O3"};
  // -O0 would leave out the bodies of some inline functions, and define other macros.
  return {"-O1", "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers"};
}

// A source does not say which standard it is written to, and each takes names that older code uses:
// OpenCL 2.0 has `generic` and `pipe`, and C++20 has `lerp`.
const char* other_standard(SourceLanguage dialect) {
  if (dialect == SourceLanguage::kOpenCl) return "-cl-std=CL1.2";
  return dialect == SourceLanguage::kCuda ? "-std=c++20" : "-std=c++17";
}

bool is_in_source(const Error& error) { return error.code() == ErrorCode::kMalformedInput; }

}  // namespace

IrOutput compile_to_ir(const CompileJob& job, IrStage stage) {
  const Path clang = find_clang();
  const ClangSetup setup = choose_setup(job, clang, stage);
  const bool is_hip = job.language == SourceLanguage::kCuda && job.arch->starts_with("gfx");
  IrOutput output = {
      .bitcode = job.scratch / (stage == IrStage::kOptimized ? "optimized.bc" : "kernels.bc"),
      .dialect = is_hip ? SourceLanguage::kHip : job.language,
      .toolchain_folders = setup.toolchain_folders};

  // The driver gives optimized CUDA only line directives, so the kind is set behind it.
  std::vector<std::string> words = {clang.string(),
                                    "-c",
                                    "-emit-llvm",
                                    "-g",
                                    "-Xclang",
                                    "-debug-info-kind=standalone",
                                    "-fno-discard-value-names",
                                    "-fdebug-compilation-dir=/",
                                    "-fno-color-diagnostics",
                                    "-fno-crash-diagnostics"};
  for (const std::vector<std::string>& more :
       {stage_flags(stage), setup.flags, user_flags(job, "KERF_CLANG_FLAGS")})
    words.insert(words.end(), more.begin(), more.end());
  words.insert(words.end(), {"-o", output.bitcode.string(), job.source.string()});
  run_compiler_or_retry(job, words, other_standard(output.dialect), is_in_source, setup.help);
  return output;
}

}  // namespace kerf::toolchain
