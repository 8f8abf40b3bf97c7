#pragma once

#include <optional>
#include <string>

#include "kerf/results/inspection.h"

// Each rule gives a kind, an action and evidence. `suggest` adds which kernel it is about.
namespace kerf::advise {

// From resources, for either vendor.
std::optional<Suggestion> suggest_fewer_spills(const InspectedKernel& kernel);
std::optional<Suggestion> suggest_less_private_memory(const InspectedKernel& kernel);
std::optional<Suggestion> suggest_next_tier(const InspectedKernel& kernel);
std::optional<Suggestion> suggest_default_wave_size(const InspectedKernel& kernel);

// From AMD instructions.
std::optional<Suggestion> suggest_batched_loads(const InspectedKernel& kernel);
std::optional<Suggestion> suggest_batched_lds_reads(const InspectedKernel& kernel);
std::optional<Suggestion> suggest_fresh_source_registers(const InspectedKernel& kernel);
std::optional<Suggestion> suggest_no_pipeline_copies(const InspectedKernel& kernel);
std::optional<Suggestion> suggest_no_barriers(const InspectedKernel& kernel);
std::optional<Suggestion> suggest_native_division(const InspectedKernel& kernel);

/// "kernel.hip:12", or with no source line, the address or the listing's line.
std::string where_text(const Place& place);

}  // namespace kerf::advise
