#pragma once

#include <cstdint>
#include <optional>

#include "kerf/evidence/capture.h"
#include "kerf/evidence/kernel.h"
#include "kerf/results/advice.h"

namespace kerf::analyze {

struct LaunchMatch {
  const LaunchGroup* group = nullptr;
  std::optional<Check> check;  ///< Why there is no group, though the kernel's name is on record.
};

/// Finds the launches that a trace is a sample of. A kernel trace is usually from another run, so
/// its grid is believed only if the trace's wave starts agree with it.
LaunchMatch match_launches(const Kernel& traced, std::optional<int64_t> dispatch,
                           const Capture& capture);

/// The GPU that a kernel ran on, if the capture leaves no doubt.
std::optional<Agent> match_agent(const Capture& capture, std::optional<int64_t> handle,
                                 std::optional<int64_t> node);

/// The groups on record under a listing's name, from the most relevant table that has any.
std::vector<const LaunchGroup*> groups_named_as(const Code& code, const Capture& capture);

}  // namespace kerf::analyze
