#include "kerf/analyze/diff.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <utility>

#include "kerf/analyze/comparable.h"
#include "kerf/analyze/explain_diff.h"
#include "kerf/analyze/time_verdict.h"
#include "kerf/base/text.h"

namespace kerf::analyze {
namespace {

std::optional<std::string> obstacle(const Profile& before, const Profile& after,
                                    const DiffRules& rules) {
  if (std::optional<std::string> gpus = gpu_difference(before, after)) return gpus;
  if (rules.same_work) return std::nullopt;
  std::optional<std::string> difference = kernel_difference(before, after);
  if (!difference) difference = shape_difference(before, after);
  if (difference) *difference += " If both do the same job, pass --same-work.";
  return difference;
}

// A kernel that now exits at once is fast, and has not improved. Nor does a debug build's
// time say anything of the change, or of the advice.
void heed_new_doubts(Diff& diff) {
  const std::vector<Profile::Doubt>& earlier = diff.before.profile.doubts;
  for (const Profile::Doubt& doubt : diff.after.profile.doubts) {
    const bool is_new =
        doubt.is_error && std::ranges::none_of(earlier, [&](const Profile::Doubt& old) {
          return old.is_error && old.id == doubt.id;
        });
    if (is_new) {
      diff.advice.reset();
      diff.outcome = DiffOutcome::kUndecided;
      diff.reason = fmt::format("The later capture fails the check {}. {} {}", doubt.id,
                                doubt.message, diff.reason);
      return;
    }
  }
}

// With two runs in one input, the verdict could be about the wrong one.
void heed_mixed_runs(Diff& diff) {
  for (const Profile* profile : {&diff.before.profile, &diff.after.profile}) {
    const auto mixed = std::ranges::find(profile->doubts, "several_captures", &Profile::Doubt::id);
    if (mixed == profile->doubts.end()) continue;
    diff.outcome = DiffOutcome::kUndecided;
    diff.reason = fmt::format("{} holds more than one run. {}", profile->path, mixed->message);
  }
}

void warn_of_clocks(Diff& diff) {
  // A locked clock still reads a little differently from run to run.
  constexpr double kSameClock = 0.02;
  const Profile& before = diff.before.profile;
  const Profile& after = diff.after.profile;
  for (const auto& [clock, pointer] : {std::pair("SM", "/counters/clock_mhz"),
                                       std::pair("memory", "/counters/memory_clock_mhz")}) {
    const double first = before.figure(pointer).value_or(0);
    const double second = after.figure(pointer).value_or(0);
    if (first <= 0 || second <= 0 || std::abs(second / first - 1) <= kSameClock) continue;
    diff.warnings.push_back(fmt::format(
        "The {} clocks differ: {:.0f} MHz against {:.0f}. That alone can change the time by {}; "
        "compare the cycles too, or capture both with the same ncu --clock-control.",
        clock, first, second, percent_text(100 * std::abs(first / second - 1))));
  }
}

void warn_of_build_modes(Diff& diff) {
  const auto is_debug = [](const Profile& profile) {
    return std::ranges::count(profile.doubts, "debug_build", &Profile::Doubt::id) > 0;
  };
  const bool earlier = is_debug(diff.before.profile);
  if (earlier == is_debug(diff.after.profile)) return;
  diff.warnings.push_back(fmt::format(
      "The build modes differ: only the {} side looks like a debug build, so the change "
      "is the compiler's as much as the code's.",
      earlier ? "earlier" : "later"));
}

void warn_of_more_launches(Diff& diff) {
  if (diff.outcome != DiffOutcome::kImproved) return;
  const stats::Summary& before = *diff.before.profile.time_ns;
  const stats::Summary& after = *diff.after.profile.time_ns;
  const auto total = [](const stats::Summary& time) {
    return time.median * static_cast<double>(time.count);
  };
  // A benchmark that runs for a fixed time makes more launches in the same total.
  if (before.count == 1 || total(after) <= total(before) * (1 + stats::kOneTimingMargin)) return;
  diff.warnings.push_back(fmt::format(
      "Each launch is faster, but there are {} where there were {}, and they take longer in all. "
      "That is a gain only if the later program does more work.",
      with_commas(after.count), with_commas(before.count)));
}

void add_warnings(Diff& diff, const DiffRules& rules) {
  const Profile& before = diff.before.profile;
  const Profile& after = diff.after.profile;
  if (before.arch.empty() || after.arch.empty()) {
    diff.warnings.emplace_back(
        "A side does not name its GPU, so both are taken to have run on the same one.");
  }
  const bool shapes_known =
      (before.launch && after.launch) || (before.waves_per_engine && after.waves_per_engine);
  if (!shapes_known && !rules.same_work) {
    diff.warnings.emplace_back(
        "A side does not record its launch shape, so both are taken to have the same.");
  }
  for (const auto& [side, profile] : {std::pair("before", &before), std::pair("after", &after)}) {
    for (const Profile::Doubt& doubt : profile->doubts) {
      if (doubt.is_error || doubt.id == "skipped_files" || doubt.id == "partial_kernel_trace" ||
          doubt.id == "arch_overridden") {
        diff.warnings.push_back(fmt::format("{}: {}: {}", side, doubt.id, doubt.message));
      }
    }
  }
}

}  // namespace

Diff compare_sides(DiffSide before, DiffSide after, const DiffRules& rules,
                   std::optional<Correctness> correctness) {
  Diff diff{.before = std::move(before),
            .after = std::move(after),
            .correctness = std::move(correctness)};
  if (std::optional<std::string> reason =
          obstacle(diff.before.profile, diff.after.profile, rules)) {
    diff.outcome = DiffOutcome::kNotComparable;
    diff.reason = std::move(*reason);
  } else {
    TimeVerdict verdict = judge_time(diff.before.profile, diff.after.profile, rules.margin);
    diff.outcome = verdict.outcome;
    diff.reason = std::move(verdict.reason);
    diff.time = verdict.comparison;
    explain_diff(diff);
    heed_new_doubts(diff);
    heed_mixed_runs(diff);
  }
  warn_of_clocks(diff);
  warn_of_build_modes(diff);
  warn_of_more_launches(diff);
  add_warnings(diff, rules);
  if (diff.correctness && !diff.correctness->passed) {
    diff.outcome = DiffOutcome::kRegressed;
    diff.reason =
        fmt::format("The correctness check {}, and a wrong kernel is no gain at any speed. {}",
                    diff.correctness->ending, diff.reason);
  }
  return diff;
}

}  // namespace kerf::analyze
