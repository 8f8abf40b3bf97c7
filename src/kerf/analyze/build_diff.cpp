#include "kerf/analyze/build_diff.h"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <set>

#include "kerf/analyze/build_comparable.h"
#include "kerf/analyze/build_gates.h"
#include "kerf/base/text.h"

namespace kerf::analyze {
namespace {

using Key = std::array<std::string_view, 4>;

Key key_of(const BuiltFunction& function) { return {function.symbol, function.target}; }
Key key_of(const BuiltWait& wait) { return {wait.symbol, wait.target, wait.counter, wait.reason}; }

constexpr auto kSameValue = [](const auto& a, const auto& b) {
  return a && b ? *a == *b : !a && !b;
};

bool same(const BuiltWait& a, const BuiltWait& b) {
  return std::ranges::equal(a.counts, b.counts, kSameValue);
}

bool same(const BuiltFunction& a, const BuiltFunction& b) {
  return std::ranges::equal(a.metrics.all, b.metrics.all, kSameValue) &&
         kSameValue(a.waves_per_simd, b.waves_per_simd);
}

// A library can hold one symbol many times. Equal copies pair first, and the rest in file order.
template <class T>
void pair_namesakes(std::vector<const T*> earlier, const std::vector<const T*>& later,
                    std::vector<Paired<T>>& pairs) {
  std::vector<const T*> rest;
  for (const T* item : later) {
    const auto twin =
        std::ranges::find_if(earlier, [&](const T* old) { return same(*old, *item); });
    if (twin == earlier.end()) {
      rest.push_back(item);
    } else {
      pairs.push_back({**twin, *item, Presence::kUnchanged});
      earlier.erase(twin);
    }
  }
  for (size_t i = 0; i < std::max(earlier.size(), rest.size()); ++i) {
    if (i >= earlier.size()) {
      pairs.push_back({std::nullopt, *rest[i], Presence::kAdded});
    } else if (i >= rest.size()) {
      pairs.push_back({*earlier[i], std::nullopt, Presence::kRemoved});
    } else {
      pairs.push_back({*earlier[i], *rest[i], Presence::kChanged});
    }
  }
}

template <class T>
std::vector<Paired<T>> pair_up(const std::vector<T>& before, const std::vector<T>& after) {
  std::map<Key, std::pair<std::vector<const T*>, std::vector<const T*>>> by_key;
  for (const T& item : before) by_key[key_of(item)].first.push_back(&item);
  for (const T& item : after) by_key[key_of(item)].second.push_back(&item);
  std::vector<Paired<T>> pairs;
  for (const auto& [key, sides] : by_key) pair_namesakes(sides.first, sides.second, pairs);
  return pairs;
}

void pair_waits(BuildDiff& diff) {
  const Build& before = diff.before;
  const Build& after = diff.after;
  diff.waits_unknown = before.waits_unknown.empty() ? after.waits_unknown : before.waits_unknown;
  if (diff.waits_unknown.empty() && before.is_loom != after.is_loom)
    diff.waits_unknown = "Loom's planned waits and those replayed from code do not pair";
  if (!diff.waits_unknown.empty()) return;
  // Otherwise the waits of a function that one side cannot decode would seem added or removed.
  std::set<Key> undecoded;
  for (const Build* build : {&before, &after}) {
    for (const BuiltFunction& function : build->functions) {
      if (!function.waits_known) undecoded.insert(key_of(function));
    }
  }
  diff.waits = pair_up(before.waits, after.waits);
  std::erase_if(diff.waits, [&](const Paired<BuiltWait>& pair) {
    return undecoded.contains({pair.either().symbol, pair.either().target});
  });
  if (!undecoded.empty()) {
    diff.warnings.push_back(fmt::format("The waits of {} are unknown, and are left out.",
                                        count_of(std::ssize(undecoded), "function")));
  }
}

std::string tally(const BuildDiff& diff) {
  std::vector<std::string> parts;
  for (const Presence presence :
       {Presence::kChanged, Presence::kAdded, Presence::kRemoved, Presence::kUnchanged}) {
    const auto count = std::ranges::count(diff.functions, presence, &Paired<BuiltFunction>::change);
    if (count == 0) continue;
    parts.push_back(fmt::format("{} {}",
                                parts.empty() ? count_of(count, "function") : with_commas(count),
                                kPresenceNames.at(static_cast<size_t>(presence))));
  }
  return parts.empty() ? "Neither side has a function" : join(parts, ", ");
}

std::string first_of(const std::vector<GateFinding>& findings) {
  const GateFinding& first = findings.front();
  std::string text = first.message;
  if (!first.function.empty()) text = shortened(first.function, 60) + ": " + text;
  if (findings.size() > 1) text += fmt::format(" (and {} more)", findings.size() - 1);
  return text + '.';
}

void conclude(BuildDiff& diff) {
  if (!diff.worse.empty()) {
    diff.outcome = BuildOutcome::kRegressed;
    diff.reason = first_of(diff.worse);
    return;
  }
  if (!diff.unjudged.empty()) {
    diff.outcome = BuildOutcome::kUndecided;
    diff.reason = first_of(diff.unjudged);
    return;
  }
  const auto differs = [](const auto& pair) { return pair.change != Presence::kUnchanged; };
  const auto waits = std::ranges::count_if(diff.waits, differs);
  if (waits > 0 || std::ranges::any_of(diff.functions, differs))
    diff.outcome = BuildOutcome::kChanged;
  diff.reason = tally(diff);
  if (waits > 0) diff.reason += "; " + count_of(waits, "wait reason") + " changed";
  diff.reason += diff.gates.empty() ? "." : ". Nothing that --fail-on names got worse.";
}

}  // namespace

BuildDiff diff_builds(Build before, Build after, const std::vector<Gate>& gates,
                      bool across_compilers) {
  BuildDiff diff{.before = std::move(before), .after = std::move(after), .gates = gates};
  if (const std::optional<std::string> obstacle =
          why_not_comparable(diff.before, diff.after, across_compilers, diff.warnings)) {
    diff.outcome = BuildOutcome::kNotComparable;
    diff.reason = *obstacle;
    diff.waits_unknown = "the inputs are not comparable";
    return diff;
  }
  for (const Build* build : {&diff.before, &diff.after})
    diff.warnings.insert(diff.warnings.end(), build->doubts.begin(), build->doubts.end());
  diff.functions = pair_up(diff.before.functions, diff.after.functions);
  pair_waits(diff);
  apply_gates(diff);
  conclude(diff);
  return diff;
}

}  // namespace kerf::analyze
