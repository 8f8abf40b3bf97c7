#include "kerf/analyze/loom_kernel.h"

#include <algorithm>

#include "kerf/analyze/loom_occupancy.h"

namespace kerf::analyze {
namespace {

LoomCount value_of(const Fact<uint64_t>& fact) { return fact ? LoomCount(*fact) : std::nullopt; }

WaitGroup wait_group(const LoomWait& row) {
  WaitGroup group{.counter = row.counter, .reason = row.reason, .cites = {row.source.cite()}};
  std::ranges::transform(row.counts, group.counts.begin(), value_of);
  return group;
}

Expansion expansion(const LoomExpansion& row) {
  Expansion result{.source = row.operation, .instructions = row.instructions};
  const auto copy = [&](std::string_view key) {
    result.more.emplace_back(std::string(key), JsonText{row.source[key].serialized()});
  };
  std::ranges::for_each(kExpansionTexts, copy);
  std::ranges::for_each(kExpansionCounts, copy);
  return result;
}

template <class Row, class Result>
std::optional<std::vector<Result>> rows_of(const LoomTable<Row>& table, const LoomEntry& entry,
                                           Result (*convert)(const Row&)) {
  if (!table.collected) return std::nullopt;
  std::vector<Result> results;
  for (const Row& row : table.rows()) {
    if (row.function == entry.function) results.push_back(convert(row));
  }
  return results;
}

}  // namespace

InspectedKernel loom_kernel(const LoomReport& report, const CompiledKernel& kernel,
                            const LaunchChoice& launch) {
  const LoomEntry& entry = report.entry_at(kernel.cite);
  InspectedKernel result{.compiled = kernel,
                         .occupancy = loom_occupancy(report, kernel, launch),
                         .code = Unknown{"a Loom report holds no instructions"},
                         .waits = rows_of(report.waits, entry, wait_group),
                         .expansions = rows_of(report.expansions, entry, expansion),
                         .reported = std::make_shared<Metrics>(entry.metrics)};
  if (entry.barriers)
    result.more.emplace_back("barrier_count", JsonText{std::to_string(*entry.barriers)});
  if (result.expansions)
    std::ranges::stable_sort(*result.expansions, std::greater(), &Expansion::instructions);
  return result;
}

}  // namespace kerf::analyze
