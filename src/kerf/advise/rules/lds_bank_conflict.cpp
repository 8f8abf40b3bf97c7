#include <fmt/format.h>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"

namespace kerf::advise {

Outcome lds_bank_conflict(const Subject& subject) {
  const Tally stalls = subject.tally([&](const Cost& cost) {
    return cost.cause == Cause::kLdsIssue && subject.instruction(cost.row).op == isa::Op::kLds;
  });
  if (stalls.empty()) return Clear{"no LDS access stalls at issue"};
  Finding finding = subject.finding(
      stalls,
      fmt::format("LDS accesses stall at issue for {} of wave life. Bank conflicts do that, "
                  "and so does sheer volume: check SQ_LDS_BANK_CONFLICT first.",
                  percent_text(stalls.lifetime_pct)));
  // The mildest conflict, two-way, doubles the time of an access.
  finding.reachable /= 2;
  finding.confidence = Confidence::kLow;
  return finding;
}

}  // namespace kerf::advise
