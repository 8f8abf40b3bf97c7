#include "kerf/workflow/tune.h"

#include <fmt/format.h>
#include <algorithm>
#include <cctype>

#include "kerf/base/interrupt.h"
#include "kerf/base/status_line.h"
#include "kerf/base/text.h"
#include "kerf/render/html/results.h"
#include "kerf/render/json_file.h"
#include "kerf/tune/finals.h"
#include "kerf/tune/fingerprint.h"
#include "kerf/tune/merge.h"
#include "kerf/tune/recording.h"
#include "kerf/tune/run_folder.h"
#include "kerf/tune/spec_warnings.h"
#include "kerf/workflow/out_folder.h"
#include "kerf/workflow/reference_gate.h"
#include "kerf/workflow/run_gate.h"
#include "kerf/workflow/tune_setup.h"

namespace kerf::workflow {
namespace {

tune::Plan plan_of(const TuneOptions& options, const tune::Spec& spec, const tune::Timing& timing) {
  const bool overrides = options.max_evaluations || options.budget_seconds;
  return {.strategy = options.strategy,
          .seed = options.seed,
          .max_evaluations = overrides ? options.max_evaluations : spec.max_evaluations,
          .budget_seconds = overrides ? options.budget_seconds : spec.budget_seconds,
          .measures_refused = !options.allow_unsafe_reason.empty(),
          .timing = timing,
          .retries_failed = options.retry_failed};
}

tune::RunHeader header_of(const TuneOptions& options, const tune::Spec& spec,
                          const TuneSetup& setup) {
  return {.kernel = spec.space.kernel,
          .spec = normal_path(spec.file).string(),
          .command = setup.command,
          .device = setup.backend->device(),
          .timing = setup.timing,
          .strategy = tune::strategy_text(options.strategy, options.seed),
          .allow_unsafe_reason = options.allow_unsafe_reason};
}

class Session {
 public:
  // Locks the folder before a back end starts, which could disturb another run's timings.
  Session(const TuneOptions& options, const tune::Spec& spec, std::optional<Path> path)
      : options_(options), spec_(spec), tuned_{.folder = std::move(path)} {
    if (tuned_.folder) folder_ = std::make_unique<tune::RunFolder>(*tuned_.folder);
  }

  Tuned run(const TuneSetup& setup) {
    begin(setup);
    try {
      measure(setup);
    } catch (const Error& error) {
      finish();
      if (error.code() != ErrorCode::kInterrupted || !tuned_.folder) throw;
      throw Error(
          error.code(),
          fmt::format("interrupted, with {} saved in {}",
                      count_of(tuned_.tuning->report.evaluated, "result"), tuned_.folder->string()),
          "Run the same command to continue, or `kerf report` on that folder.");
    }
    if (run_.shard) run_.shard->is_finished = true;
    if (run_.shard && folder_) folder_->mark_finished();
    finish();
    return std::move(tuned_);
  }

 private:
  void begin(const TuneSetup& setup) {
    tune::RunHeader header = header_of(options_, spec_, setup);
    plan_ = plan_of(options_, spec_, setup.timing);
    if (options_.shard) header.shard = plan_.narrow_to(*options_.shard, spec_.space);
    if (options_.is_only_the_final) header.strategy = tune::read_run(*tuned_.folder).strategy;
    RunGate gated = gate_for(spec_, header.device, options_);
    gate_ = std::move(gated.gate);
    if (!options_.replay)
      tune::add_notices(gated.verdicts, tune::spec_warnings(spec_, setup.command.empty()));
    if (!folder_) {
      run_ = tune::run_of(header, std::move(gated.verdicts));
      return;
    }
    fingerprint_ = std::make_unique<tune::Fingerprint>(tune::fingerprint_of(spec_, setup.programs));
    header.digests = fingerprint_->digests();
    run_ = folder_->begin(header, std::move(gated.verdicts));
  }

  void judge(std::span<const size_t> indexes, const ShowProgress& show) {
    tune::Verdicts& verdicts = run_.verdicts;
    gate_->judge(indexes, verdicts, show);
    if (!folder_) return;
    fingerprint_->check_unchanged();
    folder_->save(verdicts, indexes);
  }

  // The rest wait until the search proposes them. An earlier sitting may have measured candidates
  // under another policy, and a small space costs little to judge whole.
  std::vector<size_t> judged_at_once() const {
    constexpr size_t kSmall = 32;
    const bool is_small = spec_.space.size() <= kSmall && !plan_.budget_seconds;
    std::set<std::string_view> measured;
    for (const tune::Result& result : run_.results) measured.insert(result.id);
    std::vector<size_t> indexes;
    for (size_t index = 0; const tune::Judged& judged : run_.verdicts.candidates) {
      const bool is_due = (is_small && plan_.covers(index)) || measured.contains(judged.id);
      if (judged.verdict == tune::Verdict::kPending && is_due) indexes.push_back(index);
      ++index;
    }
    return indexes;
  }

