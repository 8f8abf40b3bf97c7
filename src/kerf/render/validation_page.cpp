#include <fmt/format.h>
#include <algorithm>
#include <ranges>

#include "kerf/base/text.h"
#include "kerf/render/build_diff.h"
#include "kerf/render/comparison.h"
#include "kerf/render/validation.h"

namespace kerf::render {
namespace {

// GitHub refuses a comment of more than 65,536 characters.
constexpr std::ptrdiff_t kFindingsShown = 20;
constexpr size_t kFindingsWithOutput = 3;
constexpr size_t kTablesShown = 2;
constexpr size_t kItemsShown = 10;
constexpr size_t kColumns = 300;

std::string short_id(const std::string& commit) { return commit.substr(0, 12); }

std::string coverage_text(const Validation& validation) {
  const bool has_run =
      !validation.comparisons.empty() ||
      std::ranges::count(validation.commands, MergeStage::kCorrectness, &CommandRecord::stage) > 0;
  std::string text = "nothing: no test or benchmark ran";
  if (has_run) text = validation.arch.value_or("one GPU of unknown architecture") + " only";
  if (!validation.uncovered_archs.empty())
    text += "; the change also names " + join(validation.uncovered_archs, ", ");
  return text;
}

Page::Table facts_table(const Validation& validation) {
  Page::Table table{{},
                    {{"Base", short_id(validation.base)},
                     {"Head", validation.head ? short_id(*validation.head) + ", merged into base"
                                              : "a patch, applied to base"},
                     {"Covered", shortened(coverage_text(validation), kColumns)}}};
  if (validation.needs_cold_cache)
    table.rows.push_back(
        {"JIT cache", shortened("off: " + validation.cold_cache_reason, kColumns)});
  for (size_t i = 0; i < std::min(validation.suites.size(), kItemsShown); ++i) {
    const ChosenSuite& suite = validation.suites[i];
    if (validation.suites.size() > 1 || suite.name != "default")
      table.rows.push_back({"Suite", shortened(suite.name + ": " + suite.reason, kColumns)});
  }
  return table;
}

void add_stages(Page& page, const Validation& validation) {
  Page::Table table{{"Stage", "Status", "Reason"}};
  for (size_t i = 0; i < validation.stages.size(); ++i) {
    const StageResult& stage = validation.stages[i];
    table.rows.push_back({std::string(kMergeStageNames[i]),
                          std::string(kStageStatusNames.at(static_cast<size_t>(stage.status))),
                          shortened(stage.reason, kColumns)});
  }
  page.add(std::move(table));
}

void add_findings(Page& page, const Validation& validation) {
  const std::vector<PlacedFinding> findings = worst_findings_first(validation);
  if (findings.empty()) return;
  page.heading("Findings");
  size_t outputs = 0;
  for (const auto& [stage, finding] : findings | std::views::take(kFindingsShown)) {
    page.add(Page::Item{fmt::format("{} in {}", name_of(finding->severity), stage),
                        {shortened(finding->detail, 2 * kColumns)}});
    if (!finding->last_lines.empty() && ++outputs <= kFindingsWithOutput)
      page.add(Page::Listing{finding->last_lines});
  }
  if (const auto more = std::ssize(findings) - kFindingsShown; more > 0)
    page.paragraph(fmt::format("And {} in the JSON report.", count_of(more, "more finding")));
}

void add_benchmarks(Page& page, const Validation& validation) {
  std::vector<const Comparison*> comparisons;
  comparisons.reserve(validation.comparisons.size());
  for (const Comparison& comparison : validation.comparisons) comparisons.push_back(&comparison);
  std::ranges::stable_sort(comparisons, {}, [](const Comparison* one) {
    return std::pair(one->verdict != MergeVerdict::kBlock, one->verdict == MergeVerdict::kPass);
  });
  for (size_t i = 0; i < std::min(comparisons.size(), kItemsShown); ++i) {
    const Comparison& comparison = *comparisons[i];
    page.heading("Benchmark: " + shortened(comparison.commands.base, 80));
    page.paragraph(fmt::format("{} after {}: {}.", verdict_name(comparison.verdict),
                               count_of(comparison.rounds, "round"),
                               shortened(comparison.reason, kColumns)));
    if (i < kTablesShown) {
      add_compared_rows(page, comparison);
    } else if (!comparison.warnings.empty()) {
      page.paragraph("Warning: " + shortened(join(comparison.warnings, "; "), kColumns) + '.');
    }
  }
}

void add_artifacts(Page& page, const Validation& validation) {
  Page::Table table{{"File", "Change"}};
  int64_t unchanged = 0;
  for (const ArtifactDiff& artifact : validation.artifacts) {
    if (artifact.diff && artifact.diff->outcome == BuildOutcome::kUnchanged) {
      ++unchanged;
    } else if (table.rows.size() < kItemsShown) {
      const std::string change =
          artifact.diff ? build_diff_headline(*artifact.diff) : artifact.why_not;
      table.rows.push_back({shortened(artifact.path, 80), shortened(change, kColumns)});
    }
  }
  if (validation.artifacts.empty()) return;
  page.heading("Compiled kernels");
  page.paragraph(fmt::format("{} of {} unchanged.", unchanged,
                             count_of(std::ssize(validation.artifacts), "file")));
  if (!table.rows.empty()) page.add(std::move(table));
}

}  // namespace

std::vector<PlacedFinding> worst_findings_first(const Validation& validation) {
  std::vector<PlacedFinding> findings;
  for (size_t i = 0; i < validation.stages.size(); ++i) {
    for (const StageFinding& finding : validation.stages[i].findings)
      findings.push_back({kMergeStageNames[i], &finding});
  }
  std::ranges::stable_sort(findings, {},
                           [](const PlacedFinding& one) { return one.finding->severity; });
  return findings;
}

std::vector<std::string> benchmark_warnings(const Validation& validation) {
  std::vector<std::string> warnings;
  for (const Comparison& comparison : validation.comparisons) {
    const std::string source =
        validation.comparisons.size() > 1 ? shortened(comparison.commands.base, 80) + ": " : "";
    for (const std::string& warning : comparison.warnings) warnings.push_back(source + warning);
  }
  return warnings;
}

Page validation_page(const Validation& validation) {
  Page page{shortened(validation.label, 80)};
  page.heading(fmt::format("{}: {}", verdict_name(validation.verdict), validation.reason));
  page.add(facts_table(validation));
  add_stages(page, validation);
  add_findings(page, validation);
  add_benchmarks(page, validation);
  add_artifacts(page, validation);
  return page;
}

}  // namespace kerf::render
