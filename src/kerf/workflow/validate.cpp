#include "kerf/workflow/validate.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <algorithm>
#include <ctime>

#include "kerf/base/interrupt.h"
#include "kerf/base/status_line.h"
#include "kerf/base/text.h"
#include "kerf/read/project_file.h"
#include "kerf/read/unified_diff.h"
#include "kerf/review/settings.h"
#include "kerf/tune/digest.h"
#include "kerf/validate/correctness.h"
#include "kerf/validate/stages.h"
#include "kerf/workflow/review.h"
#include "kerf/workflow/validate_artifacts.h"

namespace kerf::workflow {
namespace {

using toolchain::Git;
using validate::some_of;
using validate::Texts;

// The stage test_policy reports these.
constexpr std::string_view kLooserTestRule = "T5";

void stop_if_interrupted() {
  if (was_interrupted()) throw Error(ErrorCode::kInterrupted, "interrupted", "Run it again.");
}

// A stage that cannot do its work has no result, and the others keep theirs.
template <class Step>
StageResult attempt(Step step) {
  stop_if_interrupted();
  try {
    return step();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kInterrupted) throw;
    return {StageStatus::kSkip, fmt::format("{}. {}", error.what(), error.help())};
  }
}

// Advice, so each of its findings is only a note here.
StageResult scan_result(const Review& review) {
  StageResult result{StageStatus::kInfo,
                     count_of(std::ssize(review.findings), "finding") + " for the reviewer"};
  for (const ReviewFinding& finding : review.findings) {
    if (finding.severity == ReviewSeverity::kNote || finding.rule == kLooserTestRule) continue;
    result.note(
        fmt::format("{}:{}: {}: {}", finding.file, finding.line, finding.rule, finding.message));
  }
  return result;
}

class Run {
 public:
  explicit Run(const ValidateInput& input)
      : config_(input.config),
        users_(input.repository),
        repository_(users_),
        change_(validate::resolve_change(input.change, users_, repository_)),
        project_(input.config ? read::read_project_file(*input.config)
                              : read::project_file_in(repository_.git(), change_.base)),
        settings_(input.with_options(validate::settings_in(project_.tables))),
        status_(input.quiet),
        bench_{settings_, result_} {
    bench_.show_progress = [this](std::string_view text) { status_.show(text); };
    result_.label = input.label;
    result_.generated_at = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
    result_.repository = users_.top();
    result_.base = change_.base;
    result_.head = change_.head;
    if (change_.patch_text) result_.patch_sha256 = tune::sha256(*change_.patch_text);
    result_.config = project_.source;
    result_.is_inconclusive_neutral = settings_.is_inconclusive_neutral;
  }

  Validation finish() && {
    try {
      if (merge()) {
        weigh_change();
        read_change();
        run_change();
      }
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kInterrupted) throw;
    }
    result_.was_interrupted = was_interrupted();
    validate::set_verdict(result_);
    return std::move(result_);
  }

 private:
  bool merge() {
    status_.show("Merging");
    const Git head = repository_.add_worktree("head", change_.base);
    StageResult& stage = result_.stage(MergeStage::kMergeSim);
    stage = validate::simulate_merge(change_, head, result_);
    if (!stage.passed()) return false;
    merged_ = head.commit("HEAD");
    bench_.folders = {repository_.add_worktree("base", change_.base).top(), head.top()};
    result_.folders = {bench_.folders.base, bench_.folders.head};
    patch_ = read::parse_unified_diff(repository_.git().diff(change_.base, merged_), "the change");
    result_.changed_paths = patch_.paths();
    if (patch_.files.empty()) stage.note("the change is empty, so base is compared with itself");
    if (std::ranges::count(result_.changed_paths, read::kProjectFileName) > 0)
      check_new_project_file(stage);
    if (has_uncommitted_work()) stage.note("the checkout's uncommitted edits are not validated");
    return true;
  }

  // Once merged, a file that kerf cannot read would stop every later run.
  void check_new_project_file(StageResult& stage) {
    try {
      const read::ProjectFile project = read::project_file_in(repository_.git(), merged_);
      validate::settings_in(project.tables);
      review::read_settings(project.tables["review"]);
      stage.note("the change edits kerf.toml, which takes effect only once it is merged");
    } catch (const Error& error) {
      if (error.code() == ErrorCode::kInterrupted) throw;
      stage.status = StageStatus::kFail;
      stage.reason = "the change leaves kerf.toml invalid";
      stage.findings.push_back({ReviewSeverity::kShouldFix, stage.reason + ": " + error.what()});
    }
  }

