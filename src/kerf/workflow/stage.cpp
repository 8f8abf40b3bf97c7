#include "kerf/workflow/stage.h"

#include <fmt/format.h>
#include <map>

#include "kerf/base/status_line.h"
#include "kerf/base/text.h"
#include "kerf/tune/builder.h"
#include "kerf/tune/device_backend.h"
#include "kerf/tune/digest.h"
#include "kerf/tune/fingerprint.h"
#include "kerf/tune/run_folder.h"
#include "kerf/tune/source_text.h"
#include "kerf/tune/spec_warnings.h"
#include "kerf/tune/stage_file.h"
#include "kerf/workflow/device_arch.h"
#include "kerf/workflow/out_folder.h"
#include "kerf/workflow/reference_gate.h"
#include "kerf/workflow/spec_gate.h"
#include "kerf/workflow/tune_setup.h"

namespace kerf::workflow {
namespace {

// Progress shows between batches, and each keeps many cores busy.
constexpr size_t kBatch = 256;

tune::Device target_of(const TuneOptions& options, const tune::Build& build,
                       const std::string& given) {
  const std::string arch = device_arch(given);
  std::string native = arch.starts_with("gfx") ? "hip" : "cuda";
  if (arch == "cpu") native = "opencl";
  const bool is_opencl = build.language == tune::SourceLanguage::kOpenCl;
  const std::string backend = options.backend.value_or(is_opencl ? "opencl" : native);
  if (backend != native && backend != "opencl") {
    throw Error(ErrorCode::kUsage, fmt::format("--backend {} cannot run on {}", backend, given),
                "Give cuda for an NVIDIA GPU, hip for an AMD GPU, or opencl.");
  }
  tune::check_backend_runs(backend, build);
  if (is_opencl && !tune::source_fingerprint(build).is_whole) {
    throw Error(
        ErrorCode::kUsage,
        build.source.string() + ": a macro names one of its headers, so kerf cannot pack it",
        "Write the header's name in the #include line.");
  }
  return {.backend = backend, .arch = arch};
}

tune::Compiler compiler_for(const tune::Device& target) {
  return target.backend == "opencl" ? tune::opencl_packer() : tune::gpu_compiler(target);
}

/// Brings every file that a launch names into the folder, so that the folder can move.
class Packer {
 public:
  explicit Packer(const Path& folder) : folder_(normal_path(folder)) {}

  tune::BuiltLaunch pack(tune::BuiltLaunch launch, const tune::Build& build) {
    if (build.language == tune::SourceLanguage::kOpenCl)
      launch.program.source_options = tune::opencl_options(build);
    const Path binary = "binaries" / launch.program.file.filename();
    if (!is_file(folder_ / binary)) write_file(folder_ / binary, read_file(launch.program.file));
    launch.program.file = binary;
    for (tune::Argument& argument : launch.arguments) {
      pack_data(argument.fill);
      if (argument.expected) pack_data(*argument.expected);
    }
    return launch;
  }

 private:
  void pack_data(tune::Fill& fill) {
    if (fill.from != tune::Fill::From::kFile) return;
    Path& packed = data_[fill.file];
    if (packed.empty()) {
      const std::string content = read_file(fill.file);
      packed = Path("data") /
               (tune::sha256(content).substr(0, 16) + '-' + fill.file.filename().string());
      write_file(folder_ / packed, content);
    }
    fill.file = packed;
  }

  Path folder_;
  std::map<Path, Path> data_;
};

tune::StagedCandidate staged(const tune::Candidate& candidate, const tune::Builder& builder,
                             Packer& packer) {
  const tune::KernelLaunch& launch = candidate.launch.value();
  if (const auto& failure = builder.failure(launch.build)) return {.build_failure = *failure};
  tune::StagedCandidate result{packer.pack(builder.built(launch), launch.build)};
  if (const std::optional<tune::BuiltLaunch> reference = builder.built_reference(candidate))
    result.reference = packer.pack(*reference, candidate.reference->build);
  return result;
}

std::vector<tune::StagedCandidate> build_all(const tune::Spec& spec,
                                             const std::vector<size_t>& wanted,
                                             tune::Builder& builder, const TuneOptions& options) {
  std::vector<tune::StagedCandidate> all(spec.space.size());
  Packer packer(options.out.value());
  StatusLine status(options.quiet);
  for (size_t done = 0; done < wanted.size(); done += kBatch) {
    status.show(fmt::format("compiling: {} of {}", done, wanted.size()));
    std::vector<tune::Candidate> batch;
    for (size_t at = done; at < std::min(done + kBatch, wanted.size()); ++at)
      batch.push_back(spec.launchable(wanted[at]));
    builder.build(batch);
    for (const tune::Candidate& candidate : batch)
      all[candidate.index] = staged(candidate, builder, packer);
  }
  return all;
}

std::vector<size_t> to_be_measured(const tune::Verdicts& verdicts, bool with_refused) {
  std::vector<size_t> indexes;
  for (size_t index = 0; index < verdicts.candidates.size(); ++index) {
    const tune::Verdict verdict = verdicts.candidates[index].verdict;
    if (tune::is_admitted(verdict) || (with_refused && verdict == tune::Verdict::kDisqualified))
      indexes.push_back(index);
  }
  return indexes;
}

}  // namespace

render::Staged stage_run(const TuneOptions& options, const std::string& arch) {
  const Path& path = options.out.value();
  check_out_folder(path, ReportKind::kTuning);
  const tune::Spec spec = read_spec_to_tune(options);
  tune::Device target = target_of(options, spec.launchable(0).launch.value().build, arch);
  tune::Builder builder(compiler_for(target), tune::cache_folder(path / "binaries"));
  target.compiler = builder.compiler_name();
  tune::RunFolder folder(path);
  if (is_file(path / "run.json") && !tune::read_run(path).results.empty()) {
    throw Error(ErrorCode::kUsage, path.string() + ": it already has measurements",
                "Give a new --out, or continue this run with kerf-runner.");
  }
  tune::Fingerprint fingerprint = tune::fingerprint_of(spec, {});
  tune::Verdicts verdicts = SpecGate(spec, target, options.strict).judge_all(options.quiet);
  const tune::Timing timing = timing_of(options, spec, {});
  const std::vector<size_t> wanted = to_be_measured(verdicts, !options.allow_unsafe_reason.empty());
  ReferenceGate references(spec, target, options);
  for (const size_t index : wanted) references.check(spec.launchable(index));
  tune::add_notices(verdicts, tune::spec_warnings(spec, true));
  tune::Stage stage{target,
                    timing.timeout_seconds,
                    spec.max_evaluations,
                    spec.budget_seconds,
                    spec.space,
                    build_all(spec, wanted, builder, options)};
  fingerprint.check_unchanged();
  // It goes first and comes back last, so that it never lies beside another staging's verdicts.
  std::error_code absent;
  std::filesystem::remove(path / tune::kStageFile, absent);
  tune::Run run = folder.begin({.kernel = spec.space.kernel,
                                .spec = normal_path(spec.file).string(),
                                .digests = fingerprint.digests(),
                                .device = target,
                                .timing = timing,
                                .allow_unsafe_reason = options.allow_unsafe_reason},
                               std::move(verdicts));
  write_file(path / tune::kStageFile, tune::stage_text(stage));
  return {path, tune::find_runner(), std::move(stage), std::move(run)};
}

}  // namespace kerf::workflow
