#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/results/place.h"

namespace kerf {

/// Instructions by class, each counted once however often it runs.
struct InstructionMix {
  int64_t total = 0;
  int64_t scalar_alu = 0;
  int64_t vector_alu = 0;
  int64_t matrix = 0;
  int64_t scalar_memory = 0;
  int64_t global_load = 0;
  int64_t global_store = 0;
  int64_t scratch = 0;
  int64_t lds = 0;
  int64_t wait = 0;
  int64_t barrier = 0;
  int64_t branch = 0;
  int64_t other = 0;
};

/// A `Place` without the citation, which the kernel's and the address make up.
struct Site {
  int64_t address = 0;
  std::string text;
  std::string source;
};

inline Site site_of(const CodeRow& row) { return {row.address, row.instruction.text, row.source}; }

struct CodeLoop {
  Site header;
  int64_t depth = 1;
  InstructionMix mix;  ///< With the loops inside it.
};

struct AccessWidth {
  std::string_view space;      ///< "global", "flat", "scratch", "image" or "lds".
  std::string_view operation;  ///< "load", "store" or "atomic".
  int bytes_per_lane = 0;
  int64_t count = 0;
  int64_t in_loops = 0;
};

struct SpillSite {
  Site place;
  bool is_reload = false;
  bool to_lane = false;  ///< A scalar register kept in a vector register's lane, not in memory.
  int64_t loop_depth = 0;
};

/// How often something occurs in the code, and its first place in the deepest loop.
struct Occurrences {
  int64_t count = 0;
  int64_t in_loops = 0;
  std::shared_ptr<const Place> worst;
};

/// What is kept of a kernel's instructions. In a large input the lists are cut, but not the counts.
struct CodeSummary {
  InstructionMix mix;
  int64_t loop_count = 0;
  std::vector<CodeLoop> loops;
  std::vector<AccessWidth> access_widths;
  int64_t source_lines = 0;
  int64_t instructions_without_source = 0;

  /// Without the compiler's count, spills cannot be told from other uses of scratch.
  bool knows_spills = false;
  Occurrences spill_accesses;
  std::vector<SpillSite> spill_sites;  ///< Deepest first.
  Occurrences scratch_accesses;
  Occurrences barriers;
  Occurrences exact_divisions;  ///< Of 32-bit floats.
  /// Global loads that a loop waits for at once, with no other in flight.
  Occurrences lone_loads;
  /// Waits in a loop that drain every global load only to copy a register.
  Occurrences copy_waits;
};

}  // namespace kerf
