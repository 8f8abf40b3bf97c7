#include "kerf/workflow/load.h"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "kerf/analyze/checks.h"
#include "kerf/analyze/launch_match.h"
#include "kerf/base/error.h"
#include "kerf/read/capture_files.h"
#include "kerf/read/trace_folder.h"
#include "kerf/workflow/choose_trace.h"

namespace kerf::workflow {
namespace {

Gpu choose_gpu(const Input& input, const Capture& capture, std::optional<int64_t> handle,
               std::optional<int64_t> node) {
  const std::optional<Agent> agent = analyze::match_agent(capture, handle, node);
  if (input.arch) return describe_named_gpu(*input.arch, agent);
  if (agent) return describe_gpu(*agent);
  Gpu gpu;
  if (!capture.agents.empty()) {
    gpu.arch_name =
        Unknown{"the machine has different GPUs, and nothing says which one ran the kernel"};
  }
  return gpu;
}

void use_launches(const LaunchGroup& group, Kernel& kernel) {
  kernel.launch = measured(group.shape, {group.cite()});
  kernel.resources = {group.resources, Kind::kStatic, {group.cite()}};
  std::vector<double> durations;
  for (const Launch& launch : group.launches) {
    if (launch.duration_ns > 0) durations.push_back(static_cast<double>(launch.duration_ns));
  }
  Citations first_and_last = {group.cite()};
  add_cites(first_and_last, {group.launches.back().cite});
  kernel.durations_ns = durations.empty()
                            ? Unknown{"its launches have no usable timestamps"}
                            : measured(std::move(durations), std::move(first_and_last));
}

void add_launches(const read::TraceLocation& trace, const Capture& capture, Examined& examined) {
  Kernel& kernel = examined.kernel;
  analyze::LaunchMatch match = analyze::match_launches(kernel, trace.dispatch, capture);
  if (match.group != nullptr) {
    use_launches(*match.group, kernel);
    return;
  }
  const bool has_launches = std::ranges::any_of(
      capture.tables, [](const LaunchTable& table) { return !table.groups.empty(); });
  if (!has_launches) return;
  const Unknown gap{match.check ? "the kernel trace does not fit this trace: see " + match.check->id
                                : "the kernel trace has no launch of this kernel"};
  kernel.launch = gap;
  kernel.resources = gap;
  kernel.durations_ns = gap;
  if (match.check) examined.checks.push_back(std::move(*match.check));
}

void load_traced(const Input& input, const read::Found& found, const read::TraceLocation& trace,
                 Code listing, Examined& examined) {
  Kernel& kernel = examined.kernel;
  InputLog& log = examined.origin.files;
  const Code& code = kernel.code.emplace(std::move(listing));
  kernel.name = code.name;
  log.used.push_back({trace.listing.string(), std::string(read::format_name(trace.format))});
  if (trace.folder)
    kernel.trace = read::read_trace_folder(*trace.folder, trace.wave_files, code, log);

  const Capture capture = read::read_capture_files(read::companions_of(trace, found), log);
  const std::vector<const LaunchGroup*> named = analyze::groups_named_as(code, capture);
  kernel.gpu = choose_gpu(input, capture, trace.agent_handle,
                          named.empty() ? std::nullopt : named.front()->agent_node);
  add_launches(trace, capture, examined);
}

}  // namespace

Examined examine(const Input& input) {
  if (input.paths.empty()) {
    throw Error(ErrorCode::kUsage, "no input was given",
                "Give a trace folder, a rocprofv3 output folder or a bundle.");
  }
  const read::Found found = read::discover(input.paths);
  TraceChoice choice = choose_trace(found.traces, input);
  if (found.traces.empty()) {
    throw Error(ErrorCode::kNoArtifact,
                fmt::format("{}: found no thread trace", input.paths.front().string()),
                "Capture one with rocprofv3 --att, which writes a ui_output_* folder.");
  }
  if (!choice.chosen || !choice.code) refuse_selection(input, choice.others);

  Examined examined{.origin = {choice.label, choice.others, {.skipped = found.unreadable}}};
  load_traced(input, found, *choice.chosen, std::move(*choice.code), examined);
  examined.measures = analyze::measure(examined.kernel);
  std::vector<Skipped>& skipped = examined.origin.files.skipped;
  if (const auto& code = examined.measures.code) {
    skipped.insert(skipped.end(), code->timeline.skipped.begin(), code->timeline.skipped.end());
  }
  examined.checks = analyze::check_evidence(examined.kernel, examined.measures, skipped,
                                            std::move(examined.checks));
  return examined;
}

read::SourceFiles source_files_of(const Examined& examined, const Input& input) {
  std::vector<Path> roots;
  for (const Path& root : input.source_roots) {
    if (!is_folder(root)) {
      throw Error(ErrorCode::kNoArtifact,
                  fmt::format("{}: --source-root is not a folder", root.string()),
                  "Give the folder that the sources are in now.");
    }
    roots.push_back(normal_path(root));
  }
  const std::optional<Trace>& trace = examined.kernel.trace;
  return {std::move(roots), trace ? trace->source_copies : std::map<std::string, std::string>()};
}

}  // namespace kerf::workflow
