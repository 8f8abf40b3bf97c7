#include "kerf/read/capture_files.h"

#include <algorithm>
#include <iterator>

#include "kerf/read/agent_info.h"
#include "kerf/read/kernel_stats.h"
#include "kerf/read/kernel_trace.h"
#include "kerf/read/read_log.h"
#include "kerf/read/results_json.h"

namespace kerf::read {
namespace {

Capture read_one(const FoundFile& file) {
  switch (file.format) {
    case Format::kAgentInfo: return {.agents = read_agent_info(file.path)};
    case Format::kKernelTrace: return {.tables = {read_kernel_trace(file.path)}};
    case Format::kKernelStats: return {.totals = read_kernel_stats(file.path)};
    case Format::kResultsJson: return read_results_json(file.path);
    case Format::kCodeJson:
    case Format::kCodeCsv: break;
  }
  return {};
}

template <class T>
void append(std::vector<T>& to, std::vector<T>& from) {
  std::ranges::move(from, std::back_inserter(to));
}

}  // namespace

Capture read_capture_files(const std::vector<FoundFile>& files, InputLog& log) {
  Capture capture;
  for (const FoundFile& file : files) {
    if (file.format == Format::kCodeCsv) continue;
    Capture part;
    const std::string role(format_name(file.format));
    if (file.named_by_user) {
      part = read_one(file);
      log.used.push_back({file.path.string(), role});
    } else {
      read_or_skip(file.path, role, log, [&] { part = read_one(file); });
    }
    append(capture.agents, part.agents);
    append(capture.tables, part.tables);
    append(capture.totals, part.totals);
  }
  return capture;
}

}  // namespace kerf::read
