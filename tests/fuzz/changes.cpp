// What `kerf review`, `kerf compare` and `kerf validate` read.

#include <algorithm>

#include "fuzz/targets.h"
#include "kerf/base/text.h"
#include "kerf/read/benchmark.h"
#include "kerf/read/project_file.h"
#include "kerf/read/test_log.h"
#include "kerf/read/unified_diff.h"
#include "kerf/review/review.h"
#include "kerf/review/weakened_tests.h"
#include "kerf/validate/benchmark_run.h"
#include "kerf/validate/lost_tests.h"
#include "kerf/validate/reach.h"
#include "kerf/validate/test_definitions.h"

namespace kerf::fuzz {
namespace {

// Lines that start with +, - or a space. Unlike a diff, that has no counts for a mutation to spoil.
FilePatch marked_file(const std::string& path, std::string_view text) {
  using enum DiffLine::Kind;
  Hunk hunk;
  for (const std::string_view line : split(text, "\n")) {
    if (line.empty()) continue;
    const DiffLine::Kind changed = line[0] == '+' ? kAdded : kRemoved;
    hunk.lines.push_back(
        {starts_with_any(line, {"+", "-"}) ? changed : kContext, std::string(line.substr(1))});
  }
  return {.old_path = path, .new_path = path, .is_whole = true, .hunks = {std::move(hunk)}};
}

review::Tree tree_of(const Sample& sample) {
  const auto holding = [&sample](const std::vector<std::string>& words) {
    std::vector<std::string> paths;
    for (const auto& file : sample.files()) {
      const auto is_held = [&](const std::string& word) { return contains(file.second, word); };
      if (file.first.starts_with("tree/") && std::ranges::any_of(words, is_held))
        paths.push_back(file.first.substr(file.first.find('/') + 1));
    }
    return paths;
  };
  const auto file = [&sample](const std::string& path) {
    return sample.has("tree/" + path) ? std::optional(sample.text("tree/" + path)) : std::nullopt;
  };
  return {[=] { return holding({""}); }, file, holding};
}

void review_change(const Sample& sample) {
  const TomlInput tables = read::find_project_file(sample.folder()).tables;
  Patch patch = read::parse_unified_diff(sample.text("change.diff"), "change.diff");
  for (FilePatch& file : patch.files) {
    if (sample.has("tree/" + file.path()))
      review::make_whole(file, sample.text("tree/" + file.path()));
  }
  for (const auto& [name, text] : sample.files()) {
    if (name.starts_with("marked/"))
      patch.files.push_back(marked_file(name.substr(name.find('/') + 1), text));
  }
  review::review_patch(patch, sample.has("alone") ? std::nullopt : std::optional(tree_of(sample)),
                       review::read_settings(tables["review"]));
  const validate::Settings settings = validate::settings_in(tables);
  review::weakened_tests(patch);
  validate::changed_definitions(patch);
  validate::named_archs(patch);
  validate::moved_compiler_pins(patch, settings);
  validate::select_suites(patch.paths(), validate::shared_paths(patch.paths(), settings), settings);
}

}  // namespace

void fuzz_review(Sample& sample) {
  sample.attempt([&] { review_change(sample); });
}

void fuzz_benchmark(Sample& sample) {
  sample.attempt_each("output", [&](const Path& file, const std::string& text) {
    const MetricChoice choice{.regex = sample.text("regex"), .metric = sample.text("metric")};
    if (!choice.regex.empty()) read::check_metric_regex(choice.regex);
    std::vector<std::string> labels;
    for (const BenchmarkRow& row : read::read_benchmark(text, file.string(), choice).rows)
      labels.push_back(row.label);
    validate::filter_arguments("--filter={regex} {list}", labels);
  });
  sample.attempt_each("tests.log", [](const Path&, const std::string& text) {
    const read::TestLog log = read::read_test_log(text);
    validate::without_renamed({log.failed.begin(), log.failed.end()},
                              {log.passed.begin(), log.passed.end()}, {}, log.not_judged > 0);
    validate::last_lines(text);
  });
}

}  // namespace kerf::fuzz
