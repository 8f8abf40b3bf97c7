#include <algorithm>

#include "kerf/base/text.h"
#include "kerf/render/build_diff.h"
#include "kerf/render/comparison.h"
#include "kerf/render/html/result_parts.h"
#include "kerf/render/validation.h"

namespace kerf::render::html {
namespace {

constexpr size_t kColumns = 600;

// In percent of speed gained, as in the text.
Json speed_json(const std::optional<stats::LossEstimate>& estimate) {
  if (!estimate) return nullptr;
  return Json::object({{"value", brief(-100 * estimate->loss)},
                       {"low", brief(-100 * estimate->most)},
                       {"high", brief(-100 * estimate->least)},
                       {"noise", brief(100 * estimate->noise)},
                       {"resolvable", brief(100 * estimate->resolvable)}});
}

// A round that lacks one of its runs is not kept, and the order of the two sides goes with it.
Json order_json(const ComparedRow& row) {
  std::string sides;
  for (const RoundValues& round : row.rounds) {
    for (size_t run = 0; run < round.values.size(); ++run)
      sides += side_name(round.side_of(run)).front();
  }
  return sides.size() == row.samples.base.size() + row.samples.head.size() ? Json(sides) : Json();
}

Json row_json(const ComparedRow& row) {
  Json json = Json::object({{"label", shortened(row.label, kColumns)},
                            {"status", kRowStatusNames.at(static_cast<size_t>(row.status))},
                            {"reason", shortened(row.reason, kColumns)},
                            {"is_advisory", row.is_advisory},
                            {"unit", row.unit},
                            {"ignored", brief(100 * row.margins.ignored)},
                            {"caught", brief(100 * row.margins.caught)},
                            {"speed", speed_json(row.estimate)},
                            {"rounds", row.rounds.size()},
                            {"order", order_json(row)}});
  if (row.better) json.set("better", row.better == Better::kLower ? "lower" : "higher");
  for (const Side side : kSides) {
    json.set(std::string(side_name(side)),
             Json::object({{"median", median_text(row, side)},
                           {"samples", Json::list(row.samples[side], brief)}}));
  }
  return json;
}

Json rows_json(const Comparison& comparison, size_t bytes) {
  const std::vector<const ComparedRow*> rows = worst_rows_first(comparison);
  return Json::object({{"verdict", verdict_name(comparison.verdict)},
                       {"headline", comparison_headline(comparison)},
                       {"base", comparison.commands.base},
                       {"head", comparison.commands.head},
                       {"rows", first_that_fit(rows.size(), bytes,
                                               [&](size_t at) { return row_json(*rows[at]); })}});
}

Json finding_json(const StageFinding& finding) {
  return Json::object({{"severity", name_of(finding.severity)},
                       {"detail", shortened(finding.detail, kColumns)},
                       {"output", join(finding.last_lines, "\n")}});
}

Json stages_json(const Validation& validation) {
  constexpr size_t kFindingBytes = size_t{64} << 10;
  const std::vector<PlacedFinding> all = worst_findings_first(validation);
  Json::List stages;
  for (size_t i = 0; i < validation.stages.size(); ++i) {
    const StageResult& stage = validation.stages.at(i);
    std::vector<PlacedFinding> own = all;
    std::erase_if(own,
                  [&](const PlacedFinding& one) { return one.stage != kMergeStageNames.at(i); });
    const auto finding = [&](size_t at) { return finding_json(*own[at].finding); };
    stages.push_back(
        Json::object({{"name", kMergeStageNames.at(i)},
                      {"status", kStageStatusNames.at(static_cast<size_t>(stage.status))},
                      {"reason", shortened(stage.reason, kColumns)},
                      {"findings", first_that_fit(own.size(), kFindingBytes, finding)}}));
  }
  return stages;
}

Json artifacts_json(const Validation& validation) {
  constexpr size_t kMostFiles = 10;
  const auto has_changes = [](const ArtifactDiff& artifact) {
    return artifact.diff && artifact.diff->outcome != BuildOutcome::kUnchanged;
  };
  Json::List files;
  for (const ArtifactDiff& artifact : validation.artifacts) {
    if (!has_changes(artifact) || files.size() == kMostFiles) continue;
    files.push_back(builds_json(*artifact.diff, kListBytes / kMostFiles / 2)
                        .set("path", artifact.path)
                        .set("headline", build_diff_headline(*artifact.diff)));
  }
  return files;
}

// Both pages give their verdict as their first heading, which the lead replaces.
std::string take_verdict(Page& page) {
  std::string verdict = std::get<Page::Heading>(page.blocks.front()).text + '.';
  page.blocks.erase(page.blocks.begin());
  return verdict;
}

}  // namespace

Document document_of(const Comparison& comparison) {
  Page text = comparison_page(comparison, true);
  std::string lead = take_verdict(text);
  const BySide<std::string>& commands = comparison.commands;
  text.title = shortened(commands.head, 60);
  if (commands.base != commands.head) text.title += " against " + shortened(commands.base, 60);
  Document document = drawn_document("Comparison", std::move(lead), std::move(text),
                                     rows_json(comparison, kListBytes),
                                     {"results/benchmark.js", "results/compare.js"});
  // A calibration's margins are to be copied, and a failed run's output to be read.
  document.folds_text = !comparison.is_calibration && comparison.failures.empty();
  document.notices = first_warnings(comparison.warnings);
  return document;
}

Document document_of(const Validation& validation) {
  Page text = validation_page(validation);
  std::string lead = take_verdict(text);
  Json::List facts;
  for (const auto& row : std::get<Page::Table>(text.blocks.front()).rows)
    facts.push_back(Json::list(row, std::identity()));
  const auto benchmark = [&](const Comparison& comparison) {
    return rows_json(comparison, kListBytes / validation.comparisons.size());
  };
  Json data = Json::object({{"verdict", verdict_name(validation.verdict)},
                            {"facts", std::move(facts)},
                            {"stages", stages_json(validation)},
                            {"benchmarks", Json::list(validation.comparisons, benchmark)},
                            {"artifacts", artifacts_json(validation)}});
  Document document =
      drawn_document(kValidationKind, std::move(lead), std::move(text), std::move(data),
                     {"results/benchmark.js", "results/builds.js", "results/validation.js"});
  document.notices = first_warnings(benchmark_warnings(validation));
  return document;
}

}  // namespace kerf::render::html
