#include <fmt/format.h>

#include "kerf/advise/rules.h"

namespace kerf::advise {

Outcome layout_l2(const Subject& /*subject*/) {
  return Unknown{"it takes L2 hit and miss counters"};
}

}  // namespace kerf::advise
