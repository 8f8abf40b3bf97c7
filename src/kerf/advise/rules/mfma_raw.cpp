#include <fmt/format.h>
#include <algorithm>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"
#include "kerf/isa/operands.h"

namespace kerf::advise {
namespace {

// The matrix instructions that accumulate onto the result of the one before them.
std::vector<bool> chained_rows(const Code& code) {
  constexpr size_t kAccumulatorOperand = 3;
  std::vector<bool> chained(code.rows.size());
  std::optional<isa::Registers> last_result;
  for (size_t row = 0; row < code.rows.size(); ++row) {
    if (!code.rows[row].ran() || code.rows[row].instruction.op != isa::Op::kMatrix) continue;
    const auto operands = isa::parse_operands(code.rows[row].instruction.text);
    if (operands.size() <= kAccumulatorOperand) continue;
    chained[row] = last_result && operands[kAccumulatorOperand] == last_result;
    last_result = operands[0];
  }
  return chained;
}

}  // namespace

Outcome mfma_raw(const Subject& subject) {
  const std::vector<bool> chained = chained_rows(subject.code());
  const Tally stalls = subject.tally(
      [&](const Cost& cost) { return cost.cause == Cause::kMfmaIssue && chained[cost.row]; });
  if (stalls.empty()) return Clear{"no matrix instruction stalls on the one before it"};

  // An independent instruction would wait just as long for the unit to come free.
  double beyond_unit = 0;
  for (const Cost* stall : stalls.costs) {
    const auto& shape = subject.instruction(stall->row).matrix;
    const double unit_cycles =
        shape ? analyze::matrix_simd_cycles(*shape, subject.kernel.gpu.arch).value_or(0) : 0;
    const double mean_stall =
        stats::share(stall->cycles, subject.traced().timeline.executions[stall->row]);
    beyond_unit += stall->critical_exposed * std::max(0.0, 1 - unit_cycles / mean_stall);
  }
  if (beyond_unit == 0) return Clear{"matrix instructions wait only for the unit to come free"};
  Finding finding = subject.lifetime_finding(
      stalls,
      fmt::format("Matrix instructions that accumulate onto the one before them stall for {} "
                  "of wave life, longer than the unit is busy with it.",
                  percent_text(stalls.lifetime_pct)));
  finding.reachable = subject.share_of_time(beyond_unit);
  return finding;
}

}  // namespace kerf::advise
