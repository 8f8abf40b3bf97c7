#include "kerf/analyze/capture_checks.h"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "kerf/analyze/operation.h"
#include "kerf/base/text.h"
#include "kerf/stats/compare.h"

namespace kerf::analyze {
namespace {

// Profiling again into one folder leaves both runs' files there.
std::optional<Check> disagreeing_run(const Capture& capture, const LaunchTable& used,
                                     const LaunchGroup& group) {
  const Fact<stats::Summary> time = derive(stats::summarize, durations_of(launches_of(group)));
  for (const LaunchTable& table : capture.tables) {
    if (&table == &used || table.counted || !time) continue;
    const auto is_same = [&](const LaunchGroup& other) {
      return other.name == group.name && other.shape == group.shape &&
             other.kernel_id == group.kernel_id;
    };
    const auto same = std::ranges::find_if(table.groups, is_same);
    if (same == table.groups.end()) continue;
    const Fact<stats::Summary> other = derive(stats::summarize, durations_of(launches_of(*same)));
    if (!other) continue;
    const stats::Change change = stats::compare_times(*time, *other).change;
    if (change != stats::Change::kFaster && change != stats::Change::kSlower) continue;
    return Check{"several_captures",
                 Severity::kWarning,
                 fmt::format("The kernel takes {} in {}, which is used, but {} in {}.",
                             duration_text(time->median), used.file, duration_text(other->median),
                             table.file),
                 "Keep one run in a folder, or give the two files to kerf diff.",
                 {group.cite(), same->cite()}};
  }
  return std::nullopt;
}

// rocprofv3 writes both files from the same records, under one prefix.
std::optional<Check> partial_kernel_trace(const Capture& capture, const LaunchTable& table,
                                          const std::string& name) {
  constexpr std::string_view kEnding = "trace.csv";
  if (!table.file.ends_with(kEnding)) return std::nullopt;
  const std::string stats_file =
      table.file.substr(0, table.file.size() - kEnding.size()) + "stats.csv";
  int64_t listed = 0;
  for (const LaunchGroup& group : table.groups)
    listed += group.name == name ? std::ssize(group.launches) : 0;
  for (const KernelTotal& total : capture.totals) {
    if (total.mean.cite.file != stats_file || total.name != name || total.calls <= listed) continue;
    return Check{"partial_kernel_trace",
                 Severity::kWarning,
                 fmt::format("{} lists {} of the kernel's {} launches, so it is cut off or "
                             "filtered, and the time may not be typical.",
                             table.file, with_commas(listed), with_commas(total.calls)),
                 "Copy the whole file again.",
                 {total.mean.cite}};
  }
  return std::nullopt;
}

std::optional<Check> unused_counters(const Capture& capture, const Kernel& kernel) {
  const auto counted = std::ranges::find(capture.tables, true, &LaunchTable::counted);
  if (kernel.counters || counted == capture.tables.end()) return std::nullopt;
  return Check{
      "counters_unused",
      Severity::kWarning,
      fmt::format("The counters in {} are of another kernel or launch shape, and are not used.",
                  counted->file),
      "Collect them from the same command, with this kernel in --kernel-include-regex.",
      {counted->groups.front().cite()}};
}

}  // namespace

std::vector<Check> check_capture(const Capture& capture, const LaunchTable* table,
                                 const LaunchGroup* group, const Kernel& kernel) {
  std::vector<Check> checks;
  const auto add = [&](std::optional<Check> check) {
    if (check) checks.push_back(std::move(*check));
  };
  if (table != nullptr && group != nullptr) {
    add(disagreeing_run(capture, *table, *group));
    add(partial_kernel_trace(capture, *table, group->name));
  }
  add(unused_counters(capture, kernel));
  return checks;
}

}  // namespace kerf::analyze
