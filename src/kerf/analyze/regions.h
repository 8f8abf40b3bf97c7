#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kerf/analyze/timeline.h"
#include "kerf/evidence/code.h"
#include "kerf/results/time_split.h"

namespace kerf::analyze {

/// The executed code, divided into its loops and the straight parts around them.
struct Layout {
  struct Part {
    RegionKind kind;
    std::string name;
    std::vector<uint32_t> rows;  ///< Ascending, and without those of loops nested in it.
    uint32_t header = 0;
  };
  static constexpr int kNowhere = -1;

  std::vector<Part> parts;
  std::vector<int> part_of_row;

  bool in_loop(uint32_t row) const;
  bool has_loop() const;
};

/// A loop is a cycle of the control flow that some wave went round more than once.
Layout find_layout(const Code& code, const Timeline& timeline);

}  // namespace kerf::analyze
