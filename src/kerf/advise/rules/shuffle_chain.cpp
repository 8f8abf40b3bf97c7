#include <fmt/format.h>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"

namespace kerf::advise {

Outcome shuffle_chain(const Subject& subject) {
  const Tally waits = subject.tally([&](const Cost& cost) {
    return cost.cause == Cause::kShuffle || (cost.cause == Cause::kLdsIssue &&
                                             subject.instruction(cost.row).op == isa::Op::kShuffle);
  });
  if (waits.empty()) return Clear{"no wait is held by a lane shuffle"};
  Finding finding = subject.lifetime_finding(
      waits, fmt::format("Waves spend {} of their life waiting for lane shuffles.",
                         percent_text(waits.lifetime_pct)));
  finding.confidence = Confidence::kHigh;
  return finding;
}

}  // namespace kerf::advise
