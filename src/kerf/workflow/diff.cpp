#include "kerf/workflow/diff.h"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "kerf/analyze/diff.h"
#include "kerf/analyze/time_verdict.h"
#include "kerf/base/subprocess.h"
#include "kerf/base/text.h"
#include "kerf/read/discover.h"
#include "kerf/read/saved_report.h"
#include "kerf/render/report_json.h"
#include "kerf/workflow/report.h"

namespace kerf::workflow {
namespace {

// A report beside its capture may be stale, so the capture comes first.
std::optional<Path> saved_report_of(const Input& input) {
  if (input.paths.size() != 1 || input.paths.front().empty()) return std::nullopt;
  Path path = normal_path(input.paths.front());
  if (read::is_saved_report(path) || (path.filename() == "report.json" && is_file(path)))
    return path;
  if (!is_file(path / "report.json")) return std::nullopt;
  const read::Found found = read::discover({path});
  const bool has_capture =
      !found.traces.empty() || std::ranges::any_of(found.files, [](const read::FoundFile& file) {
        return file.format != read::Format::kCaptureJson &&
               file.format != read::Format::kCountersJson;
      });
  return has_capture ? std::nullopt : std::optional(path / "report.json");
}

Profile read_saved(const Path& file, const Input& input) {
  JsonInput document = JsonInput::read(file);
  // What `kerf report --json` prints is a report too.
  if (!document["ok"].is_null()) document = document["data"];
  Profile profile = read::read_profile(document);
  if (input.kernel && !NamePattern(*input.kernel).matches(profile.kernel)) {
    throw Error(ErrorCode::kKernelNotFound,
                fmt::format("{}: it is a report of {}, not of {}", file.string(),
                            shortened(profile.kernel, 60), *input.kernel),
                "Give the capture that it was made from.");
  }
  return profile;
}

DiffSide summed_side(Input input, const std::string& pattern) {
  if (!saved_report_of(input)) input.kernel = pattern;
  return analyze::sum_kernels(load_profile(input), NamePattern(pattern));
}

Correctness run_check(const std::string& command, double timeout_seconds) {
  constexpr size_t kTailLines = 15;
  constexpr int kShellCannotExecute = 126;
  constexpr int kShellFoundNoCommand = 127;
  const SubprocessResult result =
      run_subprocess({.words = {"/bin/sh", "-c", command}, .timeout_seconds = timeout_seconds});
  if (result.timed_out) {
    throw Error(ErrorCode::kTimeout, fmt::format("--check {}: it {}", command, result.ending()),
                "The kernel may hang. If the test is just slow, raise --check-timeout.");
  }
  if (result.exit_status == kShellCannotExecute || result.exit_status == kShellFoundNoCommand) {
    throw Error(ErrorCode::kCannotRun,
                fmt::format("--check {}: {}", command, shortened(trim(result.output), 200)),
                "Give a shell command that exits 0 when the kernel is correct.");
  }
  std::vector<std::string> lines;
  for (const std::string_view line : split(trim(result.output), "\n"))
    lines.push_back(shortened(line, 200));
  if (lines.size() > kTailLines) lines.erase(lines.begin(), lines.end() - kTailLines);
  return {command, result.succeeded(), result.ending(), join(lines, "\n")};
}

}  // namespace

Profile load_profile(const Input& input) {
  if (const std::optional<Path> saved = saved_report_of(input)) return read_saved(*saved, input);
  // Otherwise --arch would make any two GPUs one.
  Input as_recorded = input;
  as_recorded.arch_is_fallback = true;
  const std::string json = render::report_json(report(as_recorded)).text();
  return read::read_profile(JsonInput::parse(json, normal_path(input.paths.front()).string()));
}

Profile load_profile_like(const Input& input, const std::string& kernel) {
  Profile profile = load_profile(input);
  const bool has_kernel = std::ranges::find(profile.kernels, kernel, &Profile::TimedKernel::name) !=
                          profile.kernels.end();
  if (profile.kernel == kernel || !has_kernel || input.kernel || input.dispatch || input.tag ||
      saved_report_of(input))
    return profile;
  Input chosen = input;
  chosen.kernel = kernel;
  return load_profile(chosen);
}

Diff diff(const Input& before, const Input& after, const DiffOptions& options) {
  DiffSide first = options.before_kernels ? summed_side(before, *options.before_kernels)
                                          : DiffSide{load_profile(before)};
  const bool rivals = options.before_kernels || options.after_kernels;
  // A kernel that got faster may no longer be its capture's costliest.
  DiffSide second =
      options.after_kernels
          ? summed_side(after, *options.after_kernels)
          : DiffSide{rivals || options.same_work ? load_profile(after)
                                                 : load_profile_like(after, first.profile.kernel)};
  std::optional<Correctness> correctness;
  if (options.check) correctness = run_check(*options.check, options.check_timeout_seconds);
  analyze::DiffRules rules{.same_work = options.same_work || rivals};
  if (options.margin_pct) rules.margin = *options.margin_pct / 100;
  return analyze::compare_sides(std::move(first), std::move(second), rules, std::move(correctness));
}

}  // namespace kerf::workflow
