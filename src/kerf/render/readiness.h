#pragma once

#include "kerf/render/json.h"
#include "kerf/render/page.h"
#include "kerf/results/readiness.h"

namespace kerf::render {

Json readiness_json(const Readiness& readiness);
Page readiness_page(const Readiness& readiness);

}  // namespace kerf::render
