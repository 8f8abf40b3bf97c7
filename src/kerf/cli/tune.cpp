#include "kerf/workflow/tune.h"

#include <algorithm>
#include <array>
#include <set>

#include "kerf/base/text.h"
#include "kerf/cli/tuning_outcome.h"
#include "kerf/cli/written_files.h"
#include "kerf/workflow/estimate.h"
#include "kerf/workflow/slurm_refusal.h"
#include "kerf/workflow/slurm_tune.h"

namespace kerf::cli {
namespace {

constexpr int64_t kMostRepeats = 1'000'000;

std::optional<double> duration(const Arguments& arguments, const std::string& name) {
  constexpr std::array<std::pair<std::string_view, double>, 7> kUnits = {
      {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"hr", 3600}}};
  const std::optional<std::string> given = arguments.text(name);
  if (!given) return std::nullopt;
  const std::string lower = to_lower(trim(*given));
  for (const auto& [unit, seconds] : kUnits) {
    if (!lower.ends_with(unit)) continue;
    const std::optional<double> count =
        parse_number(trim(std::string_view(lower).substr(0, lower.size() - unit.size())));
    if (count && *count > 0 && *count < 1e9) return *count * seconds;
  }
  throw Error(ErrorCode::kUsage, name + ' ' + *given + ": it is not a length of time",
              "For example: 90, 90s, 30m or 2h.");
}

tune::Strategy strategy_from(const Arguments& arguments) {
  const std::string name = arguments.text("--strategy").value_or("model");
  for (const auto each :
       {tune::Strategy::kModel, tune::Strategy::kRandom, tune::Strategy::kExhaustive}) {
    if (name == tune::strategy_name(each)) return each;
  }
  throw Error(ErrorCode::kUsage, "--strategy " + name + ": there is no such search",
              "Give model, random or exhaustive.");
}

std::string unsafe_reason(const Arguments& arguments) {
  std::string reason = arguments.text("--reason").value_or("");
  if (arguments.has("--allow-unsafe") ? !trim(reason).empty() : !arguments.has("--reason"))
    return reason;
  throw Error(
      ErrorCode::kUsage, "--allow-unsafe and --reason TEXT need each other",
      "A refused kernel can hang the GPU. Say why it should run; the report will repeat it.");
}

Outcome run_model(const Arguments& arguments) {
  for (const char* name : {"--device", "--warm-cache", "--", "--protocol", "--warmup", "--repeats",
                           "--timeout", "--allow-unsafe", "--rejected", "--t4", "--retry-failed",
                           "--shard", "--final", "--slurm", "--shards", "--sbatch", "--resubmit"}) {
    if (!arguments.has(name)) continue;
    throw Error(ErrorCode::kUsage, std::string(name) + " is for a back end that measures",
                "Leave it out: the model runs nothing.");
  }
  const workflow::TuneOptions options = tune_options_from(arguments);
  if (!options.arch) {
    throw Error(ErrorCode::kUsage, "the model back end needs --arch",
                "For example: kerf tune kernel.toml --backend model --arch sm_90");
  }
  const render::Estimated estimated =
      workflow::estimate_space(options, *options.arch, arguments.text("--results"));
  Outcome outcome{render::estimates_document(estimated),
                  render::estimates_page(estimated, view_from(arguments)),
                  render::estimate_notices(estimated)};
  const tune::RunReport& report = estimated.tuning->report;
  if (estimated.estimates->tiers().empty()) {
    outcome.exit_status =
        report.refused == std::ssize(report.candidates) ? kExitAgainst : kExitNoVerdict;
  }
  if (options.out)
    write_outcome(*options.out, "report.json", render::html::document_of(estimated), outcome);
  return outcome;
}

// Every other option is for the tasks, so one that is added later reaches them too.
std::vector<std::string> task_options(const Arguments& arguments) {
  static const std::set<std::string> kOwn = {"SPEC",     "--out",      "--slurm",
                                             "--shards", "--sbatch",   "--resubmit",
                                             "--full",   "--rejected", "--t4"};
  std::vector<std::string> words;
  for (const Option& option : tune_command().options) {
    if (!arguments.has(option.name) || kOwn.contains(option.name)) continue;
    words.push_back(option.name +
                    (option.value.empty() ? "" : '=' + arguments.text(option.name).value()));
  }
  return words;
}

std::optional<workflow::SlurmOptions> slurm_options_from(const Arguments& arguments) {
  if (arguments.has("--slurm")) {
    return workflow::SlurmOptions{arguments.integer("--shards", 1, tune::kMostShards),
                                  arguments.integer("--resubmit", 0, 1000).value_or(2),
                                  arguments.all("--sbatch"), task_options(arguments)};
  }
  for (const std::string name : {"--shards", "--sbatch", "--resubmit"}) {
    if (!arguments.has(name)) continue;
    throw Error(ErrorCode::kUsage, name + " is for --slurm",
                "Add --slurm, or measure one part here with --shard I/N.");
  }
  return std::nullopt;
}

Outcome run(const Arguments& arguments) {
  if (arguments.text("--backend") == "model") return run_model(arguments);
  if (arguments.has("--results")) {
    throw Error(ErrorCode::kUsage, "--results is for --backend model",
                "To tune on recorded measurements, give them as --replay.");
  }
  check_t4_target(arguments, arguments.text("--replay"));
  const workflow::TuneOptions options = tune_options_from(arguments);
  const std::optional<workflow::SlurmOptions> slurm = slurm_options_from(arguments);
  if (slurm) return tuned_outcome(arguments, workflow::tune_on_slurm(options, *slurm));
  try {
    return tuned_outcome(arguments, workflow::tune_kernel(options));
  } catch (const Error& error) {
    if (options.out) workflow::leave_refusal(error, *options.out);
    throw;
  }
}

}  // namespace