  void measure(const TuneSetup& setup) {
    const CatchInterrupts interrupts;
    StatusLine status(options_.quiet);
    ReferenceGate references(spec_, setup.backend->device(), options_);
    const auto candidate = [&](size_t index) {
      if (!setup.backend->launches_kernels()) return spec_.space.candidate(index);
      tune::Candidate launchable = spec_.launchable(index);
      references.check(launchable);
      return launchable;
    };
    const auto save = [&](const auto& record) {
      if (!folder_) return;
      fingerprint_->check_unchanged();
      folder_->save(record);
    };
    tune::Bench bench{*setup.backend, candidate, save, save,
                      [&](const std::string& text) { status.show(text); }};
    if (gate_) {
      bench.judge = [&](std::span<const size_t> indexes) { judge(indexes, {}); };
      judge(judged_at_once(), bench.show_progress);
    }
    const int64_t failed_before = std::ranges::count_if(run_.results, &tune::Result::has_failed);
    int64_t retried = 0;
    bench.save_result = [&](const tune::Result& result) {
      save(result);
      if (result.is_retry) ++retried;
    };
    if (!options_.is_only_the_final) {
      tuned_.ending = tune::search_space(spec_.space, plan_, bench, run_);
    } else if (plan_.retries_failed) {
      // Retries are no new evaluations.
      plan_.max_evaluations = 0;
      tune::search_space(spec_.space, plan_, bench, run_);
    }
    if (!options_.replay) tell_of_retries(retried, failed_before - retried);
    // A recording has no new samples to give.
    if (!options_.replay) tune::hold_finals(plan_, bench, run_);
  }

  void tell_of_retries(int64_t retried, int64_t kept) {
    if (retried > 0)
      tuned_.warnings.push_back("Tried " + count_of(retried, "earlier failure") + " again.");
    if (kept > 0)
      tuned_.warnings.push_back("Kept " + count_of(kept, "earlier failure") +
                                " without trying again.");
  }

  void finish() {
    if (gate_ && folder_) folder_->save(run_.verdicts);
    tuned_.tuning = std::make_shared<render::Tuning>(std::move(run_));
    if (tuned_.folder) tuned_.page = write_reports(tuned_.tuning, *tuned_.folder);
  }

  const TuneOptions& options_;
  const tune::Spec& spec_;
  Tuned tuned_;
  std::unique_ptr<tune::RunFolder> folder_;
  std::unique_ptr<tune::Fingerprint> fingerprint_;
  std::unique_ptr<SpecGate> gate_;
  tune::Plan plan_;
  tune::Run run_;
};

Tuned replay(const TuneOptions& options, const Path& file) {
  if (options.out) check_out_folder(*options.out, ReportKind::kTuning);
  tune::Recording recording = tune::read_recording(file);
  tune::Spec spec{.file = file};
  if (options.spec) {
    const tune::Spec given = tune::read_spec(*options.spec);
    tune::restrict_to(given.space, recording);
    spec.depends = {given.file};
    spec.max_evaluations = given.max_evaluations;
  }
  if (recording.measurements.empty()) {
    throw Error(ErrorCode::kNoArtifact,
                file.string() + ": it has no measurements" +
                    (options.spec ? " of the spec's configurations" : ""),
                "Give the cache or T4 file of a run that measured some.");
  }
  spec.space = std::move(recording.space);
  Tuned tuned =
      Session(options, spec, options.out)
          .run({tune::make_replay_backend(recording.device, std::move(recording.measurements))});
  tuned.warnings = std::move(recording.warnings);
  return tuned;
}

// A run's folder may have come from elsewhere, so kerf never runs the command that it records.
void check_command_is_given(const TuneOptions& options, const tune::Spec& spec) {
  if (options.backend || !options.command.empty() || !spec.command.empty()) return;
  if (spec.source && !(options.is_only_the_final && options.out)) return;
  const Path folder = run_folder_of(options, spec, "command");
  if (!is_file(folder / "run.json")) return;
  const tune::RunHeader header = tune::read_header(JsonInput::read(folder / "run.json"));
  if (header.command.empty()) return;
  throw Error(ErrorCode::kUsage,
              folder.string() + ": it was measured with a command, and none is given",
              "Add it again at the end: -- " + shell_line({header.command}));
}

}  // namespace

Path write_reports(const std::shared_ptr<const render::Tuning>& tuning, const Path& folder) {
  render::write_json_file(normal_path(folder) / "report.json", render::tuning_document(tuning));
  return render::html::write_document(folder, render::html::document_of(*tuning));
}

tune::Spec read_spec_to_tune(const TuneOptions& options) {
  tune::Spec spec = tune::read_spec(options.spec.value_or("."));
  if (spec.space.size() == 0) {
    throw Error(ErrorCode::kNoArtifact,
                spec.file.string() + ": its constraints exclude every configuration",
                "Loosen them; `kerf space` counts what is left.");
  }
  return spec;
}

Path run_folder_of(const TuneOptions& options, const tune::Spec& spec, const std::string& backend) {
  if (options.out) return *options.out;
  std::string name = spec.space.kernel + '-' + backend;
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
  return options.shard ? options.shard->folder_in(Path("runs") / name) : Path("runs") / name;
}

Tuned tune_kernel(const TuneOptions& options) {
  if (options.replay) return replay(options, *options.replay);
  const tune::Spec spec = read_spec_to_tune(options);
  check_command_is_given(options, spec);
  const std::string backend = backend_name(options, spec);
  const Path folder = run_folder_of(options, spec, backend);
  check_out_folder(folder, ReportKind::kTuning);
  if (options.is_only_the_final) tune::check_has_results(folder);
  if (!tune::is_run_folder(folder) && !tune::shard_folders_in(folder).empty()) {
    throw Error(ErrorCode::kUsage, folder.string() + ": it holds shards that are not merged yet",
                "Finish them with --slurm or --shard, put them together with `kerf merge`, or "
                "give another --out.");
  }
  Session session(options, spec, folder);
  return session.run(set_up_backend(backend, options, spec, folder));
}

}  // namespace kerf::workflow
