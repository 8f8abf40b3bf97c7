#include "kerf/analyze/build_gates.h"

#include <fmt/format.h>

namespace kerf::analyze {
namespace {

using Pair = Paired<BuiltFunction>;

struct Judgement {
  bool judged = true;
  std::string message;  ///< Empty if it passes.
};

Judgement unknown(std::string_view what, std::string_view side, const std::string& why) {
  return {false, fmt::format("{} {} unknown: {}", what, side, why)};
}

Judgement judge_count(const BuiltFunction* before, const BuiltFunction& after, Metric metric,
                      std::string_view what) {
  const Fact<uint64_t>& later = after.metrics[metric];
  if (!later) return unknown(what, "after are", later.why());
  // None is no worse than anything, so the earlier count need not be known.
  if (*later == 0) return {};
  if (before == nullptr) return {true, fmt::format("is new, and its {} are {}", what, *later)};
  const Fact<uint64_t>& earlier = before->metrics[metric];
  if (!earlier) return unknown(what, "before are", earlier.why());
  if (*later <= *earlier) return {};
  return {true, fmt::format("{} rose from {} to {}", what, *earlier, *later)};
}

Judgement judge_occupancy(const BuiltFunction* before, const BuiltFunction& after) {
  const Fact<double>& waves = after.waves_per_simd;
  if (before == nullptr)
    return {true, waves && *waves == 0 ? "is new, and not one of its workgroups fits" : ""};
  const bool waves_known = before->waves_per_simd && waves;
  if (waves_known && *waves < *before->waves_per_simd) {
    return {true, fmt::format("occupancy fell from {:g} to {:g} waves per SIMD",
                              *before->waves_per_simd, *waves)};
  }
  // A Loom report gives its own percentage, even where it lacks what placing workgroups needs.
  const Fact<uint64_t>& earlier = before->metrics[Metric::kOccupancyPercent];
  const Fact<uint64_t>& later = after.metrics[Metric::kOccupancyPercent];
  if (!later) return unknown("occupancy", "after is", later.why());
  if (!earlier) return unknown("occupancy", "before is", earlier.why());
  if (*later >= *earlier) return {};
  return {true, fmt::format("occupancy fell from {}% to {}%", *earlier, *later)};
}

Judgement judge(Gate gate, const Pair& pair) {
  if (!pair.after) return {};
  const BuiltFunction* before = pair.before ? &*pair.before : nullptr;
  switch (gate) {
    case Gate::kSpills: return judge_count(before, *pair.after, Metric::kSpills, "spills");
    case Gate::kPrivate:
      return judge_count(before, *pair.after, Metric::kPrivateBytes, "private bytes");
    case Gate::kOccupancy: break;
  }
  return judge_occupancy(before, *pair.after);
}

}  // namespace

void apply_gates(BuildDiff& diff) {
  for (const Gate gate : diff.gates) {
    for (const Build* build : {&diff.before, &diff.after}) {
      for (const std::string& doubt : build->doubts) diff.unjudged.push_back({gate, "", "", doubt});
    }
    for (const Pair& pair : diff.functions) {
      Judgement judgement = judge(gate, pair);
      if (judgement.message.empty()) continue;
      (judgement.judged ? diff.worse : diff.unjudged)
          .push_back(
              {gate, pair.either().name, pair.either().target, std::move(judgement.message)});
    }
  }
}

}  // namespace kerf::analyze
