#include "runner/staged_run.h"

#include <fmt/format.h>
#include <algorithm>
#include <iostream>

#include "kerf/base/text.h"
#include "kerf/tune/finals.h"
#include "kerf/tune/journal.h"
#include "kerf/tune/run_folder.h"
#include "kerf/tune/runner_client.h"
#include "kerf/tune/stage_file.h"

namespace kerf::runner {
namespace {

using tune::Measurement;

class StagedBackend : public tune::Backend {
 public:
  // The kernels run in a second copy of this program, which this one watches.
  StagedBackend(const tune::Stage& stage, const tune::DeviceChoice& choice, const Path& folder)
      : stage_(stage),
        folder_(folder),
        runner_(std::filesystem::read_symlink("/proc/self/exe"), choice, folder) {}

  tune::Device device() override {
    tune::Device device = runner_.device();
    if (!stage_.target.compiler.empty()) device.compiler = stage_.target.compiler;
    if (device.arch == stage_.target.arch) return device;
    throw Error(ErrorCode::kNoGpu,
                fmt::format("{}: it was gated and built for {}, but {} is {}", folder_.string(),
                            stage_.target.arch, device.name,
                            device.arch.empty() ? "of an unknown architecture" : device.arch),
                "A verdict holds for one architecture. Stage it again with that --arch, or choose "
                "another GPU with --device (see --list).");
  }

  bool launches_kernels() const override { return false; }

  Measurement measure(const tune::Candidate& candidate, const tune::Timing& timing) override {
    const tune::StagedCandidate& staged = stage_.candidates[candidate.index];
    if (staged.launch) return runner_.measure(*staged.launch, staged.reference, timing);
    return {.status = Measurement::Status::kBuildFailed,
            .detail = staged.has_failed() ? staged.build_failure : "it was not staged"};
  }

 private:
  const tune::Stage& stage_;
  Path folder_;
  tune::RunnerClient runner_;
};

tune::Stage read_stage_in(const Path& folder) {
  if (is_file(folder / tune::kStageFile)) return tune::read_stage(folder / tune::kStageFile);
  throw Error(ErrorCode::kNoArtifact,
              fmt::format("{}: it has no {}", folder.string(), tune::kStageFile),
              "Give a folder that `kerf stage` wrote.");
}

tune::Verdicts read_verdicts_of(const tune::Stage& stage, const Path& folder) {
  const JsonInput root = JsonInput::read(folder / "verdicts.json");
  tune::Verdicts verdicts = tune::read_verdicts(root);
  if (verdicts.arch != stage.target.arch)
    throw root["cc"].malformed("the binaries were built for " + stage.target.arch);
  bool matches = verdicts.candidates.size() == stage.space.size();
  for (size_t index = 0; matches && index < stage.space.size(); ++index)
    matches = verdicts.candidates[index].id == stage.space.candidate(index).id;
  if (!matches) throw root["candidates"].malformed("these are not the staged candidates");
  return verdicts;
}

// Every line carries what the time cannot be trusted for, as lines get copied about alone.
std::string result_line(const tune::Result& result, const tune::Verdicts& verdicts) {
  const auto judged = std::ranges::find(verdicts.candidates, result.id, &tune::Judged::id);
  const Measurement& measured = result.measurement;
  std::string line = fmt::format("{}: {}", judged->config, tune::status_name(measured.status));
  if (const auto summary = result.summary()) {
    line += fmt::format(", {}, output {}", duration_text(summary->median * 1e6),
                        measured.checked ? "checked" : "NOT CHECKED");
  } else {
    line += ": " + measured.detail;
  }
  if (judged->verdict == tune::Verdict::kDisqualified) line += " (REFUSED by the gate)";
  if (judged->verdict == tune::Verdict::kUngated) line += " (NO GATE RAN)";
  return printable(line);
}

}  // namespace

void run_staged(const Path& folder, tune::DeviceChoice choice, tune::Plan plan, const Part& part) {
  const tune::Stage stage = read_stage_in(folder);
  tune::RunHeader header = tune::read_header(JsonInput::read(folder / "run.json"));
  tune::Verdicts verdicts = read_verdicts_of(stage, folder);
  if (part.is_only_the_final) tune::check_has_results(folder);
  tune::RunFolder saved(part.shard ? part.shard->folder_in(folder) : folder);

  choice.backend = stage.target.backend;
  choice.preferred_arch = stage.target.arch;
  StagedBackend backend(stage, choice, folder);
  header.device = backend.device();
  if (!part.is_only_the_final) header.strategy = tune::strategy_text(plan.strategy, plan.seed);
  plan.timing = {header.timing.warmup, header.timing.repeats, stage.timeout_seconds};
  plan.measures_refused = !header.allow_unsafe_reason.empty();
  if (!plan.max_evaluations && !plan.budget_seconds) {
    plan.max_evaluations = stage.max_evaluations;
    plan.budget_seconds = stage.budget_seconds;
  }
  header.merge.reset();
  if (part.shard) header.shard = plan.narrow_to(*part.shard, stage.space);
  tune::Run run = saved.begin(header, std::move(verdicts));

  const auto print = [](const std::string& line) { std::cout << line << '\n' << std::flush; };
  print(printable(fmt::format("Measuring {} on {} ({}, {}), with a {} cache.", header.kernel,
                              header.device.name, header.device.arch, header.device.driver,
                              header.device.cache_policy)));
  const tune::Bench bench{backend, [&](size_t index) { return stage.space.candidate(index); },
                          [&](const tune::Result& result) {
                            saved.save(result);
                            print(result_line(result, run.verdicts));
                          },
                          [&](const tune::Final& final) { saved.save(final); },
                          [](const std::string& /*progress*/) {}};
  const CatchInterrupts interrupts;
  try {
    if (!part.is_only_the_final) tune::search_space(stage.space, plan, bench, run);
    tune::hold_finals(plan, bench, run);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kInterrupted) throw;
    throw Error(error.code(), "interrupted; the results so far are saved",
                "Run it again to resume.");
  }
  const std::string name = shell_quoted(folder.string());
  if (!part.shard) {
    print(
        fmt::format("Saved. For the winner, and to bring report.html and report.json up to date, "
                    "run: kerf report {0} --out {0}",
                    name));
    return;
  }
  saved.mark_finished();
  print(fmt::format("Saved shard {0}. With all of them there, run: kerf merge {1} --out {1}",
                    part.shard->text(), name));
}

}  // namespace kerf::runner
