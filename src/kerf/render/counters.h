#pragma once

#include <string>

#include "kerf/evidence/counters.h"
#include "kerf/render/json.h"

namespace kerf::render {

Json counters_json(const Counters& counters);
/// The known figures in a line.
std::string counters_text(const Counters& counters);
/// "8.00 MiB"
std::string bytes_text(double bytes);

}  // namespace kerf::render
