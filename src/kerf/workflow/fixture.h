#pragma once

#include <optional>
#include <string>

#include "kerf/results/fixture_check.h"
#include "kerf/workflow/input.h"

namespace kerf::workflow {

struct FixtureOptions {
  std::optional<std::string> reason;  ///< Needed to replace a fixture.
  std::optional<double> time_tolerance_pct;
};

/// Refuses a capture that fails an evidence check, and a file that is not a fixture.
Fixture save_fixture(const Input& input, const Path& file, const FixtureOptions& options = {});

FixtureCheck check_fixture(const Input& input, const Path& file);

}  // namespace kerf::workflow
