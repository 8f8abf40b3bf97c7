#pragma once

#include "kerf/render/json.h"
#include "kerf/render/page.h"
#include "kerf/results/report.h"

namespace kerf::render {

Json bubbles_json(const Bubbles& bubbles);
Page bubbles_page(const Bubbles& bubbles);

}  // namespace kerf::render
