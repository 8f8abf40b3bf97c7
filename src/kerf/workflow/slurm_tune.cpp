#include "kerf/workflow/slurm_tune.h"

#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/interrupt.h"
#include "kerf/base/text.h"
#include "kerf/tune/digest.h"
#include "kerf/tune/fingerprint.h"
#include "kerf/tune/merge.h"
#include "kerf/workflow/merge.h"
#include "kerf/workflow/out_folder.h"
#include "kerf/workflow/slurm_watch.h"
#include "kerf/workflow/tune_setup.h"

namespace kerf::workflow {
namespace {

constexpr int64_t kDefaultShards = 4;

std::optional<tune::RunHeader> header_in(const Path& folder) {
  if (!is_file(folder / "run.json")) return std::nullopt;
  return tune::read_header(JsonInput::read(folder / "run.json"));
}

bool has_results(const Path& folder) {
  return tune::is_run_folder(folder) && !tune::read_run(folder).results.empty();
}

bool is_finished(const Path& folder) {
  if (!tune::is_run_folder(folder)) return false;
  const std::optional<tune::ShardRecord> shard = tune::Snapshot::read(folder).header.shard;
  return shard && shard->is_finished;
}

void check_is_for_shards(const Path& run) {
  const std::optional<tune::RunHeader> header = header_in(run);
  if ((header && header->merge) || !has_results(run)) return;
  throw Error(ErrorCode::kUsage, run.string() + ": it holds a run that was not split into shards",
              "Give a new --out, or resume that run without --slurm.");
}

// A run keeps the split that its jobs or shards have.
int64_t count_shards(const Path& run, const std::optional<tune::SlurmRecord>& record,
                     std::optional<int64_t> wanted, int64_t candidates) {
  std::optional<int64_t> before;
  if (record && !record->jobs.empty()) before = record->shards;
  for (const Path& folder : tune::shard_folders_in(run)) {
    const std::optional<tune::RunHeader> header = header_in(folder);
    if (header && header->shard) before = header->shard->which.count;
  }
  const int64_t count = std::min(wanted.value_or(kDefaultShards), candidates);
  if (!before) return count;
  if (!wanted || wanted == before || count == before) return *before;
  throw Error(ErrorCode::kUsage,
              fmt::format("--shards {}: {} was split into {}", *wanted, run.string(), *before),
              "Leave out --shards, or give a new --out.");
}

// What a task would refuse only after its wait in the queue, and a finished run would hide. The
// device is for the tasks to check, and so is a program that only the nodes have.
void check_can_resume(const Path& run, const TuneOptions& options, const tune::Spec& spec,
                      const std::string& backend) {
  const TuneSetup setup = describe_setup(backend, options, spec);
  const tune::Fingerprint fingerprint = tune::fingerprint_of(spec, setup.programs);
  std::vector<std::string> odd_shards;
  std::vector<std::string> changes;
  bool does_one_fit = false;
  for (const Path& folder : tune::shard_folders_in(run)) {
    const tune::RunHeader before = header_in(folder).value_or(tune::RunHeader());
    tune::RunHeader now = before;
    now.command = setup.command;
    now.timing = setup.timing;
    for (const auto& [name, digest] : fingerprint.digests()) now.digests[name] = digest;
    const std::vector<std::string> found = tune::differences(before, now);
    if (!has_results(folder)) {
      if (!found.empty()) tune::RunFolder(folder).mark_unfinished();
    } else if (found.empty()) {
      does_one_fit = true;
    } else {
      odd_shards.push_back(folder.string());
      changes = found;
    }
  }
  if (odd_shards.empty()) return;
  if (!does_one_fit) throw tune::cannot_resume(run, changes);
  throw Error(ErrorCode::kUsage, tune::cannot_resume(run, changes).what(),
              "Some shards began before the change and some after it. Remove " +
                  join(odd_shards, ", ") + " to measure that part again, or give a new --out.");
}

// The shards retry their own failures, and know nothing of these.
bool has_failures_of_a_final(const Path& run) {
  return tune::is_run_folder(run) &&
         std::ranges::any_of(tune::read_run(run).results, [](const tune::Result& each) {
           return each.shard == 0 && each.has_failed();
         });
}

class SlurmRun {
 public:
  SlurmRun(SlurmScripts scripts, const SlurmOptions& slurm, std::vector<std::string> sbatch,
           std::optional<tune::SlurmRecord> record, bool quiet)
      : scripts_(std::move(scripts)),
        most_resubmissions_(slurm.most_resubmissions),
        record_(std::move(record)),
        sbatch_(std::move(sbatch)),
        queue_(scripts_, sbatch_, record_to_keep()),
        status_(quiet) {}

  Tuned run(const Path& shown_as) {
    const CatchInterrupts interrupts;
    try {
      measure_shards();
      Tuned tuned = merge_runs({shown_as}, shown_as, false);
      if (tune::awaits_final(tuned.tuning->report) || scripts_.retries_in_final) {
        tuned.tuning = hold_final();
        // The job may have been killed between its final and its reports.
        tuned.page = write_reports(tuned.tuning, scripts_.run);
      }
      tuned.warnings.insert(tuned.warnings.begin(), remarks_.begin(), remarks_.end());
      return tuned;
    } catch (const Error& error) {
      const std::string cancel = queue_.cancel_command();
      const std::string jobs = cancel.empty() ? "" : " Its jobs go on; `" + cancel + "` ends them.";
      if (error.code() != ErrorCode::kInterrupted)
        throw Error(error.code(), error.what(), error.help() + jobs);
      throw Error(error.code(), "interrupted while watching " + shown_as.string(),
                  "The same command takes the run up again." + jobs);
    }
  }

