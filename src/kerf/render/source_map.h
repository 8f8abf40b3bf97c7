#pragma once

#include "kerf/render/json.h"
#include "kerf/render/page.h"
#include "kerf/results/source_map.h"

namespace kerf::render {

Json source_map_json(const SourceMap& map);
Page source_map_page(const SourceMap& map);

}  // namespace kerf::render
