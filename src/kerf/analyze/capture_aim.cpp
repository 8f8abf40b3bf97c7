#include "kerf/analyze/capture_aim.h"

#include <fmt/format.h>
#include <algorithm>
#include <functional>
#include <map>

#include "kerf/analyze/helper_kernels.h"
#include "kerf/base/error.h"
#include "kerf/base/pattern.h"
#include "kerf/base/text.h"

namespace kerf::analyze {
namespace {

constexpr size_t kMostCandidates = 20;

struct Contender {
  const LaunchTable* table;
  const LaunchGroup* group;
  int64_t total_ns = 0;
};

struct NumberedLaunch {
  const LaunchGroup* group;
  int64_t dispatch;
  int64_t iteration = 0;
};

std::vector<Contender> by_total_time(const std::vector<LaunchTable>& tables) {
  std::vector<Contender> contenders;
  for (const LaunchTable& table : tables) {
    for (const LaunchGroup& group : table.groups) {
      Contender& contender = contenders.emplace_back(Contender{&table, &group});
      for (const Launch& launch : group.launches) contender.total_ns += launch.duration_ns;
    }
  }
  std::ranges::stable_sort(contenders, std::greater(), &Contender::total_ns);
  return contenders;
}

/// Every launch that its process made under the contender's name, in order.
std::vector<NumberedLaunch> namesakes_of(const Contender& contender) {
  std::vector<NumberedLaunch> launches;
  for (const LaunchGroup& group : contender.table->groups) {
    if (group.name != contender.group->name) continue;
    for (const Launch& launch : group.launches) launches.push_back({&group, launch.dispatch});
  }
  std::ranges::stable_sort(launches, {}, &NumberedLaunch::dispatch);
  std::map<std::optional<int64_t>, int64_t> seen_by_id;
  for (NumberedLaunch& launch : launches) launch.iteration = ++seen_by_id[launch.group->kernel_id];
  return launches;
}

CaptureCandidate describe(const Contender& contender) {
  const LaunchGroup& group = *contender.group;
  CaptureCandidate candidate{.kernel = group.name,
                             .shape = group.shape,
                             .calls = std::ssize(group.launches),
                             .total_ns = contender.total_ns,
                             .is_helper = is_helper_kernel(group.name),
                             .cites = {group.cite()}};
  add_cites(candidate.cites, {group.launches.back().cite});
  const std::vector<NumberedLaunch> launches = namesakes_of(contender);
  for (int64_t i = 0, own = 0; i < std::ssize(launches) && own < kWarmLaunch; ++i) {
    if (launches[i].group != &group) continue;
    ++own;
    candidate.warm_launch = i + 1;
  }
  return candidate;
}

[[noreturn]] void refuse_kernel(const NamePattern& pattern, const std::vector<Contender>& all) {
  constexpr size_t kMostListed = 8;
  std::vector<std::string> names;
  for (const Contender& contender : all) {
    const std::string name = shortened(contender.group->name, 60);
    if (names.size() < kMostListed && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  throw Error(ErrorCode::kKernelNotFound,
              fmt::format("--kernel {}: the program launched no such kernel", pattern.text()),
              "Its costliest kernels are: " + join(names, "; ") + ".");
}

Contender choose(const std::vector<Contender>& all, const std::optional<std::string>& kernel) {
  std::vector<Contender> allowed = all;
  if (kernel) {
    const NamePattern pattern(*kernel);
    const auto is_exact = [&](const Contender& one) { return one.group->name == *kernel; };
    const bool any_exact = std::ranges::any_of(all, is_exact);
    std::erase_if(allowed, [&](const Contender& one) {
      return any_exact ? !is_exact(one) : !pattern.matches(one.group->name);
    });
    if (allowed.empty()) refuse_kernel(pattern, all);
  }
  const auto own = std::ranges::find_if(
      allowed, [](const Contender& one) { return !is_helper_kernel(one.group->name); });
  return own == allowed.end() ? allowed.front() : *own;
}

// The traced launch and those after it, or before it if the program ends first. Never a cold one
// that was not asked for.
std::vector<int64_t> iterations_to_count(const std::vector<NumberedLaunch>& launches,
                                         const NumberedLaunch& traced) {
  std::vector<int64_t> own;
  for (const NumberedLaunch& launch : launches) {
    if (launch.group == traced.group) own.push_back(launch.iteration);
  }
  const int64_t at = std::ranges::find(own, traced.iteration) - own.begin();
  const int64_t end = std::min<int64_t>(at + kCountedLaunches, std::ssize(own));
  const int64_t begin = std::min(at, std::max<int64_t>(1, end - kCountedLaunches));
  return {own.begin() + begin, own.begin() + end};
}

std::vector<std::string> doubts_about(const CaptureAim& aim, bool is_cold, bool has_namesakes) {
  std::vector<std::string> doubts;
  if (is_cold) {
    doubts.emplace_back(
        "The launch is the first of its shape, so caches and clocks are cold. Have the program "
        "launch the kernel several times, and capture a later launch.");
  }
  if (has_namesakes) {
    doubts.push_back(
        fmt::format("Several kernels or shapes have this name. This one has {}; --launch chooses "
                    "another from the candidates in capture.json.",
                    aim.chosen.shape.text()));
  }
  return doubts;
}

}  // namespace

CaptureAim aim_capture(const std::vector<LaunchTable>& tables,
                       const std::optional<std::string>& kernel, std::optional<int64_t> launch) {
  const std::vector<Contender> all = by_total_time(tables);
  const Contender costliest = choose(all, kernel);
  const std::vector<NumberedLaunch> launches = namesakes_of(costliest);
  const int64_t number = launch.value_or(describe(costliest).warm_launch);
  if (number < 1 || number > std::ssize(launches)) {
    throw Error(
        ErrorCode::kDispatchNotFound,
        fmt::format("--launch {}: the program launched {} {}", number,
                    shortened(costliest.group->name, 60), count_of(std::ssize(launches), "time")),
        "Launches are counted from 1. Leave --launch out to trace a warm one.");
  }
  const NumberedLaunch& traced = launches[number - 1];
  CaptureAim aim{.chosen = describe(*std::ranges::find(all, traced.group, &Contender::group)),
                 .kernel_trace = costliest.table->file,
                 .agent_node = traced.group->agent_node,
                 .dispatch = traced.dispatch,
                 .launch = number,
                 .iteration = traced.iteration,
                 .counter_iterations = iterations_to_count(launches, traced)};
  for (const NumberedLaunch& other : launches) {
    if (other.iteration == traced.iteration) aim.selected_dispatches.push_back(other.dispatch);
  }
  for (size_t i = 0; i < std::min(all.size(), kMostCandidates); ++i)
    aim.candidates.push_back(describe(all[i]));
  const bool is_cold =
      &*std::ranges::find(launches, traced.group, &NumberedLaunch::group) == &traced;
  aim.warnings = doubts_about(aim, is_cold, aim.chosen.calls < std::ssize(launches));
  if (!kernel && aim.chosen.is_helper) {
    aim.warnings.emplace_back("The program launched only a framework's helper kernels.");
  }
  return aim;
}

}  // namespace kerf::analyze
