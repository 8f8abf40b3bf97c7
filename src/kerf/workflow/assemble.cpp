#include "kerf/workflow/assemble.h"

#include <fmt/format.h>
#include <algorithm>
#include <tuple>
#include <utility>

#include "kerf/analyze/helper_kernels.h"
#include "kerf/analyze/launch_match.h"
#include "kerf/analyze/nvidia_checks.h"
#include "kerf/analyze/operation.h"
#include "kerf/base/error.h"
#include "kerf/base/pattern.h"
#include "kerf/read/counter_formulas.h"
#include "kerf/read/ncu_metrics.h"
#include "kerf/read/ncu_runs.h"
#include "kerf/target/nvidia.h"

namespace kerf::workflow {
namespace {

Gpu choose_gpu(const Input& input, const Capture& capture, std::optional<int64_t> handle,
               std::optional<int64_t> node, std::vector<Check>& checks) {
  const std::optional<Agent> agent = analyze::match_agent(capture, handle, node);
  if (input.arch) {
    Gpu named = describe_named_gpu(*input.arch, agent);
    const bool contradicts = agent && target::find_arch(agent->arch) != named.arch;
    if (input.arch_is_fallback && agent &&
        (contradicts || target::find_product(agent->product) != nullptr))
      return describe_gpu(*agent);
    if (contradicts) {
      checks.push_back({"arch_overridden",
                        Severity::kWarning,
                        "The capture says that it ran on a " + agent->arch +
                            ", but limits and roofs are those of the " + *named.arch_name +
                            " in --arch.",
                        "Leave out --arch unless the capture's record is wrong.",
                        {agent->cite}});
    }
    return named;
  }
  if (agent) return describe_gpu(*agent);
  Gpu gpu;
  if (!capture.agents.empty()) {
    gpu.arch_name =
        Unknown{"the machine has different GPUs, and nothing says which one ran the kernel"};
  }
  return gpu;
}

// An NVIDIA profile always comes from the GPU that it names.
Gpu choose_nvidia_gpu(const Input& input, const Capture& capture, const LaunchGroup& group) {
  Agent agent = analyze::match_agent(capture, std::nullopt, group.agent_node).value();
  if (input.arch &&
      (target::find_sm(*input.arch) == nullptr || !input.arch->starts_with(agent.arch))) {
    throw Error(ErrorCode::kUsage,
                fmt::format("--arch {}: the profile is of an NVIDIA GPU{}", *input.arch,
                            agent.arch.empty() ? "" : ", " + agent.arch),
                "Leave out --arch.");
  }
  if (agent.arch.empty()) agent.arch = input.arch.value_or("");
  return describe_gpu(agent);
}

// Each table is a whole run, with the code beside the counters.
void use_nvidia_group(std::optional<int64_t> dispatch, Placement& placement, Kernel& kernel) {
  const LaunchGroup& group = *placement.group;
  const std::vector<const Launch*> launches = analyze::launches_of(group, dispatch);
  const Unknown gap{"it takes the raw or details page"};
  kernel.launch = group.has_shape ? measured(group.shape, {group.cite()}) : gap;
  kernel.resources = {group.resources, Kind::kStatic, {group.cite()}};
  kernel.durations_ns = analyze::durations_of(launches);
  if (!kernel.durations_ns)
    kernel.durations_ns = Unknown{"these pages of the profile do not record it"};
  kernel.time_source = TimeSource::kCounterRun;
  kernel.code = read::merge_listings(launches);
  kernel.counters = read::interpret_ncu_counters(launches, kernel.code ? &*kernel.code : nullptr);
  std::optional<Check> debug = kernel.code ? analyze::sass_debug_build(*kernel.code)
                                           : analyze::suspected_debug_build(*kernel.counters);
  if (debug) placement.checks.push_back(std::move(*debug));
  // A listing without samples has no more to tell.
  if (kernel.code && std::ranges::none_of(kernel.code->rows, &CodeRow::latency))
    kernel.code.reset();
}

// Kernel ids and dispatch ids restart in each pass, so they only choose among look-alikes.
const LaunchGroup* same_kernel_in(const LaunchTable& pass, const LaunchGroup& wanted) {
  const auto likeness = [&](const LaunchGroup& group) {
    return std::tuple(group.name == wanted.name && group.shape.same_size(wanted.shape),
                      group.agent_node == wanted.agent_node,
                      group.resources.vgprs == wanted.resources.vgprs,
                      group.find(wanted.launches.front().dispatch) != nullptr,
                      group.kernel_id == wanted.kernel_id);
  };
  const auto best = std::ranges::max_element(pass.groups, {}, likeness);
  return best != pass.groups.end() && std::get<0>(likeness(*best)) ? &*best : nullptr;
}

void use_group(const Capture& capture, const Placement& placement, std::optional<int64_t> dispatch,
               Kernel& kernel) {
  const LaunchGroup& group = *placement.group;
  kernel.launch = measured(group.shape, {group.cite()});
  kernel.resources = {group.resources, Kind::kStatic, {group.cite()}};
  // A kernel trace's other launches sharpen the time. A counted launch keeps its own.
  const bool counted = placement.table->counted;
  kernel.durations_ns =
      analyze::durations_of(analyze::launches_of(group, counted ? dispatch : std::nullopt));
  kernel.time_source = counted ? TimeSource::kCounterRun : TimeSource::kKernelTrace;

  std::vector<std::vector<const Launch*>> passes;
  for (const LaunchTable& table : capture.tables) {
    const LaunchGroup* same = table.counted ? same_kernel_in(table, group) : nullptr;
    if (same == nullptr) continue;
    passes.push_back(analyze::launches_of(
        *same, dispatch && same->find(*dispatch) != nullptr ? dispatch : std::nullopt));
  }
  if (!passes.empty()) kernel.counters = read::interpret_counters(passes, kernel.gpu);
}

// Totals name no shape, so they only fill in what no table of launches gave.
void use_totals(const Capture& capture, Kernel& kernel) {
  for (const KernelTotal& total : capture.totals) {
    if (total.name != kernel.name && !(kernel.code && total.name == kernel.code->symbol)) continue;
    if (!kernel.durations_ns && total.mean.duration_ns > 0) {
      kernel.durations_ns = analyze::durations_of({&total.mean});
      kernel.time_source = TimeSource::kMeanOnly;
    }
    if (!kernel.counters && !total.mean.counters.empty()) {
      kernel.counters = read::interpret_counters({{&total.mean}}, kernel.gpu);
      kernel.counters->launches = total.calls;
    }
  }
}

const LaunchTable* table_of(const Capture& capture, const LaunchGroup* group) {
  for (const LaunchTable& table : capture.tables) {
    if (std::ranges::any_of(table.groups, [&](const LaunchGroup& own) {
          return group == nullptr || &own == group;
        })) {
      return &table;
    }
  }
  return nullptr;
}

/// Ranks kernels for the default choice.
class Chooser {
 public:
  explicit Chooser(const Input& input) : input_(input) {
    if (input.kernel) pattern_.emplace(*input.kernel);
  }

