#include "kerf/workflow/gate.h"

#include <fmt/format.h>
#include <algorithm>
#include <ctime>

#include "kerf/analyze/launch_limits.h"
#include "kerf/base/error.h"
#include "kerf/base/text.h"
#include "kerf/simt/convergence.h"
#include "kerf/simt/effects.h"
#include "kerf/simt/wording.h"
#include "kerf/target/nvidia.h"
#include "kerf/workflow/gate_input.h"
#include "kerf/workflow/gate_registers.h"

namespace kerf::workflow {
namespace {

double thread_cpu_seconds() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

void add(GatedKernel& kernel, std::optional<GateRule> rule) {
  if (rule) kernel.rules.push_back(std::move(*rule));
}

void warn_once(GateResult& result, const std::optional<std::string>& warning) {
  if (warning && std::ranges::find(result.warnings, *warning) == result.warnings.end())
    result.warnings.push_back(*warning);
}

LaunchShape with_scalars(LaunchShape shape, const simt::Program& program,
                         const std::vector<PassedScalar>& scalars) {
  for (const simt::Argument& argument : program.arguments) {
    const auto passed = std::ranges::find(scalars, argument.position, &PassedScalar::position);
    if (passed == scalars.end() || passed->is_float != argument.is_float) continue;
    const bool is_truth = argument.bits == 1 && (passed->text == "0" || passed->text == "1");
    if (passed->bits == argument.bits || is_truth) shape.arguments[argument.name] = passed->text;
  }
  return shape;
}

void add_convergence(const simt::Program& program, const GateResult& result, GatedKernel& kernel) {
  const double start = thread_cpu_seconds();
  try {
    for (GateRule& rule : simt::check_convergence(program, result.shape, result.strict))
      kernel.rules.push_back(std::move(rule));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kPastLimit) throw;
    kernel.failure = error.what();
  }
  kernel.analysis_cpu_seconds = thread_cpu_seconds() - start;
}

GatedKernel unjudged(const simt::Program& program) {
  return {.name = program.name,
          .symbol = program.symbol,
          .span = simt::span_at(program, program.span),
          .wave_size = program.wave_size,
          .failure = program.failure};
}

GatedKernel judge_on_device(const simt::Program& program, const analyze::DeviceLimits& device,
                            const GateResult& result) {
  GatedKernel kernel = unjudged(program);
  kernel.wave_size.reset();
  if (kernel.failure) return kernel;
  const analyze::SharedUse shared = analyze::static_shared_use(program);
  kernel.static_local_bytes = shared.bytes;
  add(kernel, analyze::check_device_limits(device, shared, result.shape, kernel.span));
  add(kernel, analyze::check_launch_bounds(program, result.shape));
  const auto synchronises = [](const simt::Op& op) { return op.opcode >= simt::Opcode::kBarrier; };
  if (!kernel.rules.empty() || std::ranges::none_of(program.ops, synchronises)) return kernel;
  if (volume(result.shape.block) > target::Sm::kMaxBlockSize) {
    kernel.failure = "the gate follows barriers only in blocks of up to 1,024 threads";
    return kernel;
  }
  add_convergence(program, result, kernel);
  if (const auto op = std::ranges::find_if(program.ops, simt::is_collective);
      op != program.ops.end()) {
    add(kernel, GateRule{GateRule::kCollective, simt::span_at(program, op->span),
                         fmt::format("the device's sub-group size is not known, and {} was assumed",
                                     program.wave_size)});
  }
  return kernel;
}

GatedKernel judge_program(const simt::Program& program, const RegisterCounts& registers,
                          GateResult& result) {
  const LaunchShape& shape = result.shape;
  const std::string arch = result.arch.value_or("");
  GatedKernel kernel = unjudged(program);
  add(kernel, analyze::check_hardware(arch, shape, kernel.span));
  const bool shape_exists = kernel.rules.empty();
  add(kernel, analyze::check_launch_bounds(program, shape));
  if (kernel.failure) return kernel;

  const analyze::SharedUse shared = analyze::static_shared_use(program);
  kernel.static_local_bytes = shared.bytes;
  add(kernel, analyze::check_shared_memory(shared, arch, shape));
  if (kernel.verdict() != GateVerdict::kDisqualified) {
    if (analyze::registers_can_matter(program, arch, shape))
      add(kernel, analyze::check_registers(registers.of(program), shape, kernel.span));
    warn_once(result, analyze::opt_in_warning(shared, arch, shape));
    warn_once(result, analyze::opencl_block_warning(program, shape));
  }
  if (shape_exists) add_convergence(program, result, kernel);
  return kernel;
}

// reconverge's kernels are all for NVIDIA GPUs.
GatedKernel judge_imported(GatedKernel kernel, const LaunchShape& shape) {
  add(kernel, analyze::check_hardware("sm_", shape, kernel.span));
  return kernel;
}

// IR with no debug information has no places but its file.
void finish(GatedKernel& kernel, const std::string& file) {
  if (kernel.span.file.empty()) kernel.span.file = file;
  for (GateRule& rule : kernel.rules) {
    if (rule.span.file.empty()) rule.span = kernel.span;
  }
  std::ranges::stable_partition(kernel.rules, &GateRule::refuses);
}

}  // namespace

struct Gate::Prepared {
  Prepared(const Path& file, const CompileOptions& options)
      : input(load_gate_input(file, options)), registers(input, options) {}

  GateInput input;
  RegisterCounts registers;
};

Gate Gate::prepare(const Path& file, const CompileOptions& options) {
  return Gate(std::make_shared<const Prepared>(file, options));
}

GateResult Gate::judge(const LaunchShape& shape, bool strict, const LaunchContext& context) const {
  const GateInput& input = prepared_->input;
  GateResult result{.file = input.file.string(),
                    .format = input.format,
                    .arch = input.arch,
                    .arch_is_default = input.arch_is_default,
                    .evaluated = input.imported.empty(),
                    .shape = shape,
                    .strict = strict};
  for (const simt::Program& program : input.programs) {
    result.shape = with_scalars(shape, program, context.scalars);
    result.kernels.push_back(context.device ? judge_on_device(program, *context.device, result)
                                            : judge_program(program, prepared_->registers, result));
  }
  for (const GatedKernel& kernel : input.imported)
    result.kernels.push_back(judge_imported(kernel, shape));
  for (GatedKernel& kernel : result.kernels) finish(kernel, result.file);
  if (!input.unused_templates.empty()) {
    result.warnings.push_back("Not checked: " + join(input.unused_templates, ", ") +
                              ". A template is seen only where it is launched or instantiated.");
  }
  if (!result.evaluated) {
    result.warnings.emplace_back(
        "These are reconverge's findings: kerf evaluated no guard at this launch shape. reconverge "
        "leaves its warnings out unless it is run with --strict.");
  }
  return result;
}

void Gate::check_arguments(const LaunchShape& shape) const {
  const std::optional<std::set<std::string>>& known = prepared_->input.argument_names;
  for (const auto& [name, value] : shape.arguments) {
    if (!known || known->contains(name)) continue;
    throw Error(ErrorCode::kUsage,
                fmt::format("--arg {}: no kernel of {} has a scalar argument of that name", name,
                            prepared_->input.file.string()),
                known->empty() ? "There are none to give; leave out --arg."
                               : "They are " + join({known->begin(), known->end()}, ", ") + '.');
  }
}

}  // namespace kerf::workflow
