#pragma once

#include "kerf/render/json.h"
#include "kerf/render/page.h"
#include "kerf/results/validation.h"

namespace kerf::render {

struct PlacedFinding {
  std::string_view stage;
  const StageFinding* finding;
};
std::vector<PlacedFinding> worst_findings_first(const Validation& validation);
/// Each names its benchmark, if there are several.
std::vector<std::string> benchmark_warnings(const Validation& validation);

Json validation_document(const Validation& validation);
/// Short enough, as Markdown, for a comment on a pull request.
Page validation_page(const Validation& validation);

}  // namespace kerf::render
