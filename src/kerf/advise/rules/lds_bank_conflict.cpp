#include <fmt/format.h>
#include <algorithm>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"

namespace kerf::advise {
namespace {

constexpr double kHarmlessShare = 0.05;

Tally lds_stalls(const Subject& subject, bool with_waits) {
  return subject.tally([&](const Cost& cost) {
    return (with_waits && cost.cause == Cause::kLds) ||
           (cost.cause == Cause::kLdsIssue && subject.instruction(cost.row).op == isa::Op::kLds);
  });
}

Outcome suspected(const Subject& subject) {
  if (!subject.measures.code) return Unknown{"it takes LDS counters or a thread trace"};
  const Tally stalls = lds_stalls(subject, false);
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

Outcome counted(const Subject& subject, const Counters& counters) {
  const bool of_lds_time = static_cast<bool>(counters.lds_conflict_share);
  const Fact<double>& share =
      of_lds_time ? counters.lds_conflict_share : counters.lds_conflict_time;
  if (*share < kHarmlessShare) return Clear{"counters show few bank conflicts"};
  const std::string why =
      fmt::format("Bank conflicts take {} of {}.", percent_text(100 * *share),
                  of_lds_time ? "the cycles in which LDS is active" : "the kernel's cycles");
  const Tally stalls = subject.measures.code && of_lds_time ? lds_stalls(subject, true) : Tally();
  Finding finding{.cause = Cause::kLdsIssue, .why = why, .bubble_class = "lds"};
  if (!stalls.empty()) {
    finding = subject.finding(stalls, why);
    finding.reachable = finding.at_stake *= *share;
    finding.confidence = Confidence::kHigh;
  } else if (counters.lds_conflict_time) {
    finding.reachable = finding.at_stake = std::min(1.0, *counters.lds_conflict_time);
    finding.method = "the cycles that LDS spends on conflicts, though other work may hide them";
  } else {
    return Unknown{why + " What that costs is unknown: " + counters.lds_conflict_time.why()};
  }
  finding.signal = "bank_conflict_pct";
  finding.value = 100 * *share;
  add_cites(finding.cites, share.cites());
  return finding;
}

}  // namespace

Outcome lds_bank_conflict(const Subject& subject) {
  const std::optional<Counters>& counters = subject.kernel.counters;
  if (counters && (counters->lds_conflict_share || counters->lds_conflict_time))
    return counted(subject, *counters);
  return suspected(subject);
}

}  // namespace kerf::advise