workflow::TuneOptions tune_options_from(const Arguments& arguments) {
  for (const char* name :
       {"--backend", "--device", "--warm-cache", "--", "--protocol", "--warmup", "--repeats",
        "--timeout", "--arch", "--cc", "--strict", "--retry-failed", "--final", "--slurm"}) {
    arguments.allow_one_of({"--replay", name});
  }
  arguments.allow_one_of({"--arch", "--cc"});
  arguments.allow_one_of({"--shard", "--final", "--slurm"});
  const std::optional<std::string> shard = arguments.text("--shard");
  const std::optional<std::string> protocol = arguments.text("--protocol");
  if (protocol && protocol != "worker" && protocol != "plain") {
    throw Error(ErrorCode::kUsage, "--protocol " + *protocol + ": there is no such protocol",
                "Give worker or plain.");
  }
  return {.spec = arguments.text("SPEC"),
          .replay = arguments.text("--replay"),
          .out = arguments.text("--out"),
          .backend = arguments.text("--backend"),
          .device = arguments.text("--device").value_or(""),
          .warm_cache = arguments.has("--warm-cache"),
          .command = arguments.all("--"),
          .protocol = protocol,
          .strategy = strategy_from(arguments),
          .seed = static_cast<uint64_t>(arguments.integer("--seed").value_or(0)),
          .max_evaluations = arguments.integer("--max-evals", 1),
          .budget_seconds = duration(arguments, "--budget"),
          .warmup = arguments.integer("--warmup", 0, kMostRepeats),
          .repeats = arguments.integer("--repeats", 1, kMostRepeats),
          .timeout_seconds = duration(arguments, "--timeout"),
          .allow_unsafe_reason = unsafe_reason(arguments),
          .quiet = arguments.has("--quiet"),
          .arch = arguments.text(arguments.has("--cc") ? "--cc" : "--arch"),
          .strict = arguments.has("--strict"),
          .retry_failed = arguments.has("--retry-failed"),
          .shard = shard ? std::optional(tune::parse_shard(*shard)) : std::nullopt,
          .is_only_the_final = arguments.has("--final")};
}

Command tune_command() {
  return {
      .name = "tune",
      .summary = "Find the fastest safe and correct configuration of a kernel",
      .options = with_tuning_views(
          {{"SPEC", "SPEC", "A kernel.toml, its folder, or a T1 file (./kernel.toml)"},
           {"--backend", "NAME", "cuda, hip, opencl, model, or command for your own after --"},
           {"--device", "DEVICE",
            "Its number in kerf-runner --list, or a piece of its name (the first)"},
           {"--warm-cache", "", "Do not flush the L2 cache before each timed launch"},
           {"--protocol", "NAME", "How the command answers: worker, or plain (if it has a {name})"},
           {"--replay", "FILE", "Take the measurements from a Kernel Tuner cache or a T4 file"},
           {"--out", "DIR",
            "The run's folder, with report.html; a rerun resumes it (runs/KERNEL-BACKEND)"},
           {"--strategy", "NAME", "model, random or exhaustive (model)"},
           {"--max-evals", "N", "Stop once the run has evaluated this many candidates"},
           {"--budget", "TIME", "Stop searching after this long, as 90s, 30m or 2h"},
           {"--seed", "N", "Of the search (0)"},
           {"--warmup", "N", "Untimed launches of each candidate (the spec's, or 20)"},
           {"--repeats", "N", "Timed launches of each candidate (the spec's, or 100)"},
           {"--timeout", "TIME", "The watchdog's limit for one candidate (the spec's, or 60s)"},
           {"--retry-failed", "", "Measure again what failed to build, crashed or timed out"},
           {"--arch", "GPU", "The GPU that the model estimates for, or that a command runs on"},
           {"--cc", "X.Y", "The same as --arch"},
           {"--results", "RUN", "Measurements to hold the model against: a run or a recording"},
           {"--strict", "", "Refuse threads that exit before a barrier, as OpenCL does"},
           {"--allow-unsafe", "", "Also time candidates that the gate refused; needs --reason"},
           {"--reason", "TEXT", "Why, for the report"},
           {"--shard", "I/N", "Measure only the Ith of N parts of the space, for kerf merge"},
           {"--final", "",
            "Search no more, and only measure the finalists again, as after a merge"},
           {"--slurm", "",
            "Measure the shards as a Slurm job array, merge them, and hold the final"},
           {"--shards", "N", "How many tasks the array has (4)"},
           {"--sbatch", "OPTIONS", "For sbatch, as --sbatch='--gpus=1 -p gpu'; may be repeated",
            true},
           {"--resubmit", "N", "How often a lost task is submitted again (2)"},
           {"--full", "", "List every candidate"}}),
      .run = run,
      .runs_program = true,
      .examples = {{"tune kernel.toml --budget 30m --out run",
                    "Search for up to half an hour; the same command resumes"},
                   {"tune kernel.toml -- python worker.py", "Measure with a benchmark of your own"},
                   {"tune kernel.toml --backend model --arch MI300X", "Estimate, with no GPU"},
                   {"tune kernel.toml --slurm --shards 8 --sbatch='--gpus=1' --out cluster",
                    "Share the work among the tasks of a Slurm job array"}}};
}

}  // namespace kerf::cli
