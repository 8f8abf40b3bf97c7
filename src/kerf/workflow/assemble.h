#pragma once

#include <optional>
#include <vector>

#include "kerf/evidence/capture.h"
#include "kerf/evidence/kernel.h"
#include "kerf/read/discover.h"
#include "kerf/results/advice.h"
#include "kerf/workflow/input.h"

// Gathers what a capture's files say of one kernel into its evidence.
namespace kerf::workflow {

/// Where the kernel's launches were found. The pointers are into the capture.
struct Placement {
  const LaunchTable* table = nullptr;
  const LaunchGroup* group = nullptr;
  std::vector<Check> checks;
};

/// Adds to a kernel that has its code, from `trace`.
Placement assemble_traced(const Input& input, const Capture& capture,
                          const read::TraceLocation& trace, Kernel& kernel);

/// Chooses a kernel by the input's flags, or else the costliest that is no framework's helper.
/// Gives nothing if none matches.
std::optional<Placement> assemble_untraced(const Input& input, const Capture& capture,
                                           Kernel& kernel);

}  // namespace kerf::workflow
