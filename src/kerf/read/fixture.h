#pragma once

#include "kerf/base/files.h"
#include "kerf/evidence/fixture.h"

namespace kerf::read {

Fixture read_fixture(const Path& file);

}  // namespace kerf::read