  /// Whether this kernel is allowed, and better than all before it.
  bool offer(const std::string& name, double total_ns, int64_t launches) {
    if (pattern_ && !pattern_->matches(name)) return false;
    const Rank rank{name == input_.kernel, !analyze::is_helper_kernel(name), total_ns, launches};
    if (best_ && rank <= *best_) return false;
    best_ = rank;
    return true;
  }

 private:
  using Rank = std::tuple<bool, bool, double, int64_t>;
  const Input& input_;
  std::optional<NamePattern> pattern_;
  std::optional<Rank> best_;
};

const LaunchGroup* choose_group(const Input& input, const LaunchTable& table) {
  Chooser chooser(input);
  const LaunchGroup* best = nullptr;
  for (const LaunchGroup& group : table.groups) {
    if (input.dispatch && group.find(*input.dispatch) == nullptr) continue;
    if (chooser.offer(group.name, group.total_ns(), std::ssize(group.launches))) best = &group;
  }
  return best;
}

std::optional<Check> other_run(const Input& input, const Capture& capture,
                               const LaunchTable& used) {
  for (const LaunchTable& table : capture.tables) {
    if (&table == &used || choose_group(input, table) == nullptr) continue;
    return Check{"several_captures", Severity::kWarning,
                 fmt::format("This is of {} alone, and not of {}, which is of another run or lists "
                             "other launches.",
                             used.file, table.file),
                 "Give one run's files as PATH, or two of them to kerf diff."};
  }
  return std::nullopt;
}

}  // namespace

Placement assemble_traced(const Input& input, const Capture& capture,
                          const read::TraceLocation& trace, Kernel& kernel) {
  const std::vector<const LaunchGroup*> named =
      analyze::groups_named_as(kernel.code.value(), capture);
  Placement placement;
  kernel.gpu =
      choose_gpu(input, capture, trace.agent_handle,
                 named.empty() ? std::nullopt : named.front()->agent_node, placement.checks);
  analyze::LaunchMatch match = analyze::match_launches(kernel, trace.dispatch, capture);
  placement.table = table_of(capture, match.group);
  placement.group = match.group;
  if (match.group != nullptr) {
    use_group(capture, placement, std::nullopt, kernel);
  } else if (placement.table != nullptr) {
    const Unknown gap{match.check
                          ? "the kernel trace does not fit this trace: see " + match.check->id
                          : "the kernel trace has no launch of this kernel"};
    kernel.launch = gap;
    kernel.resources = gap;
    kernel.durations_ns = gap;
  }
  // A bundle's totals are of its full shape.
  if (!match.check && trace.tag != "small") use_totals(capture, kernel);
  if (match.check) placement.checks.push_back(std::move(*match.check));
  return placement;
}

std::optional<Placement> assemble_untraced(const Input& input, const Capture& capture,
                                           Kernel& kernel) {
  for (const LaunchTable& table : capture.tables) {
    const LaunchGroup* group = choose_group(input, table);
    if (group == nullptr) continue;
    Placement placement{&table, group};
    kernel.name = group->name;
    if (table.vendor == Vendor::kNvidia) {
      kernel.gpu = choose_nvidia_gpu(input, capture, *group);
      use_nvidia_group(input.dispatch, placement, kernel);
      if (std::optional<Check> check = other_run(input, capture, table))
        placement.checks.push_back(std::move(*check));
      return placement;
    }
    kernel.gpu = choose_gpu(input, capture, std::nullopt, group->agent_node, placement.checks);
    use_group(capture, placement, input.dispatch, kernel);
    use_totals(capture, kernel);
    return placement;
  }
  if (input.dispatch) return std::nullopt;
  Chooser chooser(input);
  bool found = false;
  for (const KernelTotal& total : capture.totals) {
    if (!chooser.offer(total.name, total.total_ns(), total.calls)) continue;
    kernel.name = total.name;
    found = true;
  }
  if (!found) return std::nullopt;
  Placement placement;
  kernel.gpu = choose_gpu(input, capture, std::nullopt, std::nullopt, placement.checks);
  use_totals(capture, kernel);
  return placement;
}

}  // namespace kerf::workflow