 private:
  std::string options_digest() const {
    return tune::sha256(fmt::format("{} --shards={} -- {}", shell_line({scripts_.options}),
                                    scripts_.shards, shell_line({scripts_.command})));
  }

  tune::SlurmRecord record_to_keep() const {
    tune::SlurmRecord record = record_.value_or(tune::SlurmRecord{0, options_digest()});
    record.shards = scripts_.shards;
    return record;
  }

  Path folder_of(int64_t shard) const {
    return tune::Shard{shard, scripts_.shards}.folder_in(scripts_.run);
  }

  // With other options, such as a larger --max-evals, a finished shard may have more to do.
  void reopen_shards() {
    if (!queue_.cancel_command().empty()) {
      throw Error(ErrorCode::kUsage,
                  scripts_.run.string() + ": its jobs in the queue were given other options",
                  "Give the same options as then, or wait for the jobs to end.");
    }
    for (const Path& folder : tune::shard_folders_in(scripts_.run))
      tune::RunFolder(folder).mark_unfinished();
    queue_.start_over(options_digest());
  }

  // Jobs that have ended bind nothing, so a run can go on with more time or in another partition.
  void check_same_sbatch() const {
    if (!record_ || !record_->sbatch || record_->sbatch == sbatch_) return;
    if (queue_.cancel_command().empty()) return;
    throw Error(ErrorCode::kUsage,
                fmt::format("{}: its jobs in the queue were given another --sbatch: {}",
                            scripts_.run.string(),
                            record_->sbatch->empty() ? "none" : join(*record_->sbatch, " ")),
                "Give the same as then, or end the jobs first; their results are kept.");
  }

  void measure_shards() {
    SlurmQueue::Tasks now = record_ ? queue_.look() : SlurmQueue::Tasks();
    check_same_sbatch();
    if (!record_ || record_->options_sha256 != options_digest()) reopen_shards();
    SlurmGoal goal{.is_done = [&](int64_t shard) { return is_finished(folder_of(shard)); },
                   .most_resubmissions = most_resubmissions_};
    for (int64_t shard = 1; shard <= scripts_.shards; ++shard) goal.tasks.push_back(shard);
    remarks_ = see_through(goal, std::move(now), queue_, scripts_, status_);
  }

  std::shared_ptr<const render::Tuning> hold_final() {
    std::shared_ptr<const render::Tuning> tuning;
    const Path journal = scripts_.run / "results.jsonl";
    const uintmax_t merged_bytes = std::filesystem::file_size(journal);
    const auto is_decided = [&](int64_t /*task*/) {
      if (std::filesystem::file_size(journal) == merged_bytes) return false;
      tuning = std::make_shared<render::Tuning>(tune::read_run(scripts_.run));
      return !tune::awaits_final(tuning->report);
    };
    for (std::string& remark : see_through({{kFinalTask}, is_decided, most_resubmissions_}, {},
                                           queue_, scripts_, status_))
      remarks_.push_back(std::move(remark));
    return tuning;
  }

  SlurmScripts scripts_;
  int64_t most_resubmissions_;
  std::optional<tune::SlurmRecord> record_;  ///< As it was found.
  std::vector<std::string> sbatch_;
  SlurmQueue queue_;
  StatusLine status_;
  std::vector<std::string> remarks_;
};

}  // namespace

Tuned tune_on_slurm(const TuneOptions& options, const SlurmOptions& slurm) {
  const std::vector<std::string> sbatch = toolchain::sbatch_options(slurm.sbatch);
  const tune::Spec spec = read_spec_to_tune(options);
  const std::string backend = backend_name(options, spec);
  const Path run = run_folder_of(options, spec, backend);
  check_out_folder(run, ReportKind::kTuning);
  toolchain::check_slurm_is_here();
  check_is_for_shards(run);
  const Descriptor watching = tune::try_to_lock(run / tune::kSlurmFolder);
  if (!watching) {
    throw Error(ErrorCode::kUsage, run.string() + ": another kerf is watching its jobs",
                "Wait for it, or give another --out. `kerf report` shows how far they are.");
  }
  check_can_resume(run, options, spec, backend);
  std::optional<tune::SlurmRecord> record = tune::read_slurm_record(run);
  SlurmScripts scripts{std::filesystem::canonical(run),
                       count_shards(run, record, slurm.shards, std::ssize(spec.space)),
                       slurm.task_options, options.command};
  scripts.retries_in_final = options.retry_failed && has_failures_of_a_final(run);
  scripts.options.insert(scripts.options.begin(), normal_path(spec.file).string());
  Tuned tuned =
      SlurmRun(std::move(scripts), slurm, sbatch, std::move(record), options.quiet).run(run);
  if (!toolchain::asks_for_gpu(sbatch)) {
    tuned.warnings.emplace_back(
        "No --sbatch option asked for a GPU, as --gpus=1 does, so tasks may have shared a device.");
  }
  return tuned;
}

}  // namespace kerf::workflow
