#pragma once

#include <optional>
#include <string>

#include "kerf/analyze/loom_cliff.h"
#include "kerf/evidence/loom.h"
#include "kerf/results/inspection.h"

// Each suggestion's evidence maps pointers into the report to the values there, unmodified.
namespace kerf::advise {

/// `cliff` must have cuts.
Suggestion suggest_loom_cuts(const LoomReport& report, const LoomEntry& entry,
                             const analyze::LoomCliff& cliff);
/// Why the tier that Loom names is no gain.
std::string unreachable_text(const analyze::LoomCliff& cliff);

/// Throws if the group's counts contradict each other.
std::optional<Suggestion> suggest_loom_padding(const LoomReport& report,
                                               const LoomBankGroup& group);
/// For spills, or else for private memory.
std::optional<Suggestion> suggest_loom_scratch(const LoomReport& report, const LoomEntry& entry);

}  // namespace kerf::advise
