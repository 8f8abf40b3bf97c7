#pragma once

#include <string>

#include "kerf/render/json.h"
#include "kerf/render/page.h"
#include "kerf/results/fixture_check.h"

namespace kerf::render {

/// The fixture file. It holds no paths, so it can be committed.
Json fixture_json(const Fixture& fixture);
Page fixture_page(const Fixture& fixture, const std::string& file);

Json fixture_check_json(const FixtureCheck& check);
Page fixture_check_page(const FixtureCheck& check);

}  // namespace kerf::render
