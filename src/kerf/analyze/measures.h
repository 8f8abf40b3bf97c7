#pragma once

#include <optional>

#include "kerf/analyze/regions.h"
#include "kerf/analyze/timeline.h"
#include "kerf/analyze/traced_work.h"
#include "kerf/evidence/kernel.h"
#include "kerf/results/occupancy.h"
#include "kerf/results/roofline.h"
#include "kerf/results/stall_table.h"
#include "kerf/results/time_split.h"
#include "kerf/stats/summary.h"

namespace kerf::analyze {

/// What follows from a kernel's code and the time spent on each instruction.
struct CodeMeasures {
  Timeline timeline;
  Layout layout;
  TracedWork work;
  StallTable stalls;
  TimeSplit time_split;
};

/// All that checks and rules know of a kernel, beyond its evidence.
struct Measures {
  std::optional<CodeMeasures> code;
  Fact<stats::Summary> time_ns;
  Fact<int64_t> waves_launched;
  Occupancy occupancy;
  Roofline roofline;
};

Measures measure(const Kernel& kernel);

}  // namespace kerf::analyze
