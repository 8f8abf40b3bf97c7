#pragma once

#include <optional>

#include "kerf/results/diff.h"

namespace kerf::analyze {

struct DiffRules {
  bool same_work = false;  ///< The user says that both do one job, whatever their names and shapes.
  double margin = stats::kRunToRunMargin;
};

/// Decides by time and correctness, and explains by everything else.
Diff compare_sides(DiffSide before, DiffSide after, const DiffRules& rules,
                   std::optional<Correctness> correctness);

}  // namespace kerf::analyze
