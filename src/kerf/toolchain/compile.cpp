#include "kerf/toolchain/compile.h"

#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/error.h"
#include "kerf/base/text.h"
#include "kerf/toolchain/compilers.h"

namespace kerf::toolchain {
namespace {

constexpr size_t kHeadBytes = size_t{1} << 20;

// PTX opens with .version and then .target, after any comments.
std::optional<std::string> ptx_target(std::string_view text) {
  bool has_version = false;
  for (const std::string_view whole_line : split(text, "\n")) {
    const std::string_view line = trim(whole_line);
    if (line.empty() || starts_with_any(line, {"//", "/*", "*"})) continue;
    if (has_version && line.starts_with(".target")) {
      const std::string_view targets = trim(line.substr(std::string_view(".target").size()));
      return std::string(targets.substr(0, targets.find_first_of(", \t/")));
    }
    if (has_version || !line.starts_with(".version")) break;
    has_version = true;
  }
  return std::nullopt;
}

bool is_one_of(const std::string& text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

Error wrong_gpu(const CompileJob& job, std::string_view cause) {
  return {
      ErrorCode::kUsage, fmt::format("{}: {}", job.source.string(), cause),
      "Give --arch an AMD GPU such as gfx950 for HIP and OpenCL, or an NVIDIA one such as sm_90 "
      "for CUDA and PTX."};
}

}  // namespace

std::optional<SourceLanguage> source_language(const Path& file) {
  if (!is_file(file)) return std::nullopt;
  const std::string head = read_head(file, kHeadBytes);
  if (head.find('\0') != std::string::npos) return std::nullopt;
  const std::string extension = to_lower(file.extension().string());
  if (extension == ".hip") return SourceLanguage::kHip;
  if (extension == ".cu" || extension == ".cuh") return SourceLanguage::kCuda;
  if (extension == ".cl") return SourceLanguage::kOpenCl;
  if (extension == ".ptx" || ptx_target(head)) return SourceLanguage::kPtx;
  if (!is_one_of(extension, {".cpp", ".cc", ".cxx", ".h", ".hpp"})) return std::nullopt;
  if (contains_any(head, {"__global__", "<<<", "hip/hip_", "cuda_runtime"}))
    return SourceLanguage::kCuda;
  return std::nullopt;
}

CompilerOutput compile(const CompileJob& job) {
  CompileJob aimed = job;
  if (!aimed.arch && job.language == SourceLanguage::kPtx) {
    aimed.arch = ptx_target(read_head(job.source, kHeadBytes));
    if (!aimed.arch) {
      throw Error(ErrorCode::kMalformedInput,
                  job.source.string() + ": it does not open with PTX's .version and .target",
                  "Check that the file is whole.");
    }
  }
  if (!aimed.arch) throw wrong_gpu(job, "source code needs --arch, the GPU to compile it for");
  const std::string& arch = *aimed.arch;
  if (arch.starts_with("gfx")) {
    if (job.language == SourceLanguage::kPtx)
      throw wrong_gpu(job, "PTX cannot be compiled for " + arch);
    return compile_for_amd(aimed, arch);
  }
  if (!arch.starts_with("sm_")) throw wrong_gpu(job, arch + " is no GPU architecture");
  if (job.language == SourceLanguage::kHip || job.language == SourceLanguage::kOpenCl)
    throw wrong_gpu(job, "kerf compiles HIP and OpenCL only for AMD GPUs, and not for " + arch);
  return compile_for_nvidia(aimed, arch);
}

}  // namespace kerf::toolchain
