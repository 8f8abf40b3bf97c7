#include <algorithm>

#include "kerf/render/build_diff.h"
#include "kerf/render/comparison.h"
#include "kerf/render/json_parts.h"
#include "kerf/render/review.h"
#include "kerf/render/validation.h"

namespace kerf::render {
namespace {

Json texts_json(const std::vector<std::string>& texts) {
  return Json::List(texts.begin(), texts.end());
}

template <class T>
Json known_or(const std::optional<T>& value, std::string why_not) {
  return value ? Json(*value) : Json().from({.unknown = std::move(why_not)});
}

Json repo_json(const Validation& validation) {
  return Json::object(
      {{"path", validation.repository},
       {"base", validation.base},
       {"head", known_or(validation.head, "the patch was given with no --head-sha")},
       {"merged_tree", known_or(validation.merged_tree, "the change was not merged")},
       {"patch_sha256", validation.patch_sha256},
       {"patch_paths", texts_json(validation.changed_paths)},
       {"base_dir", text_or_null(validation.folders.base)},
       {"head_dir", text_or_null(validation.folders.head)},
       {"config", validation.config}});
}

Json gpu_json(const std::optional<ListedGpu>& gpu) {
  if (!gpu) return {};
  return Json::object({{"vendor", gpu->vendor == GpuVendor::kAmd ? "amd" : "nvidia"},
                       {"smi_index", gpu->index},
                       {"hip_index", gpu->hip_index},
                       {"name", text_or_null(gpu->name)},
                       {"uuid", text_or_null(gpu->uuid)},
                       {"bdf", text_or_null(gpu->bus)}});
}

Json environment_json(const Validation& validation) {
  return Json::object(
      {{"arch", known_or(validation.arch, "no GPU was claimed, or it does not say")},
       {"uncovered_archs", texts_json(validation.uncovered_archs)},
       {"gpu", gpu_json(validation.gpu)},
       {"isolation", "worktrees and JIT caches of its own; no sandbox"},
       {"python", known_or(validation.python, "no Python module was imported")},
       {"cold_cache_required", validation.needs_cold_cache},
       {"cold_cache_reason", text_or_null(validation.cold_cache_reason)},
       {"moved_compiler_pins", texts_json(validation.moved_pins)}});
}

Json suite_json(const ChosenSuite& suite) {
  return Json::object({{"name", suite.name},
                       {"reason", suite.reason},
                       {"tests", texts_json(suite.tests)},
                       {"bench_cmd", texts_json(suite.benchmarks)}});
}

Json commands_json(const Validation& validation, MergeStage stage) {
  Json::List commands;
  for (const CommandRecord& record : validation.commands) {
    if (record.stage != stage) continue;
    commands.push_back(Json::object({{"side", record.side},
                                     {"command", record.command},
                                     {"succeeded", record.succeeded},
                                     {"ending", record.ending},
                                     {"seconds", rounded(record.seconds, 3)},
                                     {"last_lines", texts_json(record.last_lines)}}));
  }
  return commands;
}

Json perf_json(const std::vector<Comparison>& comparisons) {
  Json::List rows;
  Json::List failures;
  std::map<RowStatus, Json::List> by_status;
  const ComparedRow* worst = nullptr;
  Json worst_json;
  int rounds = 0;
  for (size_t index = 0; index < comparisons.size(); ++index) {
    rounds = std::max(rounds, comparisons[index].rounds);
    for (const RunFailure& failure : comparisons[index].failures)
      failures.push_back(run_failure_json(failure).set("benchmark", index));
    for (const ComparedRow& row : comparisons[index].rows) {
      rows.push_back(compared_row_json(row).set("benchmark", index));
      const bool has_no_result = row.status == RowStatus::kFailed || row.status == RowStatus::kLost;
      by_status[has_no_result ? RowStatus::kIncomparable : row.status].push_back(rows.back());
      if (row.status != RowStatus::kRegression) continue;
      if (worst != nullptr && worst->estimate->loss >= row.estimate->loss) continue;
      worst = &row;
      worst_json = rows.back();
    }
  }
  return Json::object({{"benchmarks", Json::list(comparisons, comparison_run_json)},
                       {"rounds", rounds},
                       {"rows", rows},
                       {"regressions", by_status[RowStatus::kRegression]},
                       {"improvements", by_status[RowStatus::kImprovement]},
                       {"undecided", by_status[RowStatus::kUndecided]},
                       {"incomparable", by_status[RowStatus::kIncomparable]},
                       {"worst", worst_json},
                       {"run_failures", failures}});
}

Json artifact_json(const ArtifactDiff& artifact) {
  return Json::object({{"path", artifact.path},
                       {"diff", artifact.diff ? build_diff_json(*artifact.diff)
                                              : Json().from({.unknown = artifact.why_not})}});
}

Json detail_json(const Validation& validation, MergeStage stage) {
  switch (stage) {
    case MergeStage::kMergeSim:
      return Json::object({{"conflicts", texts_json(validation.conflicts)}});
    case MergeStage::kRuntimeCompat:
      return Json::object({{"commands", commands_json(validation, stage)}});
    case MergeStage::kCorrectness:
      return Json::object(
          {{"commands", commands_json(validation, stage)},
           {"new_tests_passing_on_base", texts_json(validation.new_tests_passing_on_base)},
           {"new_tests_not_shown_to_pass", texts_json(validation.new_tests_not_shown_to_pass)}});
    case MergeStage::kPerf: return perf_json(validation.comparisons);
    case MergeStage::kDiffScan:
      return Json::object(
          {{"review", validation.review ? review_document(*validation.review) : Json()},
           {"artifacts", Json::list(validation.artifacts, artifact_json)}});
    case MergeStage::kGpuClaim:
    case MergeStage::kTestPolicy: break;
  }
  return Json::object();
}

Json stages_json(const Validation& validation) {
  Json stages = Json::object();
  for (size_t i = 0; i < validation.stages.size(); ++i) {
    const StageResult& stage = validation.stages[i];
    stages.set(std::string(kMergeStageNames[i]),
               Json::object({{"status", kStageStatusNames.at(static_cast<size_t>(stage.status))},
                             {"reason", stage.reason},
                             {"detail", detail_json(validation, static_cast<MergeStage>(i))}}));
  }
  return stages;
}

Json finding_json(const PlacedFinding& placed) {
  return Json::object({{"severity", name_of(placed.finding->severity)},
                       {"stage", placed.stage},
                       {"detail", placed.finding->detail},
                       {"last_lines", texts_json(placed.finding->last_lines)}});
}

}  // namespace

Json validation_document(const Validation& validation) {
  Json json = document("kerf.validate.v1");
  json.set("schema_version", 1)
      .set("label", validation.label)
      .set("generated_at", validation.generated_at)
      .set("verdict", verdict_name(validation.verdict))
      .set("reason", validation.reason)
      .set("interrupted", validation.was_interrupted)
      .set("degraded_mode", validation.lacks_gpu ? Json("NO_GPU") : Json())
      .set("repo", repo_json(validation))
      .set("environment", environment_json(validation))
      .set("test_selection", Json::object({{"suites", Json::list(validation.suites, suite_json)}}))
      .set("stages", stages_json(validation))
      .set("findings", Json::list(worst_findings_first(validation), finding_json));
  return std::move(json).with_facts();
}

}  // namespace kerf::render
