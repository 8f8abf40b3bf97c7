#include "kerf/simt/read_ir.h"

#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/error.h"
#include "kerf/base/text.h"
#include "kerf/read/amd_metadata.h"
#include "kerf/simt/lower/finish.h"
#include "kerf/simt/lower/lowering.h"
#include "kerf/simt/lower/parse_module.h"

namespace kerf::simt {
namespace {

using Kernels = std::vector<llvm::Function*>;

std::string attribute(const llvm::Function& kernel, const char* name) {
  return kernel.getFnAttribute(name).getValueAsString().str();
}

std::optional<std::string> arch_named(const Kernels& kernels) {
  for (const llvm::Function* kernel : kernels) {
    std::string cpu = attribute(*kernel, "target-cpu");
    if (starts_with_any(cpu, {"gfx", "sm_"})) return cpu;
  }
  return std::nullopt;
}

// HIP links libraries that were written in OpenCL, so the module's version says nothing.
Dialect dialect_of(const llvm::Module& module) {
  for (const llvm::Function& function : module) {
    if (function.hasMetadata("kernel_arg_addr_space") ||
        starts_with_any(function.getName(),
                        {"_Z7barrierj", "_Z12get_local_idj", "_Z13get_global_idj"}))
      return Dialect::kOpenCl;
  }
  if (module.getTargetTriple().getOS() == llvm::Triple::NVCL) return Dialect::kOpenCl;
  return module.getTargetTriple().isNVPTX() ? Dialect::kCuda : Dialect::kHip;
}

int64_t wave_size_of(const llvm::Function& kernel, const IrModule& module) {
  if (module.is_nvidia) return 32;
  const std::string cpu = attribute(kernel, "target-cpu");
  const std::string arch = read::amd_arch_of(module.arch.value_or(""));
  if (starts_with_any(arch, {"gfx6", "gfx7", "gfx8", "gfx9"})) return 64;
  if (cpu.empty() || cpu == arch) {
    const std::string features = attribute(kernel, "target-features");
    if (contains(features, "+wavefrontsize64")) return 64;
    if (contains(features, "+wavefrontsize32")) return 32;
  }
  return arch.empty() ? 64 : 32;
}

// "16,16" is {16, 16, 1}.
std::optional<std::array<int64_t, 3>> sides_in(const std::string& text) {
  std::array<int64_t, 3> sides = {1, 1, 1};
  const std::vector<std::string_view> words = split(text, ",");
  if (text.empty() || words.size() > sides.size()) return std::nullopt;
  for (size_t i = 0; i < words.size(); ++i) {
    sides[i] = parse_integer(trim(words[i])).value_or(0);
    if (sides[i] < 1 || sides[i] > read::kLargestWorkgroupSide) return std::nullopt;
  }
  return sides;
}

std::string required_by_metadata(const llvm::Function& kernel) {
  std::vector<std::string> sides;
  if (const llvm::MDNode* node = kernel.getMetadata("reqd_work_group_size")) {
    for (const llvm::MDOperand& operand : node->operands()) {
      const auto* side = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(operand);
      sides.push_back(side == nullptr ? "" : std::to_string(side->getLimitedValue()));
    }
  }
  return join(sides, ",");
}

void read_launch_bounds(const llvm::Function& kernel, Program& program) {
  program.required_block = sides_in(required_by_metadata(kernel));
  if (!program.required_block) program.required_block = sides_in(attribute(kernel, "nvvm.reqntid"));
  if (const auto most = sides_in(attribute(kernel, "nvvm.maxntid")))
    program.max_block_size = (*most)[0] * (*most)[1] * (*most)[2];
  // clang states a range for every AMD kernel, and these where the source has none.
  const std::string range = attribute(kernel, "amdgpu-flat-work-group-size");
  const bool is_default = range == (program.dialect == Dialect::kOpenCl ? "1,256" : "1,1024");
  if (const auto ends = sides_in(range); ends && !is_default && !program.required_block) {
    program.min_block_size = (*ends)[0];
    program.max_block_size = (*ends)[1];
  }
}

void lower_kernel(llvm::Function& kernel, lower::Source& source, lower::Inliner& inliner,
                  Program& program) {
  lower::Lowering lowering(program, kernel, source, inliner);
  program.span = lowering.span_id(source.span_of(kernel));
  lowering.builder.set_span(program.span);
  try {
    lower_parameters(lowering, kernel, lower::parameters_of(kernel));
    inliner.flatten(kernel);
    lower_blocks(lowering, kernel);
    trace_buffers(lowering.builder);
    lower::drop_unused_ops(program);
  } catch (const lower::Unlowerable& failure) {
    program.failure = failure.what();
    program.ops.clear();
    program.blocks.clear();
    program.loops.clear();
  }
}

IrModule lower_module(const Path& file, llvm::Module& module, const IrOptions& options) {
  Kernels kernels;
  for (llvm::Function& function : module) {
    if (function.hasKernelCallingConv() && !function.isDeclaration()) kernels.push_back(&function);
  }
  IrModule result = {.is_nvidia = module.getTargetTriple().isNVPTX(),
                     .arch = options.arch ? options.arch : arch_named(kernels)};
  if (options.arch && !options.arch->starts_with(result.is_nvidia ? "sm_" : "gfx")) {
    throw Error(ErrorCode::kUsage,
                fmt::format("{}: it is IR for {} GPUs, and not for {}", file.string(),
                            result.is_nvidia ? "NVIDIA" : "AMD", *options.arch),
                fmt::format("Give --arch one such as {}, or leave it out.",
                            result.is_nvidia ? "sm_90" : "gfx950"));
  }
  const Dialect dialect = options.dialect.value_or(dialect_of(module));
  lower::Source source(file.string(), options.toolchain_folders);
  lower::Inliner inliner(source, dialect);
  for (llvm::Function* kernel : kernels) {
    const std::string symbol = kernel->getName().str();
    Program program = {.name = read::readable_kernel_name(symbol),
                       .symbol = symbol,
                       .dialect = dialect,
                       .wave_size = wave_size_of(*kernel, result)};
    read_launch_bounds(*kernel, program);
    lower_kernel(*kernel, source, inliner, program);
    result.kernels.push_back(std::move(program));
  }
  return result;
}

}  // namespace

bool is_ir(const Path& file) {
  if (!is_file(file)) return false;
  const std::string extension = to_lower(file.extension().string());
  if (extension == ".ll" || extension == ".llir" || extension == ".bc") return true;
  const std::string head = read_head(file, 4096);
  return lower::is_bitcode(head) ||
         starts_with_any(
             trim(without_byte_order_mark(head)),
             {"; ModuleID", "source_filename =", "target datalayout =", "target triple ="});
}

IrModule read_ir(const Path& file, const IrOptions& options) {
  IrModule result;
  lower::with_module(file,
                     [&](llvm::Module& module) { result = lower_module(file, module, options); });
  return result;
}

}  // namespace kerf::simt
