#pragma once

#include <optional>
#include <vector>

#include "kerf/evidence/capture.h"
#include "kerf/evidence/kernel.h"
#include "kerf/results/operation.h"

namespace kerf::analyze {

Fact<std::vector<double>> durations_of(const std::vector<const Launch*>& launches);
std::vector<const Launch*> launches_of(const LaunchGroup& group,
                                       std::optional<int64_t> only_dispatch = std::nullopt);

/// The kernels of `table`, or with none, of the capture's totals. `reported` is one of its groups.
/// `measured_ns` is the user's own timing of one operation.
Operation survey_operation(const Capture& capture, const LaunchTable* table,
                           const LaunchGroup* reported, const Kernel& kernel,
                           std::optional<double> measured_ns);

}  // namespace kerf::analyze
