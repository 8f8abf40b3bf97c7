#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <ranges>
#include <unordered_map>

#include "kerf/base/text.h"
#include "kerf/render/tui/sheets.h"
#include "kerf/tune/standing_outcome.h"

namespace kerf::render::tui {
namespace {

using tune::RunReport;
using tune::Standing;
using Order = std::vector<const Standing*>;

constexpr size_t kShown = 5;

std::string bar(int64_t done, int64_t all, size_t columns) {
  const size_t filled = all > 0 ? columns * std::min(done, all) / all : 0;
  return repeated("█", filled) + repeated("░", columns - filled);
}

// Each candidate once, where its first result is.
Order in_order_of_evaluation(const RunReport& report) {
  std::unordered_map<std::string_view, const Standing*> by_id;
  for (const Standing& each : report.candidates) {
    if (each.result != nullptr) by_id[each.judged.id] = &each;
  }
  // A merged journal has one shard after another.
  std::multimap<std::string_view, const Standing*> by_time;
  for (const tune::Result& result : report.run->results) {
    if (const auto node = by_id.extract(result.id))
      by_time.emplace(result.timestamp, node.mapped());
  }
  Order order;
  order.reserve(by_time.size());
  for (const auto& [time, standing] : by_time) order.push_back(standing);
  return order;
}

// `numbers` count evaluations from 0, and are shown latest first.
void write_evaluations(std::string_view heading, const RunReport& report, const Order& order,
                       const std::vector<size_t>& numbers, Sheet& sheet) {
  if (numbers.empty()) return;
  sheet.heading(heading);
  for (const size_t number : numbers | std::views::reverse | std::views::take(kShown)) {
    const Standing& each = *order[number];
    const std::string outcome = each.summary
                                    ? time_text({{.count = 1, .median = each.times().median}})
                                    : std::string(tune::status_text(tune::outcome_of(each).status));
    const std::string start =
        fmt::format("  {:>7}  {:>12}  {}", '#' + with_commas(static_cast<int64_t>(number) + 1),
                    outcome, each.summary && !each.can_be_chosen() ? "(refused) " : "");
    write_config(start, report, each, sheet);
  }
}

std::vector<size_t> improvements(const Order& order) {
  std::vector<size_t> numbers;
  for (size_t number = 0; number < order.size(); ++number) {
    if (order[number]->can_be_chosen() &&
        (numbers.empty() || order[number]->times().median < order[numbers.back()]->times().median))
      numbers.push_back(number);
  }
  return numbers;
}

std::string results_text(const RunReport& report) {
  const int64_t timed = std::ssize(report.by_time);
  std::string text =
      fmt::format("{} timed, {} wrong and {} failed, in {:.1f} s of measuring.", with_commas(timed),
                  with_commas(report.wrong_answers),
                  with_commas(report.evaluated - timed - report.wrong_answers), report.seconds);
  if (report.is_decided_by_final) text += " The fastest were measured again in a final.";
  const std::vector<tune::Result>& results = report.run->results;
  const auto latest = std::ranges::max_element(results, {}, &tune::Result::timestamp);
  if (latest != results.end() && !latest->timestamp.empty())
    text += " The latest result is of " + latest->timestamp + '.';
  return text;
}

}  // namespace

void write_evaluated(const RunView& view, Sheet& sheet) {
  const RunReport& report = view.report();
  // What the gate turns away is not evaluated, unless it was allowed to run.
  int64_t all = std::ranges::count_if(report.candidates, [](const Standing& each) {
    return each.result != nullptr || is_admitted(each.judged.verdict) ||
           each.judged.verdict == tune::Verdict::kPending;
  });
  if (const auto& shard = report.run->shard) all = std::min(all, shard->candidates);
  const int64_t done = view.estimates ? std::ssize(view.estimates->tried) : report.evaluated;
  sheet.line(fmt::format("  {}  {} of {} {}", bar(done, all, sheet.columns() / 2),
                         with_commas(done), with_commas(all),
                         view.estimates ? "estimated" : "evaluated"));
}

void write_shards(const RunView& view, Sheet& sheet) {
  if (!view.shards.empty()) sheet.heading("SHARDS");
  for (const tune::ShardProgress& each : view.shards) {
    std::string line = fmt::format("  {:>5}  {:<11}  {}", each.shard.text(), state_name(each.state),
                                   bar(each.evaluated, each.most.value_or(0), sheet.columns() / 5));
    if (each.most)
      line += fmt::format("  {} of {}", with_commas(each.evaluated), with_commas(*each.most));
    if (!each.task.empty()) line += "  task " + each.task;
    if (each.submissions > 1) line += fmt::format(", try {}", each.submissions);
    sheet.line(line,
               each.state == tune::ShardProgress::State::kStopped ? Tone::kBad : Tone::kPlain);
  }
}

void write_progress(const RunView& view, Sheet& sheet) {
  sheet.heading("THE SPACE");
  write_evaluated(view, sheet);
  if (view.estimates) return;
  sheet.paragraph("  ", results_text(view.report()));
  write_shards(view, sheet);
  const Order order = in_order_of_evaluation(view.report());
  write_evaluations("EACH NEW LOWEST MEDIAN", view.report(), order, improvements(order), sheet);
  std::vector<size_t> latest;
  for (size_t number = order.size() - std::min(kShown, order.size()); number < order.size();
       ++number)
    latest.push_back(number);
  write_evaluations("LATEST", view.report(), order, latest, sheet);
}

}  // namespace kerf::render::tui