  bool has_uncommitted_work() const {
    if (!change_.head || change_.patch_text) return false;
    const auto ask = [&](const Texts& words) {
      return run_subprocess(users_.command(words)).standard_output;
    };
    return trim(ask({"rev-parse", "HEAD"})) == *change_.head &&
           !ask({"--no-optional-locks", "status", "--porcelain", "--untracked-files=no",
                 "--ignore-submodules"})
                .empty();
  }

  void weigh_change() {
    result_.moved_pins = validate::moved_compiler_pins(patch_, settings_);
    Texts shared = validate::shared_paths(result_.changed_paths, settings_);
    for (const std::string& pin : result_.moved_pins) {
      if (std::ranges::count(shared, pin) == 0) shared.push_back(pin);
    }
    result_.needs_cold_cache = !shared.empty();
    result_.cold_cache_reason = shared.empty()
                                    ? "the change touches no shared code"
                                    : "a JIT's cache key does not follow " + some_of(shared);
    result_.uncovered_archs = validate::named_archs(patch_);
    selection_ = validate::select_suites(result_.changed_paths, shared, settings_);
    result_.suites = selection_.suites;
    bench_.packages = validate::find_python_packages(bench_.folders, settings_.imports);
  }

  void read_change() {
    status_.show("Reading the diff");
    result_.stage(MergeStage::kDiffScan) = attempt([&] {
      result_.review = review_commits(repository_.git(), change_.base, merged_, config_);
      return scan_result(*result_.review);
    });
    patch_in_context_ = patch_;  // In case the whole files are too large.
    result_.stage(MergeStage::kTestPolicy) = attempt([&] {
      patch_in_context_ = whole_patch(repository_.git(), change_.base, merged_);
      return validate::check_test_policy(patch_in_context_);
    });
  }

  void run_change() {
    StageResult& runtime = result_.stage(MergeStage::kRuntimeCompat);
    runtime = attempt([&] { return validate::check_runtime(bench_); });

    // After the builds, which would leave the GPU locked and unused.
    status_.show("Looking for an idle GPU");
    validate::GpuClaim gpu(settings_.gpu);
    StageResult& claim = result_.stage(MergeStage::kGpuClaim);
    claim = attempt([&] { return gpu.claim(result_); });
    bench_.gpu_environment = gpu.environment();
    std::erase(result_.uncovered_archs, result_.arch);

    validate::Correctness tests(bench_, patch_in_context_);
    StageResult& correctness = result_.stage(MergeStage::kCorrectness);
    StageResult& perf = result_.stage(MergeStage::kPerf);
    if (runtime.passed() && claim.passed()) {
      correctness = attempt([&] { return tests.check(selection_); });
      perf = attempt([&] { return validate::check_perf(bench_, selection_, gpu); });
    } else {
      correctness.reason = runtime.passed() ? "no GPU was claimed" : "runtime_compat did not pass";
      perf.reason = correctness.reason;
    }
    // After the tests, during which a JIT may write them.
    if (!settings_.artifacts.empty()) {
      StageResult& scan = result_.stage(MergeStage::kDiffScan);
      scan = validate::combined({scan, attempt([&] { return diff_artifacts(bench_); })});
    }
    const StageResult tried = attempt([&] { return tests.try_new_tests_on_base(); });
    if (!tried.passed()) correctness.note("new tests were not tried on base: " + tried.reason);
    std::ranges::copy(tried.findings, std::back_inserter(correctness.findings));
  }

  // First, so that no Ctrl-C can end kerf while the worktrees exist.
  CatchInterrupts interrupts_;
  std::optional<Path> config_;
  Git users_;
  toolchain::ScratchRepository repository_;
  validate::ResolvedChange change_;
  read::ProjectFile project_;
  validate::Settings settings_;
  StatusLine status_;
  Validation result_;
  validate::Workbench bench_;
  std::string merged_;
  Patch patch_;
  Patch patch_in_context_;
  validate::Selection selection_;
};

}  // namespace

Validation validate_change(const ValidateInput& input) { return Run(input).finish(); }

}  // namespace kerf::workflow
