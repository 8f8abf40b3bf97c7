#include <fmt/format.h>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"

namespace kerf::advise {

Outcome lds_write_read_distance(const Subject& subject) {
  const Tally waits = subject.tally(Cause::kLds);
  if (waits.empty()) return Clear{"no wait is held by an LDS read or write"};
  return subject.lifetime_finding(
      waits, fmt::format("Waves spend {} of their life waiting for LDS accesses "
                         "to finish.",
                         percent_text(waits.lifetime_pct)));
}

}  // namespace kerf::advise
