#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kerf/analyze/static_waits.h"
#include "kerf/results/code_summary.h"

// Finds the places in a kernel's code that suggestions point at.
namespace kerf::analyze {

/// Scratch accesses, barriers and exact divisions.
void add_instruction_sites(const Code& code, const CodeBlocks& blocks, CodeSummary& summary);
void add_spill_sites(const Code& code, const CodeBlocks& blocks, const Fact<int64_t>& spills,
                     size_t most_listed, CodeSummary& summary);
/// Loads that a loop drains one at a time, and waits that feed only copies.
void add_wait_sites(const Code& code, const CodeBlocks& blocks,
                    const std::vector<StaticWait>& waits, CodeSummary& summary);

}  // namespace kerf::analyze
