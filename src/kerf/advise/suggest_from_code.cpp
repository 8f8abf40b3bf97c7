#include <fmt/format.h>
#include <algorithm>

#include "kerf/advise/suggestion_rules.h"
#include "kerf/base/text.h"
#include "kerf/evidence/listing_address.h"

namespace kerf::advise {
namespace {

Suggestion at_sites(std::string kind, const Occurrences& sites, const Place& worst,
                    std::string action) {
  using Value = NamedValues::value_type;
  const std::optional<int64_t> line = listing_line(worst.address);
  const Value where =
      line ? Value("listing_line", *line) : Value("addr", fmt::format("{:#x}", worst.address));
  return {.kind = std::move(kind),
          .action = std::move(action),
          .evidence = {{"count", sites.count},
                       {"in_loops", sites.in_loops},
                       where,
                       {"inst", worst.text},
                       {"source", worst.source}},
          .cites = {worst.cite}};
}

// Loom's thresholds: at least 8 full drains, half of the group's waits, and 1 in `one_in` of all
// the kernel's full drains.
std::optional<Suggestion> find_serialization(const InspectedKernel& kernel,
                                             std::string_view counter, std::string_view reason,
                                             int64_t one_in) {
  constexpr int64_t kLeastDrains = 8;
  if (!kernel.waits) return std::nullopt;
  const auto count = [](const WaitGroup& group, WaitCount which) {
    return static_cast<int64_t>(group[which].value_or(0));
  };
  const auto found = std::ranges::find_if(*kernel.waits, [&](const WaitGroup& group) {
    return group.counter == counter && group.reason == reason;
  });
  if (found == kernel.waits->end()) return std::nullopt;
  int64_t all_drains = 0;
  for (const WaitGroup& group : *kernel.waits) all_drains += count(group, WaitCount::kFullDrains);
  const int64_t drains = count(*found, WaitCount::kFullDrains);
  const int64_t waits = count(*found, WaitCount::kActions);
  if (drains < kLeastDrains || 2 * drains < waits || one_in * drains < all_drains)
    return std::nullopt;
  return Suggestion{.action = fmt::format("{} of {} ", drains, waits),
                    .evidence = {{"full_drain_count", drains},
                                 {"action_count", waits},
                                 {"kernel_full_drain_count", all_drains}},
                    .cites = found->cites};
}

}  // namespace

std::optional<Suggestion> suggest_batched_loads(const InspectedKernel& kernel) {
  if (!kernel.code) return std::nullopt;
  const Occurrences& loads = kernel.code->lone_loads;
  if (!loads.worst) return std::nullopt;
  return at_sites(
      "amdgpu.serialized_loop_loads", loads, *loads.worst,
      fmt::format("A loop drains its global loads one at a time ({}; see {}). Unless each "
                  "address needs the load before it, try unrolling, or issuing several loads "
                  "before the first use, then rebuild and time it.",
                  count_of(loads.count, "load"), where_text(*loads.worst)));
}

std::optional<Suggestion> suggest_batched_lds_reads(const InspectedKernel& kernel) {
  std::optional<Suggestion> found = find_serialization(kernel, "lds", "amdgpu.ssa_use", 5);
  if (!found) return std::nullopt;
  found->kind = "amdgpu.lds_ssa_use_serialization";
  found->action +=
      "waits for an LDS result leave nothing in flight. Try issuing independent reads or "
      "shuffles before the first use, then rebuild and time it.";
  return found;
}

std::optional<Suggestion> suggest_fresh_source_registers(const InspectedKernel& kernel) {
  std::optional<Suggestion> found =
      find_serialization(kernel, "vmem_load", "amdgpu.memory_source_reuse", 4);
  if (!found) return std::nullopt;
  found->kind = "amdgpu.vmem_source_reuse_serialization";
  found->action +=
      "waits before a load's address register is overwritten leave nothing in flight. Try one "
      "base with constant offsets, or separate address registers, then rebuild and time it.";
  return found;
}

std::optional<Suggestion> suggest_no_pipeline_copies(const InspectedKernel& kernel) {
  if (!kernel.code) return std::nullopt;
  const Occurrences& waits = kernel.code->copy_waits;
  if (!waits.worst) return std::nullopt;
  return at_sites(
      "amdgpu.pipeline_copy_waits", waits, *waits.worst,
      fmt::format("A loop drains every global load only to copy a result to another register "
                  "(see {}). Try unrolling by the prefetch depth, so that the buffers swap "
                  "without copies, then rebuild and time it.",
                  where_text(*waits.worst)));
}

std::optional<Suggestion> suggest_no_barriers(const InspectedKernel& kernel) {
  const int64_t block_size = kernel.occupancy.block_size;
  if (!kernel.code || block_size > kernel.compiled.wave_size.value_or(0)) return std::nullopt;
  const Occurrences& barriers = kernel.code->barriers;
  if (!barriers.worst) return std::nullopt;
  Suggestion suggestion = at_sites(
      "amdgpu.single_subgroup_workgroup_communication", barriers, *barriers.worst,
      fmt::format(
          "A workgroup of {} threads is one wave, yet the code has {} (see {}). Try declaring the "
          "size, so that the compiler drops them, or shuffles in place of LDS, then rebuild and "
          "time it.",
          block_size, count_of(barriers.count, "barrier"), where_text(*barriers.worst)));
  suggestion.evidence.emplace_back("block_size", block_size);
  return suggestion;
}

std::optional<Suggestion> suggest_native_division(const InspectedKernel& kernel) {
  if (!kernel.code) return std::nullopt;
  const Occurrences& divisions = kernel.code->exact_divisions;
  if (!divisions.worst || divisions.in_loops == 0) return std::nullopt;
  return at_sites(
      "math.inspect_native_fastmath", divisions, *divisions.worst,
      fmt::format("Loops hold {} of about ten instructions each (see {}). If less accuracy "
                  "will do, try a reciprocal or fast-math, then check the results and time it.",
                  count_of(divisions.in_loops, "correctly rounded float division"),
                  where_text(*divisions.worst)));
}

}  // namespace kerf::advise
