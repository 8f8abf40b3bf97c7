#include "kerf/render/html/candidates_json.h"

#include <algorithm>
#include <numeric>

#include "kerf/base/text.h"
#include "kerf/render/html/result_parts.h"
#include "kerf/render/tuning.h"
#include "kerf/tune/standing_outcome.h"

namespace kerf::render::html {
namespace {

using tune::Standing;
using tune::Verdict;

enum State : uint8_t {
  kChosen,
  kTied,
  kSlower,
  kAdmitted,
  kFaster,
  kRefused,
  kWrong,
  kFailed,
  kUnanalyzed,
  kUntried,
};
constexpr auto kStateNames = std::to_array<std::string_view>(
    {"chosen", "indistinguishable", "slower", "admitted", "refused but faster", "refused",
     "wrong answer", "failed", "not analyzed", "not tried"});

State state_of(const Standing& standing) {
  const Verdict verdict = standing.judged.verdict;
  if (verdict == Verdict::kToolError) return kUnanalyzed;
  const bool is_wrong = standing.result != nullptr && tune::outcome_of(standing).status ==
                                                          tune::Measurement::Status::kWrongAnswer;
  if (is_wrong) return kWrong;
  if (verdict == Verdict::kDisqualified) return kRefused;
  if (standing.can_be_chosen()) return kSlower;
  if (standing.result != nullptr && !standing.summary) return kFailed;
  return verdict == Verdict::kUngated || verdict == Verdict::kPending ? kUntried : kAdmitted;
}

std::vector<State> states_of(const tune::RunReport& report) {
  std::vector<State> states;
  states.reserve(report.candidates.size());
  for (const Standing& standing : report.candidates) states.push_back(state_of(standing));
  for (const size_t at : report.indistinguishable) states[at] = kTied;
  for (const size_t at : report.rejected_faster) states[at] = kFaster;
  if (report.chosen) states[*report.chosen] = kChosen;
  return states;
}

Json notes_json(const Standing& standing, SharedValues& shared) {
  constexpr size_t kColumns = 400;
  std::vector<std::string> lines = rule_lines(standing.judged);
  if (!standing.judged.detail.empty()) lines.push_back(standing.judged.detail);
  if (standing.result != nullptr && standing.result->has_failed()) {
    const tune::Measurement& measured = standing.result->measurement;
    lines.push_back(std::string(tune::status_text(measured.status)) + ": " + measured.detail);
  }
  return Json::list(
      lines, [&](const std::string& line) { return shared.place_of(shortened(line, kColumns)); });
}

std::vector<size_t> in_order_of_worth(const std::vector<State>& states,
                                      const std::vector<size_t>& first) {
  std::vector<size_t> ranks(states.size(), first.size());
  for (size_t rank = first.size(); rank-- > 0;) ranks[first[rank]] = rank;
  std::vector<size_t> order(states.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](size_t at) { return std::pair(ranks[at], states[at] == kUntried); });
  return order;
}

}  // namespace

Json candidates_json(const tune::RunReport& report, const std::vector<size_t>& first,
                     const std::function<Json(size_t)>& figures) {
  const std::vector<State> states = states_of(report);
  const std::vector<size_t> order = in_order_of_worth(states, first);
  SharedValues shared;
  const auto candidate = [&](size_t place) {
    const size_t at = order[place];
    const Standing& standing = report.candidates[at];
    const auto word = [&](std::string_view text) { return shared.place_of(text); };
    return Json(Json::List{at, static_cast<int>(states[at]),
                           Json::list(split(standing.judged.config, " "), word),
                           notes_json(standing, shared), figures(at)});
  };
  Json json = first_that_fit(order.size(), kListBytes, candidate, [&] { return shared.bytes(); });
  Json::List counts;
  for (size_t state = 0; state < kStateNames.size(); ++state)
    counts.emplace_back(Json::List{kStateNames.at(state), std::ranges::count(states, state)});
  return json.set("shared", shared.list()).set("states", std::move(counts));
}

}  // namespace kerf::render::html
