#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

#include "kerf/advise/removal.h"
#include "kerf/advise/rules.h"
#include "kerf/base/text.h"
#include "kerf/isa/operands.h"

namespace kerf::advise {
namespace {

constexpr int kWidestAccess = 16;

// The descriptor or base pointer, if it is in scalar registers. It tells one array from another.
int array_of(const isa::Instruction& access) {
  if (access.is_sass) return -1;
  for (const auto& operand : isa::parse_operands(access.text)) {
    if (operand && operand->file == isa::RegisterFile::kScalar && operand->count > 1)
      return operand->first;
  }
  return -1;
}

// The elements of a gather are not next to each other.
bool is_narrow(const Subject& subject, uint32_t row) {
  const isa::Instruction& access = subject.instruction(row);
  return access.is_vector_memory() && access.bytes_per_lane > 0 &&
         access.bytes_per_lane < kWidestAccess && !access.atomic && !subject.is_spill(row) &&
         subject.traced().timeline.executions[row] > 0 &&
         !subject.traced().work.addresses.origins[row].vector_load;
}

// Where a wave makes only one such access, it can take over the work of others, if enough are left
// to fill the GPU. An access that is not coalesced has no neighbour to merge with.
std::vector<bool> counted_mergeable(const Subject& subject) {
  constexpr double kCoalesced = 0.25;
  const Occupancy& occupancy = subject.measures.occupancy;
  const bool has_spare_waves =
      occupancy.ceiling && occupancy.by_grid.value_or(0) >= 4 * *occupancy.ceiling;
  std::vector<bool> mergeable = mergeable_accesses(subject);
  for (uint32_t row = 0; row < mergeable.size(); ++row) {
    const Traffic& sectors = subject.code().counts[row].sectors;
    mergeable[row] = (mergeable[row] || (has_spare_waves && is_narrow(subject, row))) &&
                     sectors.actual > 0 && sectors.excess_share() < kCoalesced;
  }
  return mergeable;
}

// Wider accesses move the same bytes in fewer instructions and fewer round trips.
Outcome from_counts(const Subject& subject) {
  const std::vector<bool> mergeable = counted_mergeable(subject);
  const auto saved = [&](uint32_t row) {
    return mergeable[row] ? 1 - stats::share(subject.instruction(row).bytes_per_lane, kWidestAccess)
                          : 0;
  };
  const auto rows = std::views::iota(uint32_t{0}, static_cast<uint32_t>(mergeable.size()));
  const uint32_t main = std::ranges::max(rows, {}, [&](uint32_t row) {
    return saved(row) * static_cast<double>(subject.code().rows[row].hits);
  });
  if (!mergeable[main]) return Clear{"no coalesced access is narrower than it could be"};
  const int bytes = subject.instruction(main).bytes_per_lane;
  Finding finding{
      .cause = Cause::kGlobalLoad,
      .signal = "bytes_per_lane",
      .value = static_cast<double>(bytes),
      .why = fmt::format("Global accesses move {} a lane, where one can move {}, so each wait "
                         "brings in little.",
                         count_of(bytes, "byte"), kWidestAccess),
      .row = main,
      .cites = {subject.code().cite(main)}};
  set_relief(subject,
             relief_of(subject,
                       [&](uint32_t row) {  // A pass has room for a word from each lane.
                         const double unused =
                             1 - std::min(1.0, subject.instruction(row).bytes_per_lane / 4.0);
                         return Removal{saved(row), mergeable[row] ? unused : 0, 0, saved(row)};
                       }),
             finding);
  point_at(subject, [&](uint32_t row) { return mergeable[row]; }, finding);
  return finding;
}

}  // namespace

std::vector<bool> mergeable_accesses(const Subject& subject) {
  const analyze::CodeMeasures& traced = subject.traced();
  std::map<std::tuple<isa::Op, int, int>, std::vector<uint32_t>> kinds;
  for (uint32_t row = 0; row < subject.code().rows.size(); ++row) {
    const isa::Instruction& access = subject.instruction(row);
    if (is_narrow(subject, row))
      kinds[{access.op, access.bytes_per_lane, array_of(access)}].push_back(row);
  }
  std::vector<bool> mergeable(subject.code().rows.size());
  for (const auto& [kind, rows] : kinds) {
    for (const uint32_t row : rows)
      mergeable[row] = rows.size() > 1 || traced.timeline.repeats[row];
  }
  return mergeable;
}

Outcome vectorize_copy(const Subject& subject) {
  if (subject.has_counts()) return from_counts(subject);
  const std::vector<bool> mergeable = mergeable_accesses(subject);
  const Tally stalls = subject.tally(
      [&](const Cost& cost) { return cost.cause == Cause::kVmemIssue && mergeable[cost.row]; });
  if (stalls.empty()) return Clear{"no narrow access that could be merged stalls at issue"};

  double removed = 0;
  for (const Cost* stall : stalls.costs) {
    const int bytes = subject.instruction(stall->row).bytes_per_lane;
    removed += stall->critical_exposed * (1 - stats::share(bytes, kWidestAccess));
  }
  const int bytes = subject.instruction(stalls.largest().row).bytes_per_lane;
  Finding finding = subject.lifetime_finding(
      stalls,
      fmt::format("Accesses of {} a lane fill the memory queue, and waves spend {} of their "
                  "life waiting for room. One access can move {}.",
                  count_of(bytes, "byte"), percent_text(stalls.lifetime_pct), kWidestAccess));
  finding.signal = "bytes_per_lane";
  finding.value = bytes;
  finding.reachable = subject.share_of_time(removed);
  return finding;
}

}  // namespace kerf::advise
