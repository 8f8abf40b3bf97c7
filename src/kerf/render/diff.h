#pragma once

#include "kerf/render/json.h"
#include "kerf/render/page.h"
#include "kerf/results/diff.h"

namespace kerf::render {

Json diff_json(const Diff& diff);
Page diff_page(const Diff& diff);

/// "Improved. The time went from ..."
std::string diff_headline(const Diff& diff);
Json comparison_json(const std::optional<stats::Comparison>& time);

}  // namespace kerf::render
