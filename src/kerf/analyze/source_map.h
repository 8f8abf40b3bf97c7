#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "kerf/analyze/measures.h"
#include "kerf/results/source_map.h"

namespace kerf::analyze {

/// Which instructions to show. With none of the first three, those that stall most.
struct MapQuery {
  std::optional<int64_t> code_line;
  std::optional<std::string> source_line;  ///< `FILE:LINE`, or a piece of a path.
  std::optional<int64_t> around_address;
  int64_t context = 10;  ///< Instructions on each side of `around_address`.
  int64_t top = 25;
};

/// Fills all but the map's origin, checks and snippets. Throws if the query matches nothing.
SourceMap map_to_source(const Code& code, const CodeMeasures& measures, const MapQuery& query);

/// The row with the profiler's line number `code_line`. Throws if there is none.
uint32_t row_of_code_line(const Code& code, int64_t code_line);

}  // namespace kerf::analyze
