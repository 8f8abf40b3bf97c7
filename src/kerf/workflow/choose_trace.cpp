#include "kerf/workflow/choose_trace.h"

#include <fmt/format.h>
#include <algorithm>
#include <exception>
#include <ranges>
#include <tuple>
#include <utility>

#include "kerf/base/error.h"
#include "kerf/base/pattern.h"
#include "kerf/base/text.h"
#include "kerf/read/code_listing.h"

namespace kerf::workflow {
namespace {

struct Candidate {
  const read::TraceLocation* location;
  std::optional<Code> code;
  std::exception_ptr failure;

  // A damaged trace is not empty: passing over it would hide the damage.
  bool is_empty() const { return code && std::ranges::none_of(code->rows, &CodeRow::ran); }
  auto preference() const {
    return std::tuple(!is_empty(), location->tag == "big", location->wave_files.size());
  }
};

Candidate open(const read::TraceLocation& location) {
  Candidate candidate{&location};
  try {
    candidate.code = location.format == read::Format::kCodeCsv
                         ? read::read_code_csv(location.listing)
                         : read::read_code_json(location.listing);
  } catch (const Error&) {
    candidate.failure = std::current_exception();
  }
  return candidate;
}

bool is_allowed(const Candidate& candidate, const Input& input) {
  const read::TraceLocation& location = *candidate.location;
  if (input.tag && location.tag != *input.tag) return false;
  if (input.dispatch && location.dispatch != input.dispatch) return false;
  if (!input.kernel || !candidate.code) return true;
  const NamePattern pattern(*input.kernel);
  return pattern.matches(candidate.code->name) || pattern.matches(candidate.code->symbol);
}

[[noreturn]] void refuse_empty(const read::TraceLocation& trace) {
  throw Error(
      ErrorCode::kEmptyTrace,
      fmt::format("{}: the trace is empty: no instruction was recorded", trace.listing.string()),
      "No wave reached the traced CU, or decoding failed: see rocprofv3's log. Try "
      "--att-target-cu 0, --att-shader-engine-mask 0xf, or a larger shape.");
}

}  // namespace

TraceChoice choose_trace(const std::vector<read::TraceLocation>& traces, const Input& input) {
  TraceChoice choice;
  std::optional<Candidate> best;
  size_t best_index = 0;
  for (const read::TraceLocation& location : traces) {
    Candidate candidate = open(location);
    choice.others.push_back({location.path().string(), candidate.code ? candidate.code->name : "",
                             location.tag, location.dispatch, std::ssize(location.wave_files)});
    if (is_allowed(candidate, input) && (!best || candidate.preference() >= best->preference())) {
      best = std::move(candidate);
      best_index = choice.others.size() - 1;
    }
  }
  if (!best) return choice;
  if (best->failure) std::rethrow_exception(best->failure);
  if (best->is_empty()) refuse_empty(*best->location);
  choice.chosen = *best->location;
  choice.code = std::move(best->code);
  choice.label = choice.others[best_index];
  choice.others.erase(choice.others.begin() + static_cast<int64_t>(best_index));
  return choice;
}

void refuse_selection(const Input& input, const std::vector<TraceLabel>& traces) {
  constexpr size_t kMostListed = 12;
  std::vector<std::string> flags;
  if (input.tag) flags.push_back("--tag " + *input.tag);
  if (input.kernel) flags.push_back("--kernel " + *input.kernel);
  if (input.dispatch) flags.push_back(fmt::format("--dispatch {}", *input.dispatch));
  std::vector<std::string> available;
  for (const TraceLabel& trace : traces | std::views::take(kMostListed)) {
    available.push_back(shortened(trace.kernel, 60) +
                        (trace.tag.empty() ? "" : ", tag " + trace.tag) +
                        (trace.dispatch ? fmt::format(", dispatch {}", *trace.dispatch) : ""));
  }
  ErrorCode code = input.dispatch ? ErrorCode::kDispatchNotFound : ErrorCode::kNoArtifact;
  if (input.kernel) code = ErrorCode::kKernelNotFound;
  throw Error(
      code, fmt::format("{}: nothing matches {}", input.paths.front().string(), join(flags, " ")),
      "It has: " + join(available, "; ") + (traces.size() > kMostListed ? "; and more." : "."));
}

}  // namespace kerf::workflow
