#include "kerf/workflow/choose_trace.h"

#include <fmt/format.h>
#include <algorithm>
#include <exception>
#include <ranges>
#include <tuple>
#include <utility>

#include "kerf/analyze/helper_kernels.h"
#include "kerf/base/error.h"
#include "kerf/base/pattern.h"
#include "kerf/base/text.h"
#include "kerf/read/capture_files.h"
#include "kerf/read/code_listing.h"

namespace kerf::workflow {
namespace {

struct Candidate {
  const read::TraceLocation* location;
  std::optional<Code> code;
  std::exception_ptr failure;

  // A damaged trace is not empty: passing over it would hide the damage.
  bool is_empty() const { return code && std::ranges::none_of(code->rows, &CodeRow::ran); }
  std::string name() const { return code ? code->name : ""; }
};

/// Total time by kernel name. The files are read only if traces of different kernels compete.
class KernelCosts {
 public:
  explicit KernelCosts(const read::Found& found) : found_(found) {}

  double of(const std::string& name) {
    if (!capture_) {
      InputLog unused;
      capture_ = read::read_capture_files(found_.files, unused);
    }
    double total_ns = 0;
    for (const LaunchTable& table : capture_->tables | std::views::take(1)) {
      for (const LaunchGroup& group : table.groups)
        total_ns += group.name == name ? group.total_ns() : 0;
    }
    return total_ns;
  }

 private:
  const read::Found& found_;
  std::optional<Capture> capture_;
};

bool is_worse(const Candidate& a, const Candidate& b, const Input& input, KernelCosts& costs) {
  const auto preference = [&](const Candidate& trace) {
    return std::tuple(!trace.is_empty(), trace.name() == input.kernel,
                      !analyze::is_helper_kernel(trace.name()), trace.location->tag == "big",
                      a.name() == b.name() ? 0 : costs.of(trace.name()),
                      trace.location->wave_files.size());
  };
  return preference(a) < preference(b);
}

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

TraceChoice choose_trace(const read::Found& found, const Input& input) {
  KernelCosts costs(found);
  TraceChoice choice;
  std::optional<Candidate> best;
  size_t best_index = 0;
  for (const read::TraceLocation& location : found.traces) {
    Candidate candidate = open(location);
    choice.others.push_back({location.path().string(), candidate.code ? candidate.code->name : "",
                             location.tag, location.dispatch, std::ssize(location.wave_files)});
    if (is_allowed(candidate, input) && (!best || !is_worse(candidate, *best, input, costs))) {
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
