#include "kerf/validate/correctness.h"

#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/text.h"
#include "kerf/review/names.h"
#include "kerf/toolchain/git.h"
#include "kerf/validate/lost_tests.h"
#include "kerf/validate/new_tests.h"
#include "kerf/validate/stages.h"

namespace kerf::validate {
namespace {

constexpr MergeStage kStage = MergeStage::kCorrectness;
// The shell's statuses for a program that cannot be run, and for one that is not there.
constexpr int kCannotExecute = 126;
constexpr int kNotFound = 127;
// The shell adds a signal's number to this.
constexpr int kSignalled = 128;
// Only the end of a longer output is kept, so it may not name every test.
constexpr size_t kWholeOutputBytes = 1 << 20;
constexpr std::string_view kReturnedValueWarning = "PytestReturnNotNoneWarning";

// A Python file, or a pytest id, may stand for the command that runs it.
std::string command_for(const std::string& target, const Path& folder) {
  const std::string file = target.substr(0, target.find("::"));
  if (!file.ends_with(".py") || file.starts_with("./") || !is_file(folder / file)) return target;
  const std::string source = '\n' + read_file(folder / file, limits::kSourceFileBytes);
  if (file != target || contains_any(source, {"\ndef test", "\nclass Test", "    def test"}))
    return shell_line({.words = {"python3", "-m", "pytest", "-q", target}});
  return shell_line({.words = {"python3", target}});
}

// pytest names only the file when it cannot collect the tests in it.
bool failed_in(const read::TestLog& log, const std::string& test) {
  return log.failed.contains(test) || log.failed.contains(test.substr(0, test.find("::")));
}

template <class Predicate>
Texts tests_where(const std::set<std::string>& tests, Predicate holds) {
  Texts found;
  std::ranges::copy_if(tests, std::back_inserter(found), holds);
  return found;
}

Texts passed_only_in(const read::TestLog& log, const read::TestLog& other) {
  return tests_where(log.passed, [&](const std::string& test) {
    return !other.passed.contains(test) && !failed_in(other, test);
  });
}

bool was_cut_short(const SubprocessResult& result) {
  return result.timed_out || result.signal || result.exit_status > kSignalled;
}

// So that an old failure in a file that moved is still an old one.
std::set<std::string> with_new_paths(const std::set<std::string>& tests, const Patch& patch) {
  std::set<std::string> moved;
  for (const std::string& test : tests) {
    const std::string path = test.substr(0, test.find("::"));
    const auto file = std::ranges::find(patch.files, path, &FilePatch::old_path);
    const bool is_kept = file != patch.files.end() && !file->new_path.empty();
    moved.insert(is_kept ? file->new_path + test.substr(path.size()) : test);
  }
  return moved;
}

bool has_tests(const FilePatch& file) {
  return !file.new_path.empty() && review::is_test_path(file.new_path) &&
         !is_document(file.new_path);
}

bool only_grows(const FilePatch& file) {
  return !file.hunks.empty() && std::ranges::all_of(file.hunks, [](const Hunk& hunk) {
    return std::ranges::count(hunk.lines, DiffLine::Kind::kRemoved, &DiffLine::kind) == 0;
  });
}

void copy_to_base(const Workbench& bench, const Texts& paths) {
  const Path list = bench.folders.base.parent_path() / "tests-to-copy";
  write_file(list, join(paths, {"\0", 1}));
  toolchain::Git(bench.folders.base)
      .output({"checkout", "--quiet", bench.validation.merged_tree.value(), "--pathspec-file-nul",
               "--pathspec-from-file=" + list.string()});
}

SubprocessResult run_with_head_tests(const Workbench& bench, const std::string& line) {
  SubprocessResult result = bench.run(kStage, Side::kBase, line);
  bench.validation.commands.back().side = "base_with_head_tests";
  return result;
}

}  // namespace

Correctness::Trial Correctness::run(const BySide<std::string>& commands) const {
  Trial trial{commands.head};
  for (const Side side : kSides) {
    trial.results[side] = bench_.run(kStage, side, commands[side]);
    trial.logs[side] = read::read_test_log(trial.results[side].output);
  }
  trial.logs.base.passed = with_new_paths(trial.logs.base.passed, patch_);
  trial.logs.base.failed = with_new_paths(trial.logs.base.failed, patch_);
  return trial;
}

std::optional<StageResult> Correctness::try_target(const std::string& target,
                                                   std::vector<Trial>& trials) const {
  const std::string path = target.substr(0, target.find("::"));
  const auto file = std::ranges::find(patch_.files, path, &FilePatch::old_path);
  const bool is_gone =
      path.ends_with(".py") && file != patch_.files.end() && file->new_path != path;
  if (is_gone && file->new_path.empty()) {
    const std::string reason = "head deletes " + path + ", so its tests no longer run";
    return StageResult{StageStatus::kFail, reason, {{ReviewSeverity::kShouldFix, reason}}};
  }
  const std::string on_head = is_gone ? file->new_path + target.substr(path.size()) : target;
  const std::string command = command_for(on_head, bench_.folders.head);
  trials.push_back(run({is_gone ? command_for(target, bench_.folders.base) : command, command}));

  StageResult notes{StageStatus::kPass, "head passes"};
  if (is_gone)
    notes.note(fmt::format("head runs {} for {}; change the setting to match", on_head, target));
  if (contains(trials.back().results.head.output, kReturnedValueWarning)) {
    const Path script = bench_.folders.head / on_head;
    if (command != on_head && is_file(script) &&
        contains(read_file(script, limits::kSourceFileBytes), "__main__")) {
      trials.push_back(run({shell_line({.words = {"python3", target}}),
                            shell_line({.words = {"python3", on_head}})}));
    } else {
      notes.note("a test of " + command +
                 " returns a value, and pytest passes it even if that is False");
    }
  }
  return notes.findings.empty() ? std::nullopt : std::optional(notes);
}

void Correctness::add_lost_tests(const Trial& trial, const Texts& added,
                                 StageResult& result) const {
  const read::TestLog& head = trial.logs.head;
  const Texts gone = passed_only_in(trial.logs.base, head);
  if (gone.empty() || result.status == StageStatus::kFail) return;
  const std::string unshown = "head's output does not show whether it still runs " + some_of(gone);
  if (trial.results.head.output.size() >= kWholeOutputBytes) {
    result.note(unshown);
    return;
  }
  // Head's runner only counts its tests, so a lost one would not show.
  const bool hides_failures = !head.failure_summary.empty() && head.failed.empty();
  if ((head.has_passes || hides_failures) && head.passed.empty()) {
    result.note(unshown);
    if (result.passed())
      result.reason = "head's output names no test that passes, though base's does";
    result.status = StageStatus::kSkip;
    return;
  }
  const Texts lost =
      without_renamed(gone, added, patch_, head.not_judged > trial.logs.base.not_judged);
  if (lost.empty()) {
    result.note("head renames or moves " + some_of(gone));
    return;
  }
  result.status = StageStatus::kFail;
  result.reason = fmt::format("head no longer runs {}, which base passes", some_of(lost));
  result.findings.push_back({ReviewSeverity::kShouldFix, result.reason});
}

StageResult Correctness::check(const Selection& selection) {
  std::vector<StageResult> parts;
  std::vector<Trial> trials;
  for (const std::string& target : selection.tests) {
    if (std::optional<StageResult> part = try_target(target, trials)) parts.push_back(*part);
  }
  // A test may have moved to what another command runs.
  Texts added;
  for (const Trial& trial : trials)
    std::ranges::move(passed_only_in(trial.logs.head, trial.logs.base), std::back_inserter(added));
  for (Trial& trial : trials) {
    add_lost_tests(trial, added, parts.emplace_back(judge(trial)));
    if (parts.back().passed()) trials_.push_back(std::move(trial));
  }
  if (!selection.silent_on_tests.empty()) {
    parts.push_back({StageStatus::kSkip,
                     "no tests were given for the suite " + some_of(selection.silent_on_tests)});
  }
  if (parts.empty())
    parts.push_back({StageStatus::kPass, "not needed: kerf.toml gives these paths no tests"});
  StageResult result = combined(parts);
  if (result.passed()) add_new_tests_not_shown(result);
  return result;
}

void Correctness::add_new_tests_not_shown(StageResult& result) const {
  std::vector<PassedCommand> commands;
  commands.reserve(trials_.size());
  for (const Trial& trial : trials_)
    commands.push_back({trial.command, trial.logs.head, trial.logs.base.passed});
  Texts& tests = bench_.validation.new_tests_not_shown_to_pass;
  tests = new_tests_not_shown(patch_, commands);
  if (tests.empty()) return;
  result.note(
      "the change adds tests that were not run, were skipped, or are not named in any test "
      "command's output: " +
      some_of(tests));
}

StageResult Correctness::judge(const Trial& trial) const {
  if (!trial.results.head.succeeded()) return judge_failure(trial);
  const read::TestLog& head = trial.logs.head;
  if (!head.failed.empty() || !head.failure_summary.empty()) {
    const std::string said =
        head.failed.empty()
            ? '"' + shortened(head.failure_summary, 100) + '"'
            : "that " + some_of({head.failed.begin(), head.failed.end()}) + " failed";
    return {StageStatus::kSkip,
            fmt::format("{} exits with 0 on head, but says {}", trial.command, said)};
  }
  if (head.has_skips && !head.has_passes)
    return {StageStatus::kSkip, "head found no test, or skipped every test, with " + trial.command};
  return {StageStatus::kPass, "head passes"};
}

bool Correctness::names_new_file(const std::string& command) const {
  return std::ranges::any_of(patch_.files, [&](const FilePatch& file) {
    return !file.new_path.empty() && file.new_path != file.old_path &&
           contains(command, file.new_path);
  });
}

StageResult Correctness::judge_failure(const Trial& trial) const {
  const SubprocessResult& head = trial.results.head;
  const SubprocessResult& base = trial.results.base;
  const Texts lines = last_lines(head.output);
  const Texts broken = tests_where(trial.logs.head.failed, [&](const std::string& test) {
    return !failed_in(trial.logs.base, test);
  });
  // A base that failed before it came to any test says nothing about them.
  const bool base_ran = base.succeeded() || trial.logs.base.names_tests();
  // Base cannot run a file that it lacks, but a missing tool stops both sides alike.
  const bool lacks_tool = head.exit_status == kNotFound || head.exit_status == kCannotExecute ||
                          (!lines.empty() && lines == last_lines(base.output));
  const bool is_new = names_new_file(trial.command) && !lacks_tool;

  std::string reason;
  if (!broken.empty() && (base_ran || is_new)) {
    reason = fmt::format("head fails {}, which base passes or lacks", some_of(broken));
  } else if (base.succeeded()) {
    reason = fmt::format("{} passes on base, but on head it {}", trial.command, head.ending());
  } else if (base_ran && was_cut_short(head) && !was_cut_short(base)) {
    reason =
        fmt::format("{} runs to its end on base, but on head it {}", trial.command, head.ending());
  } else if (is_new && !base_ran) {
    reason = fmt::format("{} is new, and on head it {}", trial.command, head.ending());
  } else {
    reason = trial.command + " fails on base too, which is not this change's fault";
    return {StageStatus::kSkip, reason, {{ReviewSeverity::kNote, reason, lines}}};
  }
  return {StageStatus::kFail, reason, {{ReviewSeverity::kBlocker, reason, lines}}};
}

Texts Correctness::passing_on_base(const Trial& trial, const Texts& grown_files) const {
  const bool is_named = trial.logs.head.names_tests();
  const Texts added = tests_where(trial.logs.head.passed, [&](const std::string& test) {
    return !trial.logs.base.passed.contains(test) && !trial.logs.base.failed.contains(test);
  });
  if (is_named ? added.empty() : grown_files.empty()) return {};
  const SubprocessResult result = run_with_head_tests(bench_, trial.command);
  if (!is_named) return result.succeeded() ? grown_files : Texts();
  return tests_where(read::read_test_log(result.output).passed, [&](const std::string& test) {
    return std::ranges::binary_search(added, test);
  });
}

StageResult Correctness::try_new_tests_on_base() const {
  StageResult stage{StageStatus::kPass};
  Texts files;
  Texts grown_files;
  for (const FilePatch& file : patch_.files) {
    if (has_tests(file)) files.push_back(file.new_path);
    if (has_tests(file) && only_grows(file)) grown_files.push_back(file.new_path);
  }
  if (files.empty() || trials_.empty()) return stage;
  copy_to_base(bench_, files);
  const std::string& build = bench_.settings.build_command;
  // Tests that do not build without the change plainly need it.
  if (!build.empty() && !run_with_head_tests(bench_, build).succeeded()) return stage;

  // A file counts as passing only if every command that might run it passes.
  std::set<std::string> passing;
  bool files_pass = true;
  for (const Trial& trial : trials_) {
    const Texts found = passing_on_base(trial, grown_files);
    const bool is_named = trial.logs.head.names_tests();
    if (is_named) passing.insert(found.begin(), found.end());
    files_pass = files_pass && !is_named && !found.empty();
  }
  Texts& reported = bench_.validation.new_tests_passing_on_base;
  reported = files_pass ? grown_files : Texts(passing.begin(), passing.end());
  if (reported.empty()) return stage;
  stage.note(
      fmt::format("what is new in the tests also passes on base{}, so it does not show that "
                  "the change is needed: {}",
                  files_pass ? ", or is never run" : "", some_of(reported)));
  return stage;
}

}  // namespace kerf::validate
