#include "kerf/read/loom_tables.h"

#include <fmt/format.h>
#include <map>

#include "kerf/read/loom_values.h"

namespace kerf::read {
namespace {

using Rows = std::optional<std::vector<JsonInput>>;

// In the order of `Metric`.
constexpr std::array<std::string_view, kMetricNames.size()> kMetricPaths = {
    "code_byte_count",
    "target_resources/scalar/final/register_count",
    "target_resources/vector/final/register_count",
    "local_memory_bytes",
    "private_memory_bytes",
    "allocation_spill_count",
    "target_resources/occupancy_percent",
    "source_low_memory/bank_service/modeled_packet_count",
    "source_low_memory/bank_service/unmodeled_packet_count",
    "source_low_memory/bank_service/structural/conflicted_packet_count",
    "source_low_memory/bank_service/structural/extra_round_count"};

std::vector<JsonInput> list_at(const JsonInput& list) {
  if (!list.is_list()) throw loom_fault(list, "expected a list");
  return list.items();
}

void check_length(const JsonInput& count, size_t rows) {
  if (count.if_unsigned() != rows)
    throw loom_fault(count, fmt::format("expected {}, the number of rows", rows));
}

Rows objects(std::vector<JsonInput> rows) {
  for (const JsonInput& row : rows) {
    if (!row.is_map()) throw loom_fault(row, "expected an object");
  }
  return rows;
}

Rows counted_rows(const JsonInput& table) {
  if (table.is_null()) return std::nullopt;
  if (!table.is_map()) throw loom_fault(table, "expected an object with count and rows");
  if (!table["rows"].is_present() && table["count"].if_unsigned() == 0U) return objects({});
  std::vector<JsonInput> rows = list_at(table["rows"]);
  if (table["count"].is_present()) check_length(table["count"], rows.size());
  return objects(std::move(rows));
}

Rows expansion_rows(const JsonInput& rows) {
  return rows.is_present() ? objects(list_at(rows)) : std::nullopt;
}

Rows bank_rows(const JsonInput& memory) {
  if (loom_value(memory, "bank_service_groups").is_null()) return std::nullopt;
  std::vector<JsonInput> rows = list_at(memory["bank_service_groups"]);
  check_length(memory["bank_service_group_count"], rows.size());
  return rows;
}

template <class Row>
LoomTable<Row> read_table(const JsonInput& place, Rows (*find_rows)(const JsonInput&),
                          Row (*read_row)(const JsonInput&)) {
  LoomTable<Row> table{.collected = true};
  try {
    const Rows rows = find_rows(place);
    if (!rows) return {};
    for (const JsonInput& row : *rows) table.unchecked_rows.push_back(read_row(row));
  } catch (const Error& error) {
    table = {.collected = true, .fault = error};
  }
  return table;
}

std::optional<LoomResource> resource_named(const LoomText& name) {
  if (name == "amdgpu.vgpr") return LoomResource::kVectorRegisters;
  if (name == "amdgpu.sgpr") return LoomResource::kScalarRegisters;
  if (name == "amdgpu.lds") return LoomResource::kLds;
  return std::nullopt;
}

// The next two were renamed within schema 0.
LoomCount barrier_count(const JsonInput& entry) {
  const LoomCount newer = loom_count(entry, "static_instruction_mix/execution_barrier_count");
  return newer ? newer : loom_count(entry, "static_instruction_mix/barrier_count");
}

LoomCount packet_bytes(const JsonInput& group) {
  if (const LoomCount bytes = loom_count(group, "model/packet_bytes")) return bytes;
  const LoomCount words = loom_count(group, "model/packet_bank_words");
  const LoomCount word_bytes = loom_count(group, "model/bank_word_bytes");
  uint64_t bytes = 0;
  if (!words || !word_bytes || __builtin_mul_overflow(*words, *word_bytes, &bytes))
    return std::nullopt;
  return bytes;
}

LoomEntry read_entry(const JsonInput& row) {
  const JsonInput residency = loom_value(row, "target_resources/residency");
  LoomEntry entry{
      .source = row,
      .function = loom_text(row, "function"),
      .spill_storage_bytes = loom_fact(row, "allocation_materialized_spill_storage_bytes"),
      .spill_reload_bytes = loom_fact(row, "allocation_materialized_reload_bytes"),
      .workgroup_size = loom_fact(row, "workload/workgroup_size/flat"),
      .wave_size = loom_fact(row, "target_resources/subgroup_size"),
      .max_waves_per_simd = loom_count(row, "target_resources/max_subgroups_per_simd"),
      .barriers = barrier_count(row),
      .residency = residency,
      .current_tier = loom_fact(residency, "current_tier"),
      .next_tier = loom_count(residency, "next_better_tier"),
      .limiting_count = loom_count(residency, "limiting_resource_count"),
      .limiting_resource = resource_named(loom_text(row, "target_resources/limiting_resource"))};
  for (size_t i = 0; i < kMetricPaths.size(); ++i)
    entry.metrics.all.at(i) = loom_fact(row, kMetricPaths.at(i));
  return entry;
}

LoomConstraint read_constraint(const JsonInput& row) {
  const LoomText name = loom_text(row, "name");
  const LoomText scope = loom_text(row, "allocation_scope");
  return {.source = row,
          .function = loom_text(row, "function"),
          .name = name,
          .resource = resource_named(name).value_or(LoomResource::kOther),
          .limiting = row["limiting"].is_boolean() && row["limiting"].boolean(),
          .never_limits = loom_text(row, "kind") == "unconstrained_resource",
          .fixed = loom_text(row, "kind") == "fixed_limit",
          .unit = loom_text(row, "unit"),
          .scope = scope,
          .per_workgroup = scope == "workgroup",
          .units = loom_count(row, "units"),
          .reduction = loom_count(row, "reduction_units_to_next_better_tier"),
          .pool = loom_count(row, "pool_units"),
          .granule = loom_count(row, "allocation_granularity"),
          .own_tier = loom_count(row, "independent_tier")};
}

LoomWait read_wait(const JsonInput& row) {
  LoomWait wait{row, strict_loom_text(row, "function"), strict_loom_text(row, "counter"),
                strict_loom_text(row, "reason")};
  const JsonInput summary = row["summary"];
  if (!summary.is_map()) throw loom_fault(summary, "expected an object");
  for (size_t i = 0; i < wait.counts.size(); ++i)
    wait.counts.at(i) = strict_loom_fact(summary, kWaitMetricNames.at(i));
  return wait;
}

LoomExpansion read_expansion(const JsonInput& row) {
  for (const std::string_view key : kExpansionTexts) strict_loom_text(row, key);
  for (const std::string_view key : kExpansionCounts) strict_loom_fact(row, key);
  return {row, strict_loom_text(row, "function"), loom_text(row, "source_op"),
          loom_count(row, "emitted_low_op_count")};
}

LoomBankGroup read_bank_group(const JsonInput& group) {
  const LoomText model = loom_text(group, "model/evidence");
  return {.source = group,
          .function = loom_text(group, "function"),
          .buffer = loom_text(group, "source_root"),
          .trusted_model =
              model == "public-vendor-documentation" || model == "silicon-calibrated-vendor-model",
          .bytes_per_lane = packet_bytes(group),
          .modeled = loom_count(group, "summary/modeled_packet_count"),
          .unmodeled = loom_count(group, "summary/unmodeled_packet_count"),
          .exact = loom_count(group, "summary/exact_packet_count"),
          .conflicted = loom_count(group, "summary/structural/conflicted_packet_count"),
          .required_rounds = loom_count(group, "summary/structural/required_round_count"),
          .uncontended_rounds = loom_count(group, "summary/structural/uncontended_round_count"),
          .extra_rounds = loom_count(group, "summary/structural/extra_round_count")};
}

Fact<uint64_t> sum_of(const std::vector<const LoomBankGroup*>& groups,
                      LoomCount LoomBankGroup::* part) {
  uint64_t sum = 0;
  Citations cites;
  for (const LoomBankGroup* group : groups) {
    const LoomCount& count = group->*part;
    if (!count) return Unknown{"neither the entry nor all of its bank groups give it"};
    if (__builtin_add_overflow(sum, *count, &sum))
      return Unknown{"the sum over the bank groups is past 64 bits"};
    cites.push_back(group->source.cite());
  }
  return {sum, Kind::kStatic, std::move(cites)};
}

// Real reports give these outside the entry.
void complete_entries(LoomReport& report) {
  std::map<std::string, std::vector<const LoomBankGroup*>> groups;
  for (const LoomBankGroup& group : report.bank_groups.unchecked_rows) {
    if (group.function) groups[*group.function].push_back(&group);
  }
  for (LoomEntry& entry : report.entries.unchecked_rows) {
    if (report.entries.unchecked_rows.size() == 1) {
      if (!entry.workgroup_size)
        entry.workgroup_size = loom_fact(report.source, "workload/workgroup_size/flat");
      if (!entry.wave_size)
        entry.wave_size = loom_fact(report.source, "target_resources/subgroup_size");
    }
    const auto own = entry.function ? groups.find(*entry.function) : groups.end();
    if (own == groups.end()) continue;
    for (const auto& [metric, part] :
         {std::pair{Metric::kBankModeled, &LoomBankGroup::modeled},
          std::pair{Metric::kBankUnmodeled, &LoomBankGroup::unmodeled},
          std::pair{Metric::kBankConflicted, &LoomBankGroup::conflicted},
          std::pair{Metric::kBankExtraRounds, &LoomBankGroup::extra_rounds}}) {
      if (!entry.metrics[metric]) entry.metrics[metric] = sum_of(own->second, part);
    }
  }
}

}  // namespace

void read_loom_tables(LoomReport& report) {
  const JsonInput& document = report.source;
  report.entries = read_table(document["entries"], counted_rows, read_entry);
  report.constraints = read_table(document["residency_constraints"], counted_rows, read_constraint);
  report.waits = read_table(document["wait_reason_summary_rows"], counted_rows, read_wait);
  report.expansions = read_table(loom_value(document, "source_low/selection_summaries/rows"),
                                 expansion_rows, read_expansion);
  report.bank_groups =
      read_table(loom_value(document, "source_low/memory"), bank_rows, read_bank_group);
  complete_entries(report);
}

}  // namespace kerf::read
