#include "kerf/analyze/time_verdict.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "kerf/base/error.h"
#include "kerf/base/text.h"

namespace kerf::analyze {
namespace {

std::string signed_percent(double share) {
  return (share > 0 ? "+" : "") + percent_text(100 * share);
}

std::string certainty(const Profile& before, const Profile& after, const stats::Comparison& time) {
  const int64_t fewest = std::min(before.time_ns->count, after.time_ns->count);
  const std::string margin = percent_text(100 * time.margin);
  if (fewest == 1) {
    return fmt::format(
        "With only one timing on a side its noise is unknown, so only a change past a generous "
        "margin of {} counts.",
        margin);
  }
  const std::string range =
      fmt::format("between {} and {}", signed_percent(time.low), signed_percent(time.high));
  if (fewest < stats::kLeastForInterval) {
    return fmt::format(
        "With only {} timings on a side, the extremes put it {}, and only a change past {} counts.",
        fewest, range, margin);
  }
  return fmt::format("Over {} and {} launches it lies {}; a change must pass a margin of {}.",
                     with_commas(before.time_ns->count), with_commas(after.time_ns->count), range,
                     margin);
}

const char* timing_tool(const Profile& profile) {
  return profile.arch.starts_with("gfx") ||
                 (profile.arch.empty() && !profile.causes.contains("not_selected"))
             ? "rocprofv3 --kernel-trace"
             : "ncu --launch-count 6";
}

DiffOutcome outcome_of(stats::Change change) {
  switch (change) {
    case stats::Change::kFaster: return DiffOutcome::kImproved;
    case stats::Change::kSlower: return DiffOutcome::kRegressed;
    case stats::Change::kSame: return DiffOutcome::kUnchanged;
    case stats::Change::kUndecided: break;
  }
  return DiffOutcome::kUndecided;
}

// Without the slowest launch, which may be the cold first one.
double warm_mean(const stats::Summary& time) {
  const auto count = static_cast<double>(time.count);
  return (time.mean * count - time.max) / (count - 1);
}

// A median does not move until half of the launches do.
void heed_slow_launches(const stats::Summary& before, const stats::Summary& after, double margin,
                        TimeVerdict& verdict) {
  if (verdict.outcome == DiffOutcome::kRegressed ||
      std::min(before.count, after.count) < stats::kLeastForInterval)
    return;
  const double rise = warm_mean(after) / warm_mean(before) - 1;
  if (!(rise > std::max(margin, stats::kOneTimingMargin))) return;
  verdict.outcome = DiffOutcome::kUndecided;
  verdict.is_uneven = true;
  verdict.reason += fmt::format(
      " But some launches got much slower: without each side's slowest, the mean rose by {}.",
      percent_text(100 * rise));
}

// One operation launches its rarest kernel once. Kernels with next to no time do not set that
// count, as they are usually warm-up at another shape.
int64_t count_operations(const std::vector<Profile::TimedKernel>& kernels) {
  constexpr double kNextToNothing = 0.05;
  const auto total = [](const Profile::TimedKernel& kernel) {
    return kernel.time_ns->median * static_cast<double>(kernel.time_ns->count);
  };
  const double largest = total(std::ranges::max(kernels, {}, total));
  int64_t operations = std::numeric_limits<int64_t>::max();
  for (const Profile::TimedKernel& kernel : kernels) {
    if (total(kernel) >= kNextToNothing * largest)
      operations = std::min(operations, kernel.time_ns->count);
  }
  return operations;
}

}  // namespace

bool share_launches(const Profile& before, const Profile& after) {
  // A file that was captured again has the same rows, but not the same times.
  return before.time_ns && after.time_ns && before.time_ns.cites() == after.time_ns.cites() &&
         before.time_ns->mean == after.time_ns->mean &&
         before.time_ns->median == after.time_ns->median;
}

TimeVerdict judge_time(const Profile& before, const Profile& after, double margin) {
  for (const auto& [side, profile] : {std::pair("earlier", &before), std::pair("later", &after)}) {
    if (profile->time_ns) continue;
    return {.reason = fmt::format("The {} kernel's time is unknown ({}), and only time decides. "
                                  "Run {} on each side.",
                                  side, profile->time_ns.why(), timing_tool(*profile))};
  }
  if (share_launches(before, after)) {
    if (before.trace == after.trace) {
      return {DiffOutcome::kUnchanged, "Both sides are the same launches of one capture.",
              stats::Comparison{stats::Change::kSame}};
    }
    return {.reason =
                "Both traces take their time from the same launches of one kernel trace, so it "
                "cannot tell them apart. "
                "Give each its own rocprofv3 --kernel-trace."};
  }
  const bool same_method = before.time_source == after.time_source;
  const stats::Comparison time =
      stats::compare_times(*before.time_ns, *after.time_ns,
                           same_method ? margin : std::max(margin, stats::kOneTimingMargin));
  TimeVerdict verdict{
      outcome_of(time.change),
      fmt::format("The time went from {} to {} ({}). {}", duration_text(before.time_ns->median),
                  duration_text(after.time_ns->median), signed_percent(time.share),
                  certainty(before, after, time)),
      time};
  if (!same_method) {
    verdict.reason +=
        fmt::format(" The margin is wide as the sides were timed differently ({} against {}).",
                    before.time_source, after.time_source);
    if (verdict.outcome == DiffOutcome::kUnchanged) verdict.outcome = DiffOutcome::kUndecided;
  }
  heed_slow_launches(*before.time_ns, *after.time_ns, margin, verdict);
  if (verdict.outcome == DiffOutcome::kUndecided && !verdict.is_uneven)
    verdict.reason += fmt::format(" Time more launches on each side with {}.", timing_tool(after));
  return verdict;
}

DiffSide sum_kernels(Profile profile, const NamePattern& pattern) {
  std::vector<Profile::TimedKernel> matching = profile.kernels;
  if (matching.empty()) matching = {{profile.kernel, profile.time_ns}};
  std::erase_if(matching,
                [&](const Profile::TimedKernel& kernel) { return !pattern.matches(kernel.name); });
  if (matching.empty()) {
    throw Error(ErrorCode::kKernelNotFound,
                fmt::format("{}: no kernel matches {}", profile.path, pattern.text()),
                "`kerf report --full` lists a capture's kernels.");
  }
  // The rest of a report describes one kernel, and explains no other's time.
  const bool is_reported_kernel = matching.size() == 1 && matching.front().name == profile.kernel;
  DiffSide side{is_reported_kernel ? profile
                                   : Profile{.path = profile.path,
                                             .kernel = pattern.text(),
                                             .arch = profile.arch,
                                             .product = profile.product,
                                             .cus = profile.cus,
                                             .time_source = profile.time_source}};
  const auto untimed =
      std::ranges::find_if(matching, [](const auto& kernel) { return !kernel.time_ns; });
  if (untimed != matching.end()) {
    side.profile.time_ns = untimed->time_ns;
    return side;
  }
  stats::Summary sum{.count = count_operations(matching)};
  Citations cites;
  for (const auto& [name, time] : matching) {
    const double each = std::round(stats::share(time->count, sum.count));
    if (each == 0) continue;
    for (const auto figure : {&stats::Summary::median, &stats::Summary::mean, &stats::Summary::min,
                              &stats::Summary::max, &stats::Summary::low, &stats::Summary::high}) {
      sum.*figure += each * (*time).*figure;
    }
    side.summed.push_back(
        fmt::format("{:.0f} x {} of {}", each, duration_text(time->median), name));
    add_cites(cites, time.cites());
  }
  side.profile.time_ns = measured(sum, std::move(cites));
  return side;
}

}  // namespace kerf::analyze
