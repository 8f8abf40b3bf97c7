#include "kerf/render/comparison.h"
#include "kerf/render/json_parts.h"
#include "kerf/stats/summary.h"

namespace kerf::render {
namespace {

// Adding 0 turns -0 into 0.
double percent(double share) { return rounded(100 * share, 3) + 0.0; }

Json numbers_json(const std::vector<double>& values) {
  return Json::list(values, [](double value) { return value; });
}

Json median_json(const std::vector<double>& values) {
  if (values.empty()) return Fact<double>(Unknown{"this side did not measure it"});
  return stats::median(values);
}

Json margins_json(const stats::Margins& margins) {
  return Json::object(
      {{"ignore_pct", percent(margins.ignored)}, {"catch_pct", percent(margins.caught)}});
}

Json round_json(const RoundValues& round) {
  return Json::object({{"order", round.head_in_middle ? "ABA" : "BAB"},
                       {"values", numbers_json({round.values.begin(), round.values.end()})}});
}

Json estimate_json(const ComparedRow& row) {
  const Fact<stats::LossEstimate> estimate =
      row.estimate ? measured(*row.estimate, {})
                   : Unknown{"it takes two rounds in which both sides measure the row"};
  const auto field = [&](auto convert) {
    return estimate ? convert(*estimate) : Json::of(estimate, convert);
  };
  using Estimate = const stats::LossEstimate&;
  Json resolvable = field([](Estimate e) { return Json(percent(e.resolvable)); });
  if (estimate) resolvable = std::move(resolvable).from({Kind::kEstimated});
  return Json::object(
      {{"change_pct", field([](Estimate e) { return Json(percent(-e.loss)); })},
       {"interval_pct",
        field([](Estimate e) { return numbers_json({percent(-e.most), percent(-e.least)}); })},
       {"noise_floor_pct", field([](Estimate e) { return Json(percent(e.noise)); })},
       {"resolvable_pct", resolvable}});
}

}  // namespace

std::string_view verdict_name(MergeVerdict verdict) {
  return kMergeVerdictNames.at(static_cast<size_t>(verdict));
}

Json compared_row_json(const ComparedRow& row) {
  Json json = Json::object({{"label", row.label},
                            {"status", kRowStatusNames.at(static_cast<size_t>(row.status))},
                            {"reason", row.reason},
                            {"advisory", row.is_advisory}});
  json.merge(estimate_json(row))
      .set("margins", margins_json(row.margins))
      .set("unit", text_or_null(row.unit))
      .set("lower_is_better", row.better ? Json(row.better == Better::kLower) : Json())
      .set("base_median", median_json(row.samples.base))
      .set("head_median", median_json(row.samples.head))
      .set("samples", Json::object({{"base", numbers_json(row.samples.base)},
                                    {"head", numbers_json(row.samples.head)}}))
      .set("rounds", Json::list(row.rounds, round_json));
  if (row.proposed) {
    Json proposed = margins_json(*row.proposed);
    proposed.set("advisory", row.is_proposed_advisory);
    json.set("proposed_margins", std::move(proposed).from({Kind::kEstimated}));
  }
  return std::move(json).from({Kind::kMeasured});
}

Json run_failure_json(const RunFailure& failure) {
  return Json::object(
      {{"side", side_name(failure.side)},
       {"round", failure.round},
       {"message", failure.message},
       {"last_lines", Json::List(failure.last_lines.begin(), failure.last_lines.end())}});
}

Json comparison_run_json(const Comparison& comparison) {
  const std::optional<BenchmarkFormat> format = comparison.format;
  return Json::object(
      {{"verdict", verdict_name(comparison.verdict)},
       {"reason", comparison.reason},
       {"base_cmd", comparison.commands.base},
       {"head_cmd", comparison.commands.head},
       {"metric_format",
        format ? Json(kBenchmarkFormatNames.at(static_cast<size_t>(*format))) : Json()},
       {"rounds", comparison.rounds},
       {"max_rounds", comparison.max_rounds},
       {"stopped", kStopReasonNames.at(static_cast<size_t>(comparison.stopped))},
       {"seconds", rounded(comparison.seconds, 3)},
       {"seed", comparison.seed},
       {"warnings", Json::List(comparison.warnings.begin(), comparison.warnings.end())}});
}

Json comparison_document(const Comparison& comparison) {
  Json json = document("kerf.compare.v1");
  json.merge(comparison_run_json(comparison))
      .set("calibration", comparison.is_calibration)
      .set("rows", Json::list(comparison.rows, compared_row_json))
      .set("run_failures", Json::list(comparison.failures, run_failure_json));
  return std::move(json).with_facts();
}

}  // namespace kerf::render
