#include "kerf/base/fact.h"

#include <algorithm>

namespace kerf {

std::string_view kind_name(Kind kind) {
  switch (kind) {
    case Kind::kMeasured: return "measured";
    case Kind::kStatic: return "static";
    case Kind::kEstimated: break;
  }
  return "estimated";
}

void add_cites(Citations& into, const Citations& more) {
  for (const Citation& cite : more) {
    if (std::ranges::find(into, cite) == into.end()) into.push_back(cite);
  }
}

}  // namespace kerf
