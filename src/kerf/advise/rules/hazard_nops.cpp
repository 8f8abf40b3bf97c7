#include <fmt/format.h>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"

namespace kerf::advise {

Outcome hazard_nops(const Subject& subject) {
  const Tally nops = subject.tally(Cause::kHazardNop);
  if (nops.empty()) return Clear{"no hazard nop runs"};
  return subject.lifetime_finding(
      nops,
      fmt::format("Waves spend {} of their life in {} that the compiler put between dependent "
                  "instructions.",
                  percent_text(nops.lifetime_pct), count_of(std::ssize(nops.costs), "nop")));
}

}  // namespace kerf::advise
