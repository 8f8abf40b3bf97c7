#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kerf/analyze/regions.h"
#include "kerf/analyze/timeline.h"
#include "kerf/results/time_split.h"

namespace kerf::analyze {

TimeSplit split_time(const Code& code, const Timeline& timeline, const Layout& layout);

std::span<const Cost> costs_of_row(const Timeline& timeline, uint32_t row);
/// What the instruction at `row` waited for, longest first.
std::vector<Producer> producers_of(const Code& code, const Timeline& timeline, uint32_t row);

/// A sum of costs.
class CostSum {
 public:
  void add(std::span<const Cost> costs);

  TimeShare share(const Timeline& timeline) const;
  const ByCause<int64_t>& cycles_by_cause() const { return cycles_; }
  /// The cause with most cycles, or with `waits_only`, the most but for executing.
  Cause main_cause(bool waits_only = false) const;

 private:
  ByCause<int64_t> cycles_;
  double exposed_ = 0;
};

}  // namespace kerf::analyze
