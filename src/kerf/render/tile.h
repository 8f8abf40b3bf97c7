#pragma once

#include "kerf/render/json.h"
#include "kerf/render/page.h"
#include "kerf/results/tile.h"

namespace kerf::render {

/// The plan as a member of another document, whose `facts` then cover it.
Json tile_json(const TilePlan& plan);
/// The plan as a document of its own.
Json tile_document(const TilePlan& plan);

/// The plan as a section of another page.
void add_tile(Page& page, const TilePlan& plan);
Page tile_page(const TilePlan& plan);

}  // namespace kerf::render
