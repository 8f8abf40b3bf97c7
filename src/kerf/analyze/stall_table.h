#pragma once

#include <cstdint>
#include <string_view>

#include "kerf/analyze/timeline.h"
#include "kerf/results/stall_table.h"

namespace kerf::analyze {

/// flyprof's class for an instruction: "vmcnt", "lds", "valu" and so on.
std::string_view stall_class(const isa::Instruction& instruction);

Hotspot hotspot_at(const Code& code, const Timeline& timeline, uint32_t row);
StallTable tabulate_stalls(const Code& code, const Timeline& timeline);

}  // namespace kerf::analyze
