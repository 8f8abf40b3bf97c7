#include "kerf/analyze/build_gates.h"

#include <fmt/format.h>
#include <map>

#include "kerf/base/kernel_name.h"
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

Judgement judge_private(const BuiltFunction* before, const BuiltFunction& after) {
  Judgement own = judge_count(before, after, Metric::kPrivateBytes, "private bytes");
  if (!own.message.empty() || after.called_spills != CalledSpills::kUnseen) return own;
  return {false, "its private bytes may be from before linking (compare the linked programs)"};
}

Judgement judge_spills(const BuiltFunction* before, const BuiltFunction& after) {
  Judgement own = judge_count(before, after, Metric::kSpills, "spills");
  if (!own.message.empty() || after.called_spills == CalledSpills::kCounted) return own;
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

// A new parameter or template argument changes a kernel's symbol. So where one function of a name
// goes and one comes, the new one is held to the old.
std::map<const Pair*, const BuiltFunction*> find_forerunners(const std::vector<Pair>& pairs) {
  std::map<std::pair<std::string, std::string>, std::vector<const Pair*>> unpaired;
  for (const Pair& pair : pairs) {
    if (!pair.before || !pair.after)
      unpaired[{bare_kernel_name(pair.either().name), pair.either().target}].push_back(&pair);
  }
  std::map<const Pair*, const BuiltFunction*> forerunners;
  for (const auto& [name, namesakes] : unpaired) {
    if (namesakes.size() != 2 || namesakes[0]->change == namesakes[1]->change) continue;
    const size_t added = namesakes[0]->after ? 0 : 1;
    forerunners[namesakes[added]] = &namesakes[1 - added]->either();
  }
  return forerunners;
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
      const BuiltFunction* before = pair.before ? &*pair.before : nullptr;
      const auto replaced = forerunners.find(&pair);
      if (replaced != forerunners.end()) before = replaced->second;
      Judgement judgement = judge(gate, before, *pair.after);
      if (judgement.message.empty()) continue;
      if (replaced != forerunners.end())
        judgement.message += " (it replaces " + shortened(replaced->second->name, 60) + ')';
      (judgement.judged ? diff.worse : diff.unjudged)
          .push_back(
              {gate, pair.either().name, pair.either().target, std::move(judgement.message)});
    }
  }
}

}  // namespace kerf::analyze
