#include <fmt/format.h>
#include <algorithm>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"
#include "kerf/isa/operands.h"

namespace kerf::advise {

namespace {

// A kernel's first scalar load is from its arguments.
bool all_from_arguments(const Subject& subject, const Tally& waits) {
  const auto base_of = [](const isa::Instruction& load) {
    const auto operands = isa::parse_operands(load.text);
    return operands.size() > 1 ? operands[1] : std::nullopt;
  };
  const std::vector<CodeRow>& rows = subject.code().rows;
  const auto first = std::ranges::find_if(rows, [](const CodeRow& row) {
    return row.ran() && row.instruction.op == isa::Op::kScalarMemory;
  });
  if (first == rows.end()) return false;
  const std::optional<isa::Registers> arguments = base_of(first->instruction);
  const auto overwrites_base = [&](const CodeRow& row) {
    const auto operands = isa::parse_operands(row.instruction.text);
    return row.ran() && !operands.empty() && operands[0] && operands[0]->file == arguments->file &&
           operands[0]->first < arguments->end() && arguments->first < operands[0]->end();
  };
  return arguments && std::ranges::all_of(waits.costs, [&](const Cost* wait) {
           const uint32_t load = wait->has_producer() ? wait->producer : wait->row;
           return base_of(rows[load].instruction) == arguments &&
                  std::none_of(rows.begin(), rows.begin() + load, overwrites_base);
         });
}

}  // namespace

Outcome scalar_load_chain(const Subject& subject) {
  const Tally waits = subject.tally(Cause::kScalarLoad);
  if (waits.empty()) return Clear{"no wait is held by a scalar load"};
  const int trips = subject.count_round_trips(waits, [](uint32_t) { return true; });
  const bool in_loop = subject.traced().layout.in_loop(waits.largest().row);
  if (trips < 2 && !in_loop) return Clear{"the scalar loads already make one round trip"};

  Finding finding = subject.lifetime_finding(
      waits, fmt::format("Waves spend {} of their life waiting for scalar loads, {}.",
                         percent_text(waits.lifetime_pct),
                         in_loop ? "again in each iteration of a loop"
                                 : fmt::format("in {} round trips one after another", trips)));
  if (all_from_arguments(subject, waits))
    finding.why += " All fetch kernel arguments, so none has to wait for another.";
  if (!in_loop) finding.reachable *= stats::share(trips - 1, trips);
  return finding;
}

}  // namespace kerf::advise
