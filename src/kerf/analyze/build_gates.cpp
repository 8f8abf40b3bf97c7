#include "kerf/analyze/build_gates.h"

#include <fmt/format.h>

#include "kerf/analyze/forerunners.h"
#include "kerf/base/text.h"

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

Judgement judge_logged(const BuiltFunction* before, const BuiltFunction& after,
                       int64_t UncountedCalls::* total, std::string_view what) {
  const int64_t earlier = before != nullptr ? before->calls.*total : 0;
  if (after.calls.*total <= earlier) return {};
  return {false, fmt::format("the {} of the functions that it may call come to {}{}, and a log "
                             "does not say who calls them",
                             what, after.calls.*total,
                             before != nullptr ? fmt::format(", up from {}", earlier) : "")};
}

Judgement judge_private(const BuiltFunction* before, const BuiltFunction& after) {
  Judgement own = judge_count(before, after, Metric::kPrivateBytes, "private bytes");
  if (!own.message.empty()) return own;
  return judge_logged(before, after, &UncountedCalls::logged_frame_bytes, "stack bytes");
}

Judgement judge_spills(const BuiltFunction* before, const BuiltFunction& after) {
  Judgement own = judge_count(before, after, Metric::kSpills, "spills");
  if (!own.message.empty()) return own;
  if (!after.calls.may_spill)
    return judge_logged(before, after, &UncountedCalls::logged_spills, "spills");
  const Judgement stack = judge_private(before, after);
  if (stack.message.empty()) return {};
  return {false, stack.message + ", and the spills of the functions that it calls are not counted"};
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

Judgement judge(Gate gate, const BuiltFunction* before, const BuiltFunction& after) {
  switch (gate) {
    case Gate::kSpills: return judge_spills(before, after);
    case Gate::kPrivate: return judge_private(before, after);
    case Gate::kOccupancy: break;
  }
  return judge_occupancy(before, after);
}

// Only an answer that is the same whichever one it replaces is an answer.
Judgement judge_successor(Gate gate, const Forerunners& forerunners, const BuiltFunction& after) {
  Judgement worst;
  bool is_worse_than_all = true;
  for (const BuiltFunction* before : forerunners) {
    const Judgement each = judge(gate, before, after);
    is_worse_than_all = is_worse_than_all && each.judged && !each.message.empty();
    if (!worst.message.empty() || each.message.empty()) continue;
    worst.message = fmt::format("{} ({}it replaces {})", each.message,
                                forerunners.size() > 1 ? "if " : "", shortened(before->name, 60));
  }
  worst.judged = is_worse_than_all;
  return worst;
}

}  // namespace

void apply_gates(BuildDiff& diff) {
  const auto forerunners = find_forerunners(diff.functions);
  for (const Gate gate : diff.gates) {
    for (const Build* build : {&diff.before, &diff.after}) {
      for (const std::string& doubt : build->doubts) diff.unjudged.push_back({gate, "", "", doubt});
    }
    for (const Pair& pair : diff.functions) {
      if (!pair.after) continue;
      const auto replaced = forerunners.find(&*pair.after);
      Judgement judgement = replaced != forerunners.end()
                                ? judge_successor(gate, *replaced->second, *pair.after)
                                : judge(gate, pair.before ? &*pair.before : nullptr, *pair.after);
      if (judgement.message.empty()) continue;
      (judgement.judged ? diff.worse : diff.unjudged)
          .push_back(
              {gate, pair.either().name, pair.either().target, std::move(judgement.message)});
    }
  }
}

}  // namespace kerf::analyze
