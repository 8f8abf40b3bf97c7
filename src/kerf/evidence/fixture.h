#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kerf/evidence/profile.h"

namespace kerf {

/// A known-good profile, kept to check later captures against.
struct Fixture {
  struct Tolerances {
    double time_pct = 5;
    /// In points of percentage.
    double mapped_drop = 10;
    double cause_lead = 5;
  };
  /// One replacement of the fixture, with what it said until then.
  struct Revision {
    std::string date;
    std::string reason;
    std::optional<double> earlier_median_ns;
    std::optional<double> earlier_time_pct;
  };

  Profile profile;
  Tolerances tolerances;
  std::string date;
  std::string reason;
  std::vector<Revision> history;
};

}  // namespace kerf
