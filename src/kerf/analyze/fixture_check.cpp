#include "kerf/analyze/fixture_check.h"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "kerf/analyze/comparable.h"
#include "kerf/analyze/time_verdict.h"
#include "kerf/base/text.h"
#include "kerf/evidence/profile_vendor.h"

namespace kerf::analyze {
namespace {

using enum FixtureState;

std::vector<FixtureItem> check_capture(const Fixture& fixture, const Profile& now) {
  const Profile& good = fixture.profile;
  std::vector<FixtureItem> items;
  const auto broken = [&](std::string id, const std::optional<std::string>& message) {
    if (message) items.push_back({std::move(id), kBrokenCapture, *message});
  };
  broken("wrong_gpu", gpu_difference(good, now));
  broken("wrong_kernel", kernel_difference(good, now));
  broken("wrong_shape", shape_difference(good, now));
  for (const Profile::Doubt& doubt : now.doubts) {
    if (doubt.is_error || doubt.id == "several_captures") broken(doubt.id, doubt.message);
  }
  if (!good.causes.empty() && now.causes.empty()) {
    broken("no_trace",
           vendor_of(good) == Vendor::kNvidia
               ? "The fixture records samples, and this capture has none of the kernel. Give the "
                 ".ncu-rep, or add its source page."
               : "The fixture records a thread trace, and this capture has none of the kernel.");
  }
  if (good.mapped_pct && now.mapped_pct &&
      *now.mapped_pct < *good.mapped_pct - fixture.tolerances.mapped_drop) {
    broken("lost_source_map",
           fmt::format("The source map is lost: it covers {} of the time, against {} in the "
                       "fixture. Capture with debug info and a fresh compile cache.",
                       percent_text(*now.mapped_pct), percent_text(*good.mapped_pct)));
  }
  if (!items.empty()) return items;
  if (!good.arch.empty() && now.arch.empty())
    broken("unknown_gpu",
           "The capture does not name its GPU; keep its agent info, or pass --arch.");
  if (good.time_ns && !now.time_ns)
    broken("no_timing",
           "The fixture records a time, and this capture has none: " + now.time_ns.why() + '.');
  return items;
}

FixtureItem check_time(const Profile& now, FixtureCheck& check) {
  const Profile& good = check.fixture.profile;
  const TimeVerdict verdict = judge_time(good, now, check.fixture.tolerances.time_pct / 100);
  check.time = verdict.comparison;
  FixtureItem item{"time", verdict.outcome == DiffOutcome::kRegressed ? kRegressed : kPassed,
                   verdict.reason};
  if (verdict.outcome != DiffOutcome::kUndecided || !check.time) return item;
  // The fixture asks only that it is no slower, so doubt on the fast side does not matter.
  const double tolerance = check.fixture.tolerances.time_pct / 100;
  if (verdict.is_uneven || check.time->share > tolerance || check.time->high > check.time->margin) {
    item.state = kUndecided;
  } else {
    item.message =
        fmt::format("The time is {}, against {} in the fixture: not slower by more than {}.",
                    duration_text(now.time_ns->median), duration_text(good.time_ns->median),
                    percent_text(100 * check.time->margin));
  }
  return item;
}

FixtureItem check_top_cause(const Profile& now, const FixtureCheck& check) {
  const std::string expected = check.fixture.profile.top_cause();
  const std::string top = now.top_cause();
  const double lead = now.weight_of(top) - now.weight_of(expected);
  const bool faster = check.time && check.time->change == stats::Change::kFaster;
  const std::string message = top == expected
                                  ? fmt::format("The top cause is still {}.", top)
                                  : fmt::format("The top cause is now {} ({}), ahead of {} ({}).",
                                                top, percent_text(now.weight_of(top)), expected,
                                                percent_text(now.weight_of(expected)));
  // Removing the top cause is what tuning is for.
  return {"top_cause", lead > check.fixture.tolerances.cause_lead && !faster ? kRegressed : kPassed,
          message};
}

}  // namespace

FixtureCheck check_against(Fixture fixture, const Profile& profile) {
  FixtureCheck check{.fixture = std::move(fixture)};
  check.items = check_capture(check.fixture, profile);
  if (check.items.empty()) {
    check.items.push_back(
        {"capture", kPassed, "The GPU, kernel, launch shape and source map are the fixture's."});
    if (check.fixture.profile.time_ns) check.items.push_back(check_time(profile, check));
    if (!check.fixture.profile.top_cause().empty())
      check.items.push_back(check_top_cause(profile, check));
  }
  std::ranges::stable_sort(check.items, {}, &FixtureItem::state);
  check.state = check.items.front().state;
  return check;
}

}  // namespace kerf::analyze
