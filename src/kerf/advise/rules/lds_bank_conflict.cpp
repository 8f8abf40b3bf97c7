#include <fmt/format.h>
#include <algorithm>

#include "kerf/advise/removal.h"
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
  Finding finding = subject.lifetime_finding(
      stalls,
      fmt::format("LDS accesses stall at issue for {} of wave life. Bank conflicts do that, "
                  "and so does sheer volume: check SQ_LDS_BANK_CONFLICT first.",
                  percent_text(stalls.lifetime_pct)));
  // The mildest conflict, two-way, doubles the time of an access.
  finding.reachable /= 2;
  finding.confidence = Confidence::kLow;
  return finding;
}

// Each instruction's own excess is known, or else that of them all.
Finding by_passes(const Subject& subject, const Counters& counters) {
  const double share = *counters.lds_conflict_share;
  Finding finding{.cause = Cause::kLdsIssue,
                  .signal = "bank_conflict_pct",
                  .value = 100 * share,
                  .why = fmt::format("Bank conflicts take {} of the passes through LDS.",
                                     percent_text(100 * share)),
                  .confidence = subject.has_counts() ? Confidence::kHigh : Confidence::kMedium,
                  .bubble_class = "lds",
                  .cites = counters.lds_conflict_share.cites()};
  Relief relief{.waits = share * waiting_share(counters, {Cause::kLds, Cause::kLdsIssue})};
  relief.load[Unit::kL1] = share * std::min(1.0, counters.lds_share_of_l1.value_or(1));
  if (subject.has_counts()) {
    const auto excess_of = [&](uint32_t row) {
      return subject.code().counts[row].lds_passes.excess_share();
    };
    relief = relief_of(subject,
                       [&](uint32_t row) { return Removal{0, excess_of(row), 0, excess_of(row)}; });
    point_at(subject, [&](uint32_t row) { return excess_of(row) >= kHarmlessShare; }, finding);
  }
  set_relief(subject, relief, finding);
  return finding;
}

Outcome counted(const Subject& subject, const Counters& counters) {
  const bool of_lds_time = static_cast<bool>(counters.lds_conflict_share);
  const Fact<double>& share =
      of_lds_time ? counters.lds_conflict_share : counters.lds_conflict_time;
  if (*share < kHarmlessShare) return Clear{"counters show few bank conflicts"};
  if (subject.kernel.gpu.is_nvidia()) return by_passes(subject, counters);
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
  finding.relief = Relief{.waits = finding.at_stake};
  finding.relief->load[Unit::kL1] = counters.lds_conflict_share.value_or(0);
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
  if (!subject.kernel.gpu.is_nvidia()) return suspected(subject);
  if (subject.has_counts()) return Clear{"no access to LDS was counted"};
  return Unknown{"it takes the SourceCounters section"};
}

}  // namespace kerf::advise
