#include <fmt/format.h>

#include "kerf/advise/suggestion_rules.h"
#include "kerf/base/text.h"
#include "kerf/target/gpus.h"

namespace kerf::advise {
namespace {

bool is_nvidia(const InspectedKernel& kernel) { return kernel.compiled.arch.starts_with("sm_"); }

Suggestion named(const InspectedKernel& kernel, std::string_view kind, std::string action) {
  return {.kind = fmt::format("{}.{}", is_nvidia(kernel) ? "nvidia" : "amdgpu", kind),
          .action = std::move(action)};
}

void add_sites(const Occurrences& sites, const std::string& name, Suggestion& suggestion) {
  if (!sites.worst) return;
  suggestion.action +=
      fmt::format(" Of {} for it, {} in loops; start at {}.", count_of(sites.count, "instruction"),
                  sites.in_loops == 1 ? "1 is" : with_commas(sites.in_loops) + " are",
                  where_text(*sites.worst));
  suggestion.evidence.emplace_back(name, sites.count);
  suggestion.evidence.emplace_back(name + "_in_loops", sites.in_loops);
  suggestion.cites = {sites.worst->cite};
}

}  // namespace

std::optional<Suggestion> suggest_fewer_spills(const InspectedKernel& kernel) {
  const CompiledKernel& compiled = kernel.compiled;
  if (compiled.spills.value_or(0) <= 0) return std::nullopt;
  const bool stays_in_registers = compiled.private_bytes.value_or(1) == 0;
  Suggestion suggestion =
      named(kernel, "spill_traffic",
            fmt::format(
                "The compiler ran out of registers ({}{}). Try a smaller tile, less unrolling, or "
                "a launch bound that allows more registers, then rebuild and time it.",
                count_of(*compiled.spills, "spill"),
                stays_in_registers ? ", all into other registers and none into memory" : ""));
  if (const int64_t bound = compiled.max_block_size.value_or(0);
      bound > kernel.occupancy.block_size) {
    suggestion.action += fmt::format(
        " It is built for up to {} threads, which caps its registers: first declare the real size, "
        "as in __launch_bounds__({}).",
        bound, kernel.occupancy.block_size);
  }
  suggestion.evidence.emplace_back("spills", *compiled.spills);
  if (compiled.private_bytes)
    suggestion.evidence.emplace_back("private_bytes", *compiled.private_bytes);
  if (kernel.code) add_sites(kernel.code->spill_accesses, "spill_instructions", suggestion);
  return suggestion;
}

std::optional<Suggestion> suggest_less_private_memory(const InspectedKernel& kernel) {
  const CompiledKernel& compiled = kernel.compiled;
  if (compiled.private_bytes.value_or(0) <= 0 || compiled.spills.value_or(0) > 0)
    return std::nullopt;
  Suggestion suggestion =
      named(kernel, "private_memory",
            fmt::format(
                "Each thread keeps {} in private memory, which is as slow as global memory{}. Try "
                "constant indices into local arrays, and inlining calls, then rebuild and time it.",
                count_of(*compiled.private_bytes, "byte"),
                compiled.spills ? "" : " (the input does not say whether these are spills)"));
  suggestion.evidence.emplace_back("private_bytes", *compiled.private_bytes);
  if (kernel.code) add_sites(kernel.code->scratch_accesses, "scratch_instructions", suggestion);
  return suggestion;
}

std::optional<Suggestion> suggest_next_tier(const InspectedKernel& kernel) {
  const StaticOccupancy& occupancy = kernel.occupancy;
  if (!occupancy.next_tier || !occupancy.waves_per_simd) return std::nullopt;
  const NextTier& next = *occupancy.next_tier;
  NamedValues evidence = {{"block_size", occupancy.block_size},
                          {"current_tier", *occupancy.waves_per_simd},
                          {"next_better_tier", next.waves_per_simd}};
  std::vector<std::string> cuts;
  for (const ResourceCut& cut : next.cuts) {
    const int64_t reduction = cut.units - cut.ceiling;
    cuts.push_back(fmt::format("{} by {} {}/{} (to at most {})", cut.name, reduction, cut.unit,
                               cut.scope, cut.ceiling));
    evidence.emplace_back(cut.name,
                          JsonText{fmt::format(R"({{"units": {}, "reduction": {}, "ceiling": {}}})",
                                               cut.units, reduction, cut.ceiling)});
  }
  Suggestion suggestion = named(
      kernel, "residency_cliff",
      fmt::format(
          "Reduce {}{} to go from {} to {} waves per SIMD, with {} of {} threads{}. Rebuild "
          "and time it: more waves need not be faster.",
          join(cuts, " and "), cuts.size() > 1 ? " together" : "", *occupancy.waves_per_simd,
          next.waves_per_simd, count_of(next.workgroups, "whole workgroup"), occupancy.block_size,
          occupancy.block_source == BlockSource::kAssumed ? " (assumed; see --block)" : ""));
  if (kernel.compiled.spills.value_or(0) > 0) {
    suggestion.action +=
        " The kernel already spills, so remove that first, and do not force the cut with a "
        "register limit.";
  }
  suggestion.evidence = std::move(evidence);
  return suggestion;
}

std::optional<Suggestion> suggest_default_wave_size(const InspectedKernel& kernel) {
  const target::Arch* arch = target::find_arch(kernel.compiled.arch);
  const Fact<int64_t>& size = kernel.compiled.wave_size;
  if (arch == nullptr || !size || *size == arch->wave_size) return std::nullopt;
  Suggestion suggestion =
      named(kernel, "nondefault_wave_size",
            fmt::format(
                "It is built for waves of {}, and {}'s default is {}. If the code does not depend "
                "on the size, build both and time them.",
                *size, arch->name, arch->wave_size));
  suggestion.evidence = {{"wave_size", *size}, {"default_wave_size", int64_t{arch->wave_size}}};
  return suggestion;
}

}  // namespace kerf::advise
