#pragma once

#include <optional>
#include <vector>

#include "kerf/read/discover.h"
#include "kerf/results/report.h"
#include "kerf/workflow/input.h"

namespace kerf::workflow {

struct TraceChoice {
  std::optional<read::TraceLocation> chosen;
  std::optional<Code> code;  ///< The chosen one's.
  std::optional<TraceLabel> label;
  std::vector<TraceLabel> others;
};

/// Among the traces that the input's flags allow, prefers one that is not empty, then one that is
/// no framework's helper, then the tag "big", the costliest kernel, the most waves, and the last by
/// name. Throws if that one cannot be read.
TraceChoice choose_trace(const read::Found& found, const Input& input);

/// The error for flags that match none of `traces`.
[[noreturn]] void refuse_selection(const Input& input, const std::vector<TraceLabel>& traces);

}  // namespace kerf::workflow
