#include "kerf/workflow/gate_input.h"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "kerf/base/error.h"
#include "kerf/base/kernel_name.h"
#include "kerf/base/pattern.h"
#include "kerf/base/text.h"
#include "kerf/read/reconverge.h"
#include "kerf/simt/read_ir.h"
#include "kerf/target/gpus.h"
#include "kerf/toolchain/compile_ir.h"
#include "kerf/toolchain/meaning_flags.h"
#include "kerf/toolchain/scratch_folder.h"
#include "kerf/workflow/source_input.h"
#include "kerf/workflow/unused_templates.h"

namespace kerf::workflow {
namespace {

using toolchain::SourceLanguage;

constexpr const char* kNvidiaDefault = "sm_90";
constexpr const char* kAmdDefault = "gfx942";
constexpr const char* kWhatItTakes =
    "Give CUDA, HIP or OpenCL source, LLVM IR for NVPTX or AMDGPU (.ll or .bc), or reconverge's "
    "findings.v1.";

std::optional<std::string> named_arch(const CompileOptions& options) {
  if (!options.arch) return std::nullopt;
  if (const target::Product* product = target::find_product(*options.arch))
    return std::string(product->arch);
  if (starts_with_any(*options.arch, {"sm_", "gfx"})) return options.arch;
  throw Error(ErrorCode::kUsage, "--arch " + *options.arch + ": it is no GPU architecture",
              "Write it as sm_90, gfx950 or MI300X.");
}

const char* default_arch(const Path& file, SourceLanguage language) {
  constexpr size_t kHeadBytes = size_t{1} << 20;
  if (language != SourceLanguage::kCuda) return kAmdDefault;
  const bool is_cuda_file = to_lower(file.extension().string()).starts_with(".cu");
  return !is_cuda_file && contains(read_head(file, kHeadBytes), "hip/hip_") ? kAmdDefault
                                                                            : kNvidiaDefault;
}

std::pair<simt::Dialect, const char*> dialect_and_format(SourceLanguage language) {
  if (language == SourceLanguage::kOpenCl) return {simt::Dialect::kOpenCl, "OpenCL source"};
  if (language == SourceLanguage::kHip) return {simt::Dialect::kHip, "HIP source"};
  return {simt::Dialect::kCuda, "CUDA source"};
}

void lower_source(GateInput& input, SourceLanguage language, const CompileOptions& options) {
  input.is_source = true;
  input.arch_is_default = !input.arch;
  if (!input.arch) input.arch = default_arch(input.file, language);
  const toolchain::ScratchFolder scratch;
  toolchain::CompileJob job = compile_job(input.file, language, options, scratch.path());
  job.arch = input.arch;
  job.flags = toolchain::meaning_flags(job.flags);
  const toolchain::IrOutput output = toolchain::compile_to_ir(job, toolchain::IrStage::kAsWritten);
  const auto [dialect, format] = dialect_and_format(output.dialect);
  input.format = format;
  input.programs =
      simt::read_ir(output.bitcode, {input.arch, dialect, output.toolchain_folders}).kernels;
  input.unused_templates = unused_templates(input.file, input.programs);
}

void load_ir(GateInput& input) {
  simt::IrModule module = simt::read_ir(input.file, {.arch = input.arch});
  input.format = "LLVM IR";
  input.arch_is_default = !module.arch;
  input.arch = module.arch.value_or(module.is_nvidia ? kNvidiaDefault : kAmdDefault);
  input.programs = std::move(module.kernels);
}

// "scale" of "void scale<float>(float*)", "ns::scale" or "scale".
bool is_called(std::string_view name, std::string_view wanted) {
  if (name == wanted) return true;
  if (name.starts_with("void ")) name.remove_prefix(5);
  return name.substr(0, name.rfind('(')) == wanted || bare_kernel_name(name) == wanted;
}

// A whole name means that kernel alone, so that `reduce` does not bring in `reduce_fast`.
template <class Kernel>
void keep_matching(std::vector<Kernel>& kernels, const std::string& wanted) {
  const auto is_exact = [&](const Kernel& kernel) {
    return kernel.symbol == wanted || is_called(kernel.name, wanted);
  };
  const bool has_exact = std::ranges::any_of(kernels, is_exact);
  const NamePattern pattern(wanted);
  std::erase_if(kernels, [&](const Kernel& kernel) {
    return has_exact ? !is_exact(kernel)
                     : !pattern.matches(kernel.name) && !pattern.matches(kernel.symbol);
  });
}

void choose_programs(GateInput& input, const std::optional<std::string>& wanted) {
  if (input.programs.empty()) {
    throw Error(ErrorCode::kNoArtifact, input.file.string() + ": it has no GPU kernel",
                "A template must be launched or explicitly instantiated. Check too for a kernel "
                "behind an #if that needs -D.");
  }
  std::vector<std::string> names;
  for (const simt::Program& program : input.programs) {
    names.push_back(program.name);
    if (program.failure) input.argument_names.reset();
    if (!input.argument_names) continue;
    for (const simt::Argument& argument : program.arguments)
      input.argument_names->insert(argument.name);
  }
  if (!wanted) return;
  const std::vector<std::string> unused = std::exchange(input.unused_templates, {});
  if (std::ranges::count(unused, *wanted) > 0) {
    throw Error(ErrorCode::kKernelNotFound,
                fmt::format("{}: the template {} has no instance", input.file.string(), *wanted),
                "Launch it, or instantiate it explicitly.");
  }
  keep_matching(input.programs, *wanted);
  if (input.programs.empty()) {
    constexpr size_t kColumns = 1000;
    throw Error(ErrorCode::kKernelNotFound,
                fmt::format("{}: no kernel matches {}", input.file.string(), *wanted),
                "It has " + shortened(join(names, ", "), kColumns) + '.');
  }
}

void load_findings(GateInput& input, const std::optional<std::string>& wanted) {
  read::ReconvergeFindings findings = read::read_reconverge_findings(input.file);
  input.format = "reconverge findings";
  input.imported = std::move(findings.kernels);
  if (wanted) keep_matching(input.imported, *wanted);
  if (wanted && input.imported.empty()) {
    input.imported.push_back(
        {.name = *wanted,
         .rules = {{.rule = GateRule::kBarrier,
                    .reason = "no finding names this kernel, and the file does not say which "
                              "kernels reconverge checked"}}});
  }
  const bool has_kernels = !input.imported.empty();
  for (GatedKernel& crate : findings.crates) {
    if (!has_kernels || !crate.rules.empty()) input.imported.push_back(std::move(crate));
  }
}

}  // namespace

GateInput load_gate_input(const Path& path, const CompileOptions& options) {
  GateInput input{.file = normal_path(path), .arch = named_arch(options)};
  if (!is_file(input.file)) {
    throw Error(ErrorCode::kNoArtifact,
                input.file.string() + (is_folder(path) ? ": it is a folder" : ": no such file"),
                kWhatItTakes);
  }
  if (read::is_reconverge_findings(input.file)) {
    load_findings(input, options.kernel);
    return input;
  }
  const std::optional<SourceLanguage> language =
      options.language ? options.language : toolchain::source_language(input.file);
  if (language && language != SourceLanguage::kPtx) {
    lower_source(input, *language, options);
  } else if (simt::is_ir(input.file)) {
    load_ir(input);
  } else {
    throw Error(ErrorCode::kMalformedInput,
                input.file.string() + (language ? ": it is PTX, whose barriers may have been moved"
                                                : ": it is not in a format that the gate reads"),
                kWhatItTakes);
  }
  choose_programs(input, options.kernel);
  return input;
}

}  // namespace kerf::workflow
