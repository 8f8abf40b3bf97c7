#include <set>

#include "kerf/render/diff.h"
#include "kerf/render/json_parts.h"
#include "kerf/render/operation.h"

namespace kerf::render {
namespace {

Json number(const std::optional<double>& value) {
  return value ? Json(rounded(*value, 2)) : Json();
}

Json change_json(const Change& change) {
  return Json::object({{"before", number(change.before)},
                       {"after", number(change.after)},
                       {"delta", number(change.delta())}});
}

Json figure_json(const Diff& diff, const std::string& pointer) {
  return change_json(
      {pointer, diff.before.profile.figure(pointer), diff.after.profile.figure(pointer)});
}

template <class Convert>
Json both_sides(const Diff& diff, Convert convert) {
  return Json::object({{"before", convert(diff.before)}, {"after", convert(diff.after)}});
}

Json time_change_json(const TimeChange& change) {
  return Json::object({{"cycles_per_wave", change_json(change.cycles)},
                       {"pct", change_json(change.pct)},
                       {"exposed_pct", change_json(change.exposed_pct)}});
}

Json taxonomy_json(const Profile& before, const Profile& after) {
  Json result = Json::object();
  if (before.stall_classes.empty() || after.stall_classes.empty()) return result;
  std::set<std::string> names;
  for (const Profile* profile : {&before, &after}) {
    for (const auto& [name, entry] : profile->stall_classes) names.insert(name);
  }
  for (const std::string& name : names) {
    const auto entry_in = [&](const Profile& profile) {
      return profile.stall_classes.contains(name) ? profile.stall_classes.at(name)
                                                  : Profile::StallClass();
    };
    const auto side = [](const Profile::StallClass& entry) {
      return Json::object({{"cycles", entry.cycles},
                           {"pct", entry.pct},
                           {"rank", entry.rank > 0 ? Json(entry.rank) : Json()}});
    };
    const Profile::StallClass first = entry_in(before);
    const Profile::StallClass second = entry_in(after);
    const Json delta = Json::object(
        {{"cycles", second.cycles - first.cycles},
         {"pct", rounded(second.pct - first.pct, 2)},
         {"rank", first.rank > 0 && second.rank > 0 ? Json(second.rank - first.rank) : Json()}});
    result.set(name, Json::object({{"before", side(first)},
                                   {"after", side(second)},
                                   {"delta", delta},
                                   {"is_bubble", first.is_bubble || second.is_bubble}}));
  }
  return result;
}

Json verdict_json(const Diff& diff) {
  const Change& bubble = diff.top_bubble.pct;
  return Json::object({{"outcome", outcome_name(diff.outcome)},
                       {"reason", diff.reason},
                       {"rank1_bubble_class", text_or_null(bubble.name)},
                       {"rank1_bubble_shrank", diff.top_bubble.shrank},
                       {"before_pct", number(bubble.before)},
                       {"after_pct", number(bubble.after)},
                       {"delta_pct", number(bubble.delta())}});
}

Json advice_json(const Diff& diff) {
  if (!diff.advice) return nullptr;
  const Profile::Suggestion& advice = diff.advice->advice;
  return Json::object(
      {{"rule", advice.rule},
       {"cause", text_or_null(advice.cause)},
       {"cause_shrank", diff.advice->cause_shrank},
       {"estimate", Json::object({{"likely_pct", advice.likely_pct}, {"high_pct", advice.high_pct}})
                        .from({Kind::kEstimated})},
       {"measured_gain_pct", diff.time ? number(-100 * diff.time->share) : Json()},
       {"message", diff.advice->summary}});
}

Json correctness_json(const std::optional<Correctness>& check) {
  if (!check) return nullptr;
  return Json::object({{"command", check->command},
                       {"passed", check->passed},
                       {"ending", check->ending},
                       {"output_tail", check->output_tail}});
}

Json section_json(const Diff& diff, const std::string& section) {
  Json result = Json::object();
  for (const Change& figure : diff.figures) {
    if (figure.name.starts_with(section))
      result.set(figure.name.substr(section.size()), change_json(figure));
  }
  return result;
}

}  // namespace

Json comparison_json(const std::optional<stats::Comparison>& time) {
  const auto pct = [&](double stats::Comparison::* share) {
    return time ? number(100 * (*time).*share) : Json();
  };
  return Json::object({{"change_pct", pct(&stats::Comparison::share)},
                       {"low_pct", pct(&stats::Comparison::low)},
                       {"high_pct", pct(&stats::Comparison::high)},
                       {"margin_pct", pct(&stats::Comparison::margin)}});
}

Json diff_json(const Diff& diff) {
  const Profile& before = diff.before.profile;
  const Profile& after = diff.after.profile;
  const auto input = [](const DiffSide& side) {
    return Json::object(
        {{"path", side.profile.path},
         {"trace", text_or_null(side.profile.trace)},
         {"arch", text_or_null(side.profile.arch)},
         {"launch", side.profile.launch ? shape_json(*side.profile.launch) : Json()},
         {"summed", Json::list(side.summed, [](const std::string& part) { return part; })}});
  };
  Json causes = Json::object();
  for (const TimeChange& cause : diff.causes) causes.set(cause.pct.name, time_change_json(cause));
  const auto source = [](const TimeChange& line) {
    return Json::object({{"source", line.pct.name}}).merge(time_change_json(line));
  };

  Json result = document("kerf.diff.v1");
  result.set("headline", diff_headline(diff))
      .set("verdict", verdict_json(diff))
      .set("kernel", both_sides(diff, [](const DiffSide& side) { return side.profile.kernel; }))
      .set("time", both_sides(diff,
                              [](const DiffSide& side) {
                                return Json::of(side.profile.time_ns, summary_json);
                              })
                       .merge(comparison_json(diff.time)))
      .set("check", correctness_json(diff.correctness))
      .set("first_recommendation", advice_json(diff))
      .set("causes", causes)
      .set("by_source", Json::list(diff.sources, source))
      .set("occupancy",
           section_json(diff, "/occupancy/")
               .set("waves_per_cu", figure_json(diff, "/occupancy/from_capture_waves_per_cu"))
               .set("arch_vgpr", figure_json(diff, "/occupancy/arch_vgpr"))
               .set("accum_vgpr", figure_json(diff, "/occupancy/accum_vgpr")))
      .set("counters", section_json(diff, "/counters/"))
      .set("bound_type",
           Json::object({{"before", before.bound},
                         {"after", after.bound},
                         {"changed", before.bound && after.bound ? Json(before.bound != after.bound)
                                                                 : Json()}}))
      .set("totals", Json::object({{"stall_pct", figure_json(diff, "/totals/stall_pct")}}))
      .set("stall_taxonomy", taxonomy_json(before, after))
      .set("inputs", both_sides(diff, input));
  return std::move(result).with_facts();
}

}  // namespace kerf::render
