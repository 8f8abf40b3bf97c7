#include "kerf/advise/loom_guidance.h"

#include <fmt/format.h>

#include "kerf/base/text.h"

namespace kerf::advise {
namespace {

void quote(const LoomReport& report, const Citation& cite, std::string json, Suggestion& into) {
  into.evidence.emplace_back(report.pointer_of(cite), JsonText{std::move(json)});
  into.cites.push_back(cite);
}

void quote(const LoomReport& report, const JsonInput& value, Suggestion& into) {
  quote(report, value.cite(), value.serialized(), into);
}

void quote(const LoomReport& report, const Fact<uint64_t>& count, Suggestion& into) {
  if (count) quote(report, count.cites().front(), std::to_string(*count), into);
}

std::string cut_text(const analyze::LoomCut& cut) {
  const LoomConstraint& row = *cut.row;
  return fmt::format("{} by {} {}/{} (to at most {})", row.name.value_or(""), cut.reduction,
                     row.unit.value_or(""), row.scope.value_or(""),
                     row.units.value_or(0) - cut.reduction);
}

std::string workgroups_text(const analyze::LoomCliff& cliff) {
  if (cliff.waves_per_workgroup == 0)
    return ". Whether whole workgroups reach that is unchecked, as their size is unknown (--block)";
  std::string text = ", with " + count_of(cliff.workgroups_then, "whole workgroup");
  if (cliff.waves_then != static_cast<double>(cliff.tier))
    text += fmt::format(", which fill {} of them", cliff.waves_then);
  return text;
}

}  // namespace

std::string unreachable_text(const analyze::LoomCliff& cliff) {
  return fmt::format("Loom's next tier, {}, is unreachable: it still holds only {} of {}",
                     cliff.reported_tier, count_of(cliff.workgroups, "whole workgroup"),
                     count_of(cliff.waves_per_workgroup, "wave"));
}

Suggestion suggest_loom_cuts(const LoomReport& report, const LoomEntry& entry,
                             const analyze::LoomCliff& cliff) {
  Suggestion suggestion{.kind = "amdgpu.residency_cliff",
                        .function = entry.function.value_or(""),
                        .target = report.target};
  std::vector<std::string> cuts;
  for (const analyze::LoomCut& cut : cliff.cuts) {
    cuts.push_back(cut_text(cut));
    quote(report, cut.row->source, suggestion);
  }
  quote(report, entry.residency, suggestion);
  suggestion.action = fmt::format(
      "Reduce {}{} to go from {} to {} waves per SIMD{}. {}Rebuild and time it: more waves need "
      "not be faster.",
      join(cuts, " and "), cuts.size() > 1 ? " together" : "", cliff.current_tier, cliff.tier,
      workgroups_text(cliff),
      cliff.tier == cliff.reported_tier ? "" : unreachable_text(cliff) + ". ");
  return suggestion;
}

std::optional<Suggestion> suggest_loom_padding(const LoomReport& report,
                                               const LoomBankGroup& group) {
  if (!group.trusted_model || !group.exact || !group.conflicted || !group.extra_rounds ||
      !group.required_rounds || !group.uncontended_rounds)
    return std::nullopt;
  const uint64_t extra = *group.extra_rounds;
  if (*group.exact == 0 || *group.conflicted == 0 || extra == 0) return std::nullopt;
  if (*group.conflicted > *group.exact)
    throw loom_fault(group.source, "more instructions conflict than have proven addresses");
  if (*group.uncontended_rounds == 0 || extra > *group.required_rounds ||
      *group.required_rounds - extra != *group.uncontended_rounds) {
    throw loom_fault(group.source,
                     "the required rounds must be the extra ones plus some uncontended ones");
  }
  const std::string buffer = group.buffer.value_or("");
  Suggestion suggestion{
      .kind = "amdgpu.lds_bank_service",
      .function = group.function.value_or(""),
      .action = fmt::format(
          "Try another pitch or padding for {}{}: {} of {} instructions with proven addresses "
          "conflict, for {} extra service rounds. These are not cycles, and unproven accesses are "
          "not covered. Rebuild, then recheck LDS residency and timing.",
          buffer.empty() ? "the LDS buffer" : buffer,
          group.bytes_per_lane ? fmt::format(" ({} bytes a lane)", *group.bytes_per_lane) : "",
          *group.conflicted, *group.exact, extra),
      .target = report.target};
  quote(report, group.source, suggestion);
  return suggestion;
}

std::optional<Suggestion> suggest_loom_scratch(const LoomReport& report, const LoomEntry& entry) {
  const Fact<uint64_t>& spills = entry.metrics[Metric::kSpills];
  const Fact<uint64_t>& bytes = entry.metrics[Metric::kPrivateBytes];
  Suggestion suggestion{.function = entry.function.value_or(""), .target = report.target};
  std::vector<std::string> traffic;
  for (const auto& [count, name] : {std::pair{&spills, "spills"},
                                    std::pair{&entry.spill_storage_bytes, "bytes of spill storage"},
                                    std::pair{&entry.spill_reload_bytes, "bytes reloaded"}}) {
    if (count->value_or(0) == 0) continue;
    traffic.push_back(fmt::format("{}: {}", name, **count));
    quote(report, *count, suggestion);
  }
  if (!traffic.empty()) {
    suggestion.kind = "amdgpu.spill_traffic";
    suggestion.action = fmt::format(
        "The compiler ran out of registers ({}). Try a smaller tile, less unrolling or shorter "
        "live ranges, then rebuild and time it.",
        join(traffic, "; "));
    return suggestion;
  }
  if (bytes.value_or(0) == 0) return std::nullopt;
  suggestion.kind = "amdgpu.private_memory";
  suggestion.action = fmt::format(
      "Each thread keeps {} bytes in private memory, which is as slow as global memory{}. Try "
      "constant indices into local arrays, then rebuild and time it.",
      *bytes, spills ? "" : " (the report does not say whether these are spills)");
  quote(report, bytes, suggestion);
  return suggestion;
}

}  // namespace kerf::advise
