#include <fmt/format.h>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"

namespace kerf::advise {

Outcome scalar_load_chain(const Subject& subject) {
  const Tally waits = subject.tally(Cause::kScalarLoad);
  if (waits.empty()) return Clear{"no wait is held by a scalar load"};
  const int trips = count_round_trips(waits, [](uint32_t) { return true; });
  const bool in_loop = subject.traced().layout.in_loop(waits.largest().row);
  if (trips < 2 && !in_loop) return Clear{"the scalar loads already make one round trip"};

  Finding finding = subject.finding(
      waits, fmt::format("Waves spend {} of their life waiting for scalar loads, {}.",
                         percent_text(waits.lifetime_pct),
                         in_loop ? "again in each iteration of a loop"
                                 : fmt::format("in {} round trips one after another", trips)));
  if (!in_loop) finding.reachable *= stats::share(trips - 1, trips);
  return finding;
}

}  // namespace kerf::advise
