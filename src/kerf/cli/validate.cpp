#include "kerf/workflow/validate.h"

#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/text.h"
#include "kerf/cli/build_diff.h"
#include "kerf/cli/compare_options.h"
#include "kerf/cli/written_files.h"
#include "kerf/render/html/page_file.h"
#include "kerf/render/json_file.h"
#include "kerf/render/validation.h"

namespace kerf::cli {
namespace {

using validate::Settings;
using validate::Suite;

constexpr const char* kReportName = "validation_report.json";
// The first line of a summary, which tells it from a user's own Markdown.
constexpr std::string_view kSummaryMark = "<!-- kerf validate -->\n";
constexpr size_t kShortestId = 7;

validate::ChangeRequest change_of(const Arguments& arguments) {
  arguments.allow_one_of({"--head", "--patch", "--pr"});
  validate::ChangeRequest change{.base = arguments.text("--base"),
                                 .head = arguments.text("--head"),
                                 .patch = arguments.text("--patch"),
                                 .pull_request = arguments.integer("--pr", 1),
                                 .remote = arguments.text("--remote").value_or("origin"),
                                 .head_sha = arguments.text("--head-sha")};
  if (!change.base && !change.head && !change.patch && !change.pull_request) {
    throw Error(ErrorCode::kUsage, "nothing says which change to validate",
                "Give --base and --head, or --patch, or --pr.");
  }
  if (change.head_sha && change.head_sha->size() < kShortestId) {
    throw Error(ErrorCode::kUsage, "--head-sha " + *change.head_sha + " is too short",
                "Give at least seven digits of the commit's id.");
  }
  return change;
}

std::optional<validate::Texts> texts_of(const Arguments& arguments, const std::string& name) {
  if (!arguments.has(name)) return std::nullopt;
  validate::Texts texts = arguments.all(name);
  if (std::ranges::any_of(texts, [](const std::string& text) { return trim(text).empty(); }))
    throw Error(ErrorCode::kUsage, name + " is empty", "Give it a value, or leave it out.");
  return texts;
}

double seconds_or(const Arguments& arguments, const std::string& name, double otherwise) {
  if (parse_number(trim(arguments.text(name).value_or(""))) == 0) return 0;
  return arguments.positive_number(name).value_or(otherwise);
}

void change_suite(Suite& suite, const Arguments& arguments) {
  if (auto tests = texts_of(arguments, "--tests")) suite.tests = std::move(tests);
  if (auto benchmarks = texts_of(arguments, "--bench-cmd"))
    suite.benchmarks = std::move(benchmarks);
  validate::CompareSettings& compare = suite.compare;
  if (const auto rounds =
          arguments.integer("--perf-rounds", stats::kFirstLook, validate::kMostRounds))
    compare.max_rounds = static_cast<int>(*rounds);
  if (const std::optional<double> share = arguments.positive_number("--min-effect"))
    compare.margins = validate::with_percentages(compare.margins, {}, 100 * *share, "--min-effect");
  compare = with_arguments(compare, arguments);
  validate::check_settings(compare);
}

Settings with_options(Settings settings, const Arguments& arguments) {
  if (arguments.has("--tests") && arguments.has("--bench-cmd")) settings.suites.clear();
  change_suite(settings.usual, arguments);
  for (Suite& suite : settings.suites) change_suite(suite, arguments);
  settings.build_command = arguments.text("--build-cmd").value_or(settings.build_command);
  settings.import_command = arguments.text("--import-cmd").value_or(settings.import_command);
  settings.imports = texts_of(arguments, "--import").value_or(settings.imports);
  settings.timeout_seconds =
      arguments.positive_number("--timeout").value_or(settings.timeout_seconds);
  if (const std::optional<std::string> word = arguments.text("--inconclusive"))
    settings.is_inconclusive_neutral = validate::means_neutral(*word, "--inconclusive");

  validate::GpuSettings& gpu = settings.gpu;
  if (const std::optional<std::string> name = arguments.text("--device"))
    gpu.device = validate::device_named(*name, "--device");
  gpu.samples =
      arguments.integer("--gpu-samples", 1, validate::kMostGpuSamples).value_or(gpu.samples);
  gpu.interval_seconds = seconds_or(arguments, "--gpu-interval", gpu.interval_seconds);
  gpu.wait_seconds = seconds_or(arguments, "--gpu-wait", gpu.wait_seconds);

  settings.artifacts = texts_of(arguments, "--artifacts").value_or(settings.artifacts);
  if (arguments.has("--arch")) settings.artifact_arch = arguments.text("--arch");
  if (arguments.has("--fail-on")) settings.artifact_gates = gates_from(arguments);
  for (const std::string& pattern : settings.artifacts) {
    if (!Path(pattern).is_absolute()) continue;
    throw Error(ErrorCode::kUsage, "the artifacts " + pattern + " would be the same on both sides",
                "Give a path from the top of the repository.");
  }
  if (settings.artifacts.empty() && !settings.artifact_gates.empty())
    throw Error(ErrorCode::kUsage, "--fail-on has no compiled kernels to judge",
                "Give --artifacts.");
  return settings;
}

// Unless told to, kerf leaves no file in the checkout that it validates.
std::optional<Path> report_file(const Arguments& arguments, const Path& repository) {
  if (const std::optional<Path> out = arguments.text("--out"))
    return out->extension() == ".json" ? *out : *out / kReportName;
  const Path here = std::filesystem::current_path();
  if (is_inside(here / kReportName, toolchain::Git(repository).top())) return std::nullopt;
  return here / kReportName;
}

// Unless the user gave a folder, the page is named as the report is.
Path page_file(const Arguments& arguments, const Path& report) {
  const std::optional<Path> out = arguments.text("--out");
  return out && *out != report ? *out / render::html::kFileName
                               : Path(report).replace_extension(".html");
}

// The first of X.md, X-validation.md, X-validation-2.md... that is free or an earlier summary.
Path summary_file(const Path& report) {
  Path file = Path(report).replace_extension(".md");
  std::error_code reported_when_writing;
  for (int number = 1; std::filesystem::exists(file, reported_when_writing); ++number) {
    if (is_file(file) && read_head(file, kSummaryMark.size()) == kSummaryMark) break;
    file.replace_filename(fmt::format("{}-validation{}.md", report.stem().string(),
                                      number == 1 ? "" : fmt::format("-{}", number)));
  }
  return file;
}

void check_report_is_replaceable(const Path& report) {
  if (!is_file(report)) return;
  const std::string text = read_file(report);
  if (trim(text).empty() || contains(text, "\"kerf.validate.v")) return;
  throw Error(ErrorCode::kUsage,
              report.string() + ": it is no report of kerf validate, and would be overwritten",
              "Give another --out.");
}

// After an error, an earlier run's verdict would be read as this one's.
void remove_old_report(const Path& report, const Path& page) {
  check_report_is_replaceable(report);
  render::html::remove_document(page, render::html::kValidationKind);
  std::error_code reported_when_writing;
  if (const Path summary = summary_file(report); is_file(summary))
    std::filesystem::remove(summary, reported_when_writing);
  if (is_file(report)) std::filesystem::remove(report, reported_when_writing);
}

Outcome run(const Arguments& arguments) {
  const Path repository = arguments.text("--repo").value_or(".");
  const std::optional<Path> report = report_file(arguments, repository);
  if (report) remove_old_report(*report, page_file(arguments, *report));
  const workflow::ValidateInput input{
      .repository = repository,
      .change = change_of(arguments),
      .config = arguments.text("--config"),
      .with_options =
          [&](Settings settings) { return with_options(std::move(settings), arguments); },
      .label = arguments.text("--label").value_or("kerf validate"),
      .quiet = arguments.has("--quiet")};
  if (report) check_writable(*report);

  const Validation validation = workflow::validate_change(input);
  Outcome outcome{render::validation_document(validation), render::validation_page(validation),
                  render::benchmark_warnings(validation)};
  outcome.exit_status = exit_status_of(validation.verdict);
  if (outcome.exit_status == kExitNoVerdict && validation.is_inconclusive_neutral)
    outcome.exit_status = 0;
  if (validation.was_interrupted) outcome.exit_status = exit_status(ErrorCode::kInterrupted);
  if (!report) {
    outcome.warnings.emplace_back("No report was written into the checkout; --out says where to.");
    outcome.page.paragraph(outcome.warnings.back());
    return outcome;
  }
  const Path summary = summary_file(*report);
  render::write_json_file(*report, outcome.data);
  write_file(summary, std::string(kSummaryMark) + render::to_markdown(outcome.page));
  const Path page = render::html::write_document_as(page_file(arguments, *report),
                                                    render::html::document_of(validation));
  tell_of_files(page, {report->filename().string(), summary.filename().string()}, outcome);
  return outcome;
}

}  // namespace

Command validate_command() {
  return {
      .name = "validate",
      .summary = "Merge, build, test and benchmark a change. This runs the change's code",
      .options = with_compare_options(
          {{"--repo", "DIR", "The git repository, which is only read (here)"},
           {"--base", "REF", "What the change would merge into (HEAD; with --pr, the remote's)"},
           {"--head", "REF", "The change (HEAD)"},
           {"--patch", "FILE", "The change, as a diff"},
           {"--pr", "N", "The change, as a pull request to fetch"},
           {"--remote", "NAME", "Where to fetch it from (origin)"},
           {"--head-sha", "ID", "Refuse unless the change is this commit"},
           {"--build-cmd", "CMD", "Builds a side, in its worktree"},
           {"--import", "MODULE", "A Python module that each side must import", true},
           {"--import-cmd", "CMD", "Or a command that shows that a side loads"},
           {"--tests", "CMD", "A test command, a Python file or a pytest id", true},
           {"--bench-cmd", "CMD", "A benchmark command", true},
           {"--device", "KIND", "gpu, amd, nvidia or cpu (gpu)"},
           {"--gpu-samples", "N", "Readings in which a GPU must be idle (10)"},
           {"--gpu-interval", "SECONDS", "Between those readings (1)"},
           {"--gpu-wait", "SECONDS", "How long to wait for a busy GPU (0)"},
           {"--artifacts", "GLOB", "Compiled kernels to diff between the sides", true},
           {"--arch", "GPU", "The architecture to diff them for (all; source needs one)"},
           {"--fail-on", "GATES", "Which of spills, occupancy and private must not get worse",
            true},
           {"--inconclusive", "HOW", "neutral exits 0 for INCONCLUSIVE; fail exits 3 (fail)"},
           {"--label", "TEXT", "The report's title"},
           {"--out", "PATH",
            "A folder or .json file, for JSON, Markdown and HTML (here, outside the checkout)"},
           {"--perf-rounds", "N", "The same as --max-rounds"},
           {"--min-effect", "SHARE", "--catch-margin as a share, such as 0.03"}}),
      .run = run,
      .examples = {
          {"validate --pr 1234 --out ../report",
           "A pull request, with the tests and benchmarks of kerf.toml"},
          {"validate --base main --head topic --tests 'pytest -q' --bench-cmd 'sh bench.sh'",
           "A branch, with these"}}};
}

}  // namespace kerf::cli
