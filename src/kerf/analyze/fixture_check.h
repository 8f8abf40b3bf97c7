#pragma once

#include "kerf/results/fixture_check.h"

namespace kerf::analyze {

/// First whether the capture is of what the fixture records, and only then whether it is as good.
FixtureCheck check_against(Fixture fixture, const Profile& profile);

}  // namespace kerf::analyze
