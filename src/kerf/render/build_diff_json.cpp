#include <span>

#include "kerf/render/build_diff.h"
#include "kerf/render/json_parts.h"

namespace kerf::render {
namespace {

using Counts = std::span<const Fact<uint64_t>>;
using Names = std::span<const std::string_view>;

// The object cites for all its known members, or a library's diff would be mostly citations.
Json counts_json(Names names, Counts counts) {
  Json result = Json::object();
  for (size_t i = 0; i < names.size(); ++i) {
    const Fact<uint64_t>& count = counts[i];
    Json value = count ? Json::verbatim(std::to_string(*count)) : Json();
    if (!count || count.kind() != Kind::kStatic) value = std::move(value).from(count.provenance());
    result.set(std::string(names[i]), std::move(value));
  }
  return result;
}

/// A side that is absent has no counts.
Json deltas_json(Names names, Counts before, Counts after) {
  Json result = Json::object();
  for (size_t i = 0; i < names.size(); ++i) {
    const bool known = !before.empty() && !after.empty() && before[i] && after[i];
    result.set(std::string(names[i]),
               known ? Json::verbatim(difference_text(*before[i], *after[i])) : Json());
  }
  return result;
}

template <class T>
Json identity_json(const Paired<T>& pair) {
  return Json::object({{"function", pair.either().name},
                       {"symbol", pair.either().symbol},
                       {"target", pair.either().target},
                       {"change", kPresenceNames.at(static_cast<size_t>(pair.change))}});
}

Json function_json(const Paired<BuiltFunction>& pair) {
  const auto counts = [](const std::optional<BuiltFunction>& side) {
    return side ? Counts(side->metrics.all) : Counts();
  };
  const auto side_json = [&](const std::optional<BuiltFunction>& side) {
    return side ? counts_json(kMetricNames, counts(side)).from({Kind::kStatic, {side->cite}})
                : Json();
  };
  const auto waves = [](const std::optional<BuiltFunction>& side) -> Fact<double> {
    if (side) return side->waves_per_simd;
    return Unknown{"only one side has the function"};
  };
  return identity_json(pair)
      .set("before", side_json(pair.before))
      .set("after", side_json(pair.after))
      .set("delta", deltas_json(kMetricNames, counts(pair.before), counts(pair.after)))
      .set("waves_per_simd",
           Json::object({{"before", waves(pair.before)},
                         {"after", waves(pair.after)},
                         {"delta", derive(std::minus(), waves(pair.after), waves(pair.before))}}));
}

Json wait_json(const Paired<BuiltWait>& pair) {
  const auto counts = [](const std::optional<BuiltWait>& side) {
    return side ? Counts(side->counts) : Counts();
  };
  const auto side_json = [&](const std::optional<BuiltWait>& side) {
    return side ? counts_json(kWaitMetricNames, counts(side)).from({Kind::kStatic, side->cites})
                : Json();
  };
  return identity_json(pair)
      .set("counter", pair.either().counter)
      .set("reason", pair.either().reason)
      .set("before", side_json(pair.before))
      .set("after", side_json(pair.after))
      .set("delta", deltas_json(kWaitMetricNames, counts(pair.before), counts(pair.after)));
}

std::string_view gate_name(Gate gate) { return kGateNames.at(static_cast<size_t>(gate)); }

Json finding_json(const GateFinding& finding) {
  return Json::object({{"gate", gate_name(finding.gate)},
                       {"function", text_or_null(finding.function)},
                       {"target", text_or_null(finding.target)},
                       {"message", finding.message}});
}

Json input_json(const Build& build) {
  return Json::object({{"path", build.file},
                       {"format", build.format},
                       {"compiler", build.compiler},
                       {"targets", Json::list(build.targets, std::identity())},
                       {"processor_mode", build.processor_mode}});
}

}  // namespace

std::string difference_text(uint64_t before, uint64_t after) {
  return after >= before ? std::to_string(after - before) : '-' + std::to_string(before - after);
}

Json build_diff_json(const BuildDiff& diff) {
  Json result = document("kerf.build_diff.v1");
  result.set("headline", build_diff_headline(diff))
      .set("verdict",
           Json::object({{"outcome", kBuildOutcomeNames.at(static_cast<size_t>(diff.outcome))},
                         {"reason", diff.reason},
                         {"fail_on", Json::list(diff.gates, gate_name)},
                         {"worse", Json::list(diff.worse, finding_json)},
                         {"unjudged", Json::list(diff.unjudged, finding_json)}}))
      .set("inputs",
           Json::object({{"before", input_json(diff.before)}, {"after", input_json(diff.after)}}))
      .set("functions", Json::list(diff.functions, function_json))
      .set("waits", diff.waits_unknown.empty() ? Json::list(diff.waits, wait_json)
                                               : Json().from({.unknown = diff.waits_unknown}));
  return std::move(result).with_facts();
}

}  // namespace kerf::render
