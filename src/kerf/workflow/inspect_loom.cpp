#include "kerf/workflow/inspect_loom.h"

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "kerf/advise/loom_guidance.h"
#include "kerf/advise/suggestion_rules.h"
#include "kerf/analyze/loom_kernel.h"
#include "kerf/analyze/loom_occupancy.h"
#include "kerf/base/text.h"

namespace kerf::workflow {
namespace {

JsonText flag(bool value) { return {value ? "true" : "false"}; }

NamedValues availability(const LoomReport& report) {
  return {{"residency_available", flag(report.constraints.collected)},
          {"bank_service_available", flag(report.bank_groups.collected)}};
}

NamedValues describe(const LoomReport& report) {
  NamedValues values = availability(report);
  values.emplace_back("container", report.container);
  values.emplace_back("report_pointer", report.source.cite().pointer);
  values.emplace_back("compile_succeeded", flag(report.succeeded));
  if (report.processor_mode) values.emplace_back("processor_mode", *report.processor_mode);
  for (const auto& [name, value] : report.identity)
    values.emplace_back(name, JsonText{value.serialized()});
  return values;
}

template <class Row>
void warn_of_strays(const LoomReport& report, const LoomTable<Row>& table, std::string_view noun,
                    Inspection& inspection) {
  std::set<LoomText> names;
  for (const LoomEntry& entry : report.entries.rows()) names.insert(entry.function);
  const int64_t strays = std::ranges::count_if(
      table.rows(), [&](const Row& row) { return !names.contains(row.function); });
  if (strays > 0)
    inspection.warnings.push_back("left out, as they name no entry: " + count_of(strays, noun));
}

void check_names(const LoomReport& report) {
  std::set<std::string> names;
  for (const LoomEntry& entry : report.entries.rows()) {
    if (entry.function && (entry.function->empty() || !names.insert(*entry.function).second))
      throw loom_fault(entry.source, "the function's name is empty or repeated");
  }
}

std::optional<NextTier> next_tier_of(const analyze::LoomCliff& cliff) {
  if (cliff.waves_per_workgroup == 0) return std::nullopt;
  NextTier next{cliff.workgroups_then, cliff.waves_then};
  for (const auto& [row, reduction] : cliff.cuts) {
    const uint64_t units = row->units.value_or(0);
    if (units > uint64_t{INT64_MAX}) return std::nullopt;
    next.cuts.push_back({row->name.value_or(""), row->unit.value_or(""), row->scope.value_or(""),
                         static_cast<int64_t>(units), static_cast<int64_t>(units - reduction)});
  }
  return next;
}

void advise_residency(const LoomReport& report, const analyze::LaunchChoice& launch,
                      InspectedKernel& kernel, Inspection& inspection) {
  const CompiledKernel& compiled = kernel.compiled;
  const LoomEntry& entry = report.entry_at(compiled.cite);
  const std::optional<analyze::LoomCliff> cliff =
      analyze::find_loom_cliff(entry, compiled, report.constraints_of(entry), launch.block_size);
  if (analyze::is_other_launch(compiled, launch)) {
    if (std::optional<Suggestion> modelled = advise::suggest_next_tier(kernel)) {
      modelled->function = compiled.name;
      modelled->target = compiled.target;
      modelled->cites = {compiled.cite};
      inspection.suggestions.push_back(std::move(*modelled));
    }
  } else if (cliff && cliff->cuts.empty()) {
    inspection.warnings.push_back(fmt::format("{}: {}, and {}", compiled.name,
                                              advise::unreachable_text(*cliff), cliff->dead_end));
  } else if (cliff) {
    kernel.occupancy.next_tier = next_tier_of(*cliff);
    inspection.suggestions.push_back(advise::suggest_loom_cuts(report, entry, *cliff));
  }
}

void advise_all(const LoomReport& report, const analyze::LaunchChoice& launch,
                Inspection& inspection) {
  check_names(report);
  const auto add = [&](std::optional<Suggestion> suggestion) {
    if (suggestion) inspection.suggestions.push_back(std::move(*suggestion));
  };
  std::set<LoomText> chosen;
  for (InspectedKernel& kernel : inspection.kernels) {
    if (kernel.compiled.symbol.empty()) continue;
    chosen.insert(kernel.compiled.symbol);
    advise_residency(report, launch, kernel, inspection);
  }
  for (const LoomBankGroup& group : report.bank_groups.rows()) {
    if (chosen.contains(group.function)) add(advise::suggest_loom_padding(report, group));
  }
  for (const LoomEntry& entry : report.entries.rows()) {
    if (chosen.contains(entry.function)) add(advise::suggest_loom_scratch(report, entry));
  }
}

}  // namespace

Inspection inspect_loom(const Compiled& compiled, const CompileOptions& options) {
  const LoomReport& report = *compiled.loom;
  const analyze::LaunchChoice launch{options.block_size, options.dynamic_local_bytes};
  report.constraints.check();
  Inspection inspection{.inputs = {{compiled.file, compiled.format, compiled.compiler,
                                    std::ssize(compiled.kernels), describe(report)}},
                        .more = availability(report)};
  warn_of_strays(report, report.waits, "wait row", inspection);
  warn_of_strays(report, report.expansions, "expansion row", inspection);
  for (const CompiledKernel& kernel : compiled.kernels)
    inspection.kernels.push_back(analyze::loom_kernel(report, kernel, launch));

  if (!report.succeeded) {
    inspection.warnings.push_back(report.failure_text() + ", so nothing is suggested");
  } else if (!report.amdgpu) {
    inspection.warnings.emplace_back("the target family is not amdgpu, so nothing is suggested");
  } else {
    advise_all(report, launch, inspection);
  }
  return inspection;
}

}  // namespace kerf::workflow
