#include <fmt/format.h>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"

namespace kerf::advise {

Outcome vmem_queue_depth(const Subject& subject) {
  const analyze::CodeMeasures& traced = subject.traced();
  const Tally waits = subject.tally([&](const Cost& cost) {
    return cost.cause == Cause::kGlobalLoad && !traced.layout.in_loop(cost.row) &&
           !subject.is_spill(cost.producer);
  });
  if (waits.empty()) return Clear{"straight-line code does not wait for global loads"};

  const int trips = subject.count_round_trips(waits, [](uint32_t) { return true; });
  // A load whose address is itself loaded cannot start sooner, and nor can an atomic.
  const int independent = subject.count_round_trips(waits, [&](uint32_t producer) {
    return !traced.work.addresses.origins[producer].vector_load &&
           !subject.instruction(producer).atomic;
  });
  if (independent < 2) return Clear{"the loads that can be in flight together already are"};

  Finding finding = subject.lifetime_finding(
      waits, fmt::format("Waves make {} round trips to memory one after another, which take {} of "
                         "their life; {} of them could be one.",
                         trips, percent_text(waits.lifetime_pct), independent));
  finding.reachable *= stats::share(independent - 1, trips);
  return finding;
}

}  // namespace kerf::advise
