#include <fmt/format.h>
#include <algorithm>
#include <functional>

#include "kerf/base/text.h"
#include "kerf/render/tui/sheets.h"
#include "kerf/tune/standing_outcome.h"

namespace kerf::render::tui {
namespace {

using tune::RunReport;
using tune::Standing;
using tune::Verdict;
using Indexes = std::vector<size_t>;

/// Candidates under headings, one to a line.
class List {
 public:
  using Cells = std::function<std::string(size_t)>;

  List(const RunView& view, std::string_view filter, Sheet& sheet)
      : report_(view.report()), words_(split(filter, " ")), sheet_(sheet) {
    std::erase(words_, "");
  }

  void add(std::string_view heading, Indexes indexes, Tone tone, const Cells& cells) {
    std::erase_if(indexes, [&](size_t at) { return !matches(report_.candidates[at]); });
    if (indexes.empty()) return;
    sheet_.heading(indexes.size() == 1
                       ? std::string(heading)
                       : fmt::format("{} ({})", heading, with_commas(std::ssize(indexes))));
    for (const size_t at : indexes)
      write_config("  " + cells(at) + "  ", report_, report_.candidates[at], sheet_, tone, at);
  }

  void finish(std::string_view if_empty) {
    if (sheet_.lines().empty())
      sheet_.paragraph("", words_.empty() ? if_empty : "No candidate here matches the filter.");
  }

 private:
  // `x=1` is a whole parameter, so that it does not find `x=16`.
  bool matches(const Standing& standing) const {
    if (words_.empty()) return true;
    const std::string text = fmt::format(" {} {} {} ", standing.judged.config, standing.judged.id,
                                         objection_to(standing));
    return std::ranges::all_of(words_, [&](std::string_view word) {
      const bool is_parameter = contains(word, "=") && !word.ends_with('=');
      return contains(text, is_parameter ? fmt::format(" {} ", word) : std::string(word));
    });
  }

  const RunReport& report_;
  std::vector<std::string_view> words_;

  Sheet& sheet_;
};

// "0.5536 ms [0.5530, 0.5541]  1.00x", lined up.
List::Cells time_cells(const RunReport& report) {
  size_t width = 0;
  for (const size_t at : report.by_time)
    width = std::max(width, time_text(report.candidates[at].times()).size());
  return [&report, width](size_t at) {
    const stats::FencedSummary& times = report.candidates[at].times();
    return fmt::format("{:>{}} {:6.2f}x", time_text(times), width,
                       times.median / report.candidates[*report.chosen].times().median);
  };
}

Indexes those(const RunReport& report, const std::function<bool(const Standing&)>& is_wanted) {
  Indexes indexes;
  for (size_t at = 0; at < report.candidates.size(); ++at) {
    if (is_wanted(report.candidates[at])) indexes.push_back(at);
  }
  return indexes;
}

Indexes without(Indexes indexes, Indexes unwanted) {
  std::ranges::sort(unwanted);
  std::erase_if(indexes, [&](size_t at) { return std::ranges::binary_search(unwanted, at); });
  return indexes;
}

void add_estimates(const tune::Estimates& estimates, List& list) {
  Indexes indexes;
  std::map<size_t, std::string> cells;
  for (const std::vector<size_t>& tier : estimates.tiers()) {
    for (const size_t at : tier) {
      const auto& [index, estimate] = estimates.tried[at];
      indexes.push_back(index);
      cells[index] =
          fmt::format("{} {:6.2f} estimated, {:>4} occupancy", tier.size() > 1 ? '=' : ' ',
                      estimate->cost, percent_text(estimate->occupancy_percent));
    }
  }
  list.add("BY ESTIMATED COST; EQUAL COSTS (=) ARE NOT RANKED", std::move(indexes), Tone::kPlain,
           [&](size_t at) { return cells.at(at); });
}

bool gave_wrong_answer(const Standing& each) {
  return each.result != nullptr &&
         tune::outcome_of(each).status == tune::Measurement::Status::kWrongAnswer;
}

}  // namespace

void write_ranking(const RunView& view, std::string_view filter, Sheet& sheet) {
  const RunReport& report = view.report();
  List list(view, filter, sheet);
  if (view.estimates) add_estimates(*view.estimates, list);
  if (report.chosen) {
    const List::Cells times = time_cells(report);
    Indexes slower = without(report.by_time, report.indistinguishable);
    std::erase_if(slower, [&](size_t at) {
      return at == report.chosen || !report.candidates[at].can_be_chosen();
    });
    list.add(winner_label(view), {*report.chosen}, Tone::kGood, times);
    list.add("REFUSED BUT FASTER", report.rejected_faster, Tone::kBad, times);
    list.add("INDISTINGUISHABLE FROM THE BEST, NOT RANKED", report.indistinguishable, Tone::kPlain,
             times);
    list.add("SLOWER, BY MEDIAN; OVERLAPPING INTERVALS ARE TIES", std::move(slower), Tone::kPlain,
             times);
  }
  list.finish(view.estimates ? "No candidate has an estimate."
                             : "No admitted candidate has a time.");
}

void write_refusals(const RunView& view, std::string_view filter, Sheet& sheet) {
  const RunReport& report = view.report();
  const auto rule = [&](size_t at) {
    const std::vector<tune::RuleNote>& rules = report.candidates[at].judged.rules;
    return fmt::format("{:<12}", rules.empty() ? "refused" : rules.front().rule);
  };
  const auto failure = [&](size_t at) {
    return fmt::format("{:<12}",
                       tune::status_text(report.candidates[at].result->measurement.status));
  };
  const Indexes gated = those(report, [](const Standing& each) {
    return each.judged.verdict == Verdict::kDisqualified && !gave_wrong_answer(each);
  });
  const Indexes unanalyzed = those(
      report, [](const Standing& each) { return each.judged.verdict == Verdict::kToolError; });
  const Indexes failed = those(report, [](const Standing& each) {
    return each.result != nullptr && each.result->has_failed() && is_admitted(each.judged.verdict);
  });
  List list(view, filter, sheet);
  list.add("REFUSED BUT FASTER", report.rejected_faster, Tone::kBad, [&](size_t at) {
    return fmt::format(
        "{}  {:.2f}x as fast", rule(at),
        report.candidates[*report.chosen].times().median / report.candidates[at].times().median);
  });
  list.add("REFUSED BY THE GATE", without(gated, report.rejected_faster), Tone::kPlain, rule);
  list.add("REFUSED FOR A WRONG ANSWER", those(report, gave_wrong_answer), Tone::kPlain, rule);
  list.add("NOT ANALYZED BY THE GATE", unanalyzed, Tone::kPlain,
           [](size_t) { return "tool_error  "; });
  list.add("FAILED", failed, Tone::kPlain, failure);
  list.finish("No candidate was refused, and none failed.");
}

}  // namespace kerf::render::tui
