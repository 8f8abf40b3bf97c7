#include <fmt/format.h>
#include <map>
#include <tuple>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"
#include "kerf/isa/operands.h"

namespace kerf::advise {
namespace {

constexpr int kWidestAccess = 16;

// The descriptor or base pointer, if it is in scalar registers. It tells one array from another.
int array_of(const isa::Instruction& access) {
  for (const auto& operand : isa::parse_operands(access.text)) {
    if (operand && operand->file == isa::RegisterFile::kScalar && operand->count > 1)
      return operand->first;
  }
  return -1;
}

}  // namespace

std::vector<bool> mergeable_accesses(const Subject& subject) {
  const analyze::CodeMeasures& traced = subject.traced();
  std::map<std::tuple<isa::Op, int, int>, std::vector<uint32_t>> kinds;
  for (uint32_t row = 0; row < subject.code().rows.size(); ++row) {
    const isa::Instruction& access = subject.instruction(row);
    const bool narrow = access.bytes_per_lane > 0 && access.bytes_per_lane < kWidestAccess;
    // The elements of a gather are not next to each other.
    if (!narrow || access.atomic || subject.is_spill(row) || traced.timeline.executions[row] == 0 ||
        traced.work.addresses.origins[row].vector_load) {
      continue;
    }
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
  Finding finding = subject.finding(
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
