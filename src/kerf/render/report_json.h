#pragma once

#include "kerf/render/json.h"
#include "kerf/results/report.h"

namespace kerf::render {

/// `report.json`
Json report_json(const Report& report);
/// `headlines.json`
Json headlines_json(const Report& report);

}  // namespace kerf::render
