// A kernel's time is that for which its busiest unit works, and that for which this unit idles
// because every wave is waiting. A remedy shortens the first by taking load off the unit, until
// another is the busiest, and the second by the share of the waiting that it removes.
// docs/method.md has the reasons.

#include "kerf/advise/estimate.h"

#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/text.h"

namespace kerf::advise {
namespace {

struct Bottleneck {
  double load = 0;
  Unit unit = Unit::kMemory;
};

/// Once `part` of the relief is had.
Bottleneck busiest_unit(const UnitLoads& loads, const Relief& relief, double part) {
  Bottleneck busiest;
  for (const Unit unit : kAllUnits) {
    const double load = std::min(1.0, loads[unit].value_or(0)) * (1 - part * relief.load[unit]);
    if (load > busiest.load) busiest = {load, unit};
  }
  return busiest;
}

// A bound must allow for memory doing better than is usually attainable.
UnitLoads loads_of_peak(const Subject& subject) {
  UnitLoads loads = subject.measures.roofline.loads;
  const std::optional<Counters>& counters = subject.kernel.counters;
  if (counters && counters->busy[Unit::kMemory])
    loads[Unit::kMemory] = counters->busy[Unit::kMemory];
  return loads;
}

// A trace shows which waits no other wave hid.
void estimate_from_exposure(const Finding& finding, double headroom, Estimate& estimate) {
  estimate.likely_pct = 100 * kLikelyShare * std::min(finding.reachable, headroom);
  estimate.basis += " Half of what can be reached is taken as likely.";
}

void estimate_from_loads(const UnitLoads& loads, const Finding& finding, Vendor vendor,
                         Estimate& estimate) {
  const Relief relief =
      finding.relief.value_or(Relief{.waits = finding.reachable, .reach = kLikelyShare});
  const Bottleneck now = busiest_unit(loads, relief, 0);
  const Bottleneck then = busiest_unit(loads, relief, relief.reach);
  const double waits = std::min(1.0, relief.waits) * relief.reach;
  const double gain = now.load - then.load + (1 - now.load) * waits;
  estimate.likely_pct = std::min(estimate.high_pct, 100 * gain);
  estimate.low_pct = std::min(
      estimate.likely_pct, 100 * (now.load - busiest_unit(loads, relief, relief.reach / 2).load));
  estimate.basis += fmt::format(" The busiest unit is {}, at {}", unit_meaning(now.unit),
                                percent_text(100 * now.load));
  // The report's row of busiest units gives memory's share of its peak.
  if (vendor == Vendor::kNvidia && now.unit == Unit::kMemory)
    estimate.basis += " of its attainable rate";
  estimate.basis += then.load < now.load
                        ? fmt::format("; afterwards it would be {}, at {} of today's time.",
                                      unit_meaning(then.unit), percent_text(100 * then.load))
                        : ", and its load stays.";
  estimate.basis += fmt::format(" Of the {} in which it idles, the remedy is likely to remove {}.",
                                percent_text(100 * (1 - now.load)), percent_text(100 * waits));
  estimate.basis += " In all, that makes " + percent_text(estimate.likely_pct) + " likely.";
}

}  // namespace

Estimate estimate_gain(const Subject& subject, const Finding& finding) {
  const UnitLoads& loads = subject.measures.roofline.loads;
  const Bottleneck next =
      busiest_unit(loads_of_peak(subject), finding.relief.value_or(Relief()), 1);
  const double headroom = 1 - next.load;
  const bool exposure_known = subject.measures.code && subject.traced().timeline.from_waves;
  const char* default_method = exposure_known
                                   ? "the cycles in which it leaves a SIMD with nothing to issue"
                                   : "its share of wave life, though other waves may hide it";

  Estimate estimate{.high_pct = 100 * std::min(finding.at_stake, headroom)};
  std::string& basis = estimate.basis;
  basis =
      fmt::format("{} of the kernel's time is at stake: {}.", percent_text(100 * finding.at_stake),
                  finding.method.empty() ? default_method : finding.method);
  if (finding.reachable < finding.at_stake) {
    basis += fmt::format(" The usual remedy reaches {}.", percent_text(100 * finding.reachable));
  }
  if (headroom < finding.at_stake) {
    basis += fmt::format(" Past a gain of {}, {} is the limit.", percent_text(100 * headroom),
                         unit_meaning(next.unit));
  }
  if (!exposure_known && subject.kernel.counters && loads[Unit::kMemory]) {
    estimate_from_loads(loads, finding, subject.kernel.gpu.vendor, estimate);
  } else {
    estimate_from_exposure(finding, headroom, estimate);
  }
  if (!loads[Unit::kMemory]) basis += " The load on memory is unknown, and could cap it lower.";
  return estimate;
}

}  // namespace kerf::advise
