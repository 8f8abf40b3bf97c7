#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kerf/evidence/machine.h"

namespace kerf {

struct Requirement {
  std::string id;
  bool met = false;
  std::string finding;
  std::string remedy;  ///< Empty if it is met.
  bool blocks_capture = true;

  bool is_blocker() const { return !met && blocks_capture; }
};

/// What `kerf doctor` finds.
struct Readiness {
  std::optional<Profiler> profiler;
  std::vector<InstalledGpu> gpus;
  int64_t gpu_index = 0;
  std::string driver_version;
  std::vector<Requirement> requirements;
  /// What reading source code takes. Capture needs none of them.
  std::vector<Requirement> compilers;

  bool can_capture() const { return std::ranges::none_of(requirements, &Requirement::is_blocker); }
};

}  // namespace kerf
