#include <fmt/format.h>
#include <algorithm>
#include <map>

#include "kerf/base/text.h"
#include "kerf/render/shards.h"
#include "kerf/render/tuning.h"
#include "kerf/tune/check_gaps.h"
#include "kerf/tune/standing_outcome.h"

namespace kerf::render {
namespace {

using tune::RunReport;
using tune::Standing;
using tune::Verdict;

constexpr size_t kShown = 3;

// The true winner may be among them, if its failure was a passing one.
std::vector<std::string> faster_until_failed(const RunReport& report) {
  if (!report.chosen) return {};
  std::map<std::string_view, const Standing*> failed;
  for (const Standing& each : report.candidates) {
    if (each.result != nullptr && each.result->has_failed() &&
        tune::is_admitted(each.judged.verdict))
      failed[each.judged.id] = &each;
  }
  std::vector<std::string> configs;
  for (const tune::Result& result : report.run->results) {
    const auto found = failed.find(result.id);
    if (found == failed.end()) continue;
    const std::optional<stats::FencedSummary> times = result.summary();
    if (!times || times->median >= report.candidates[*report.chosen].times().median) continue;
    configs.push_back(found->second->judged.config);
    failed.erase(found);
  }
  return configs;
}

std::string setting_text(const tune::Run& run) {
  if (!run.device) return "Nothing has been measured.";
  const tune::Device& device = *run.device;
  std::vector<std::string> parts;
  for (const auto& [label, value] : {std::pair("", device.arch),
                                     {"back end ", device.backend},
                                     {"driver ", device.driver},
                                     {"compiler ", device.compiler},
                                     {"cache ", device.cache_policy},
                                     {"search ", run.strategy}}) {
    if (!value.empty()) parts.push_back(label + value);
  }
  return fmt::format("Measured on {} ({}).",
                     device.name.empty() ? "an unnamed device" : device.name, join(parts, "; "));
}

std::string unchecked_notice(const tune::Run& run, const Standing& chosen) {
  for (const tune::Result& result : run.results) {
    const std::string& detail = result.measurement.detail;
    if (result.id == chosen.judged.id && detail.starts_with(tune::kNotChecked))
      return fmt::format("The chosen candidate's output counts as {}.", detail);
  }
  return "Nothing shows that the chosen candidate's output was checked against a reference.";
}

void add_chosen(const RunReport& report, Page& page) {
  page.heading(report.run->shard ? "FASTEST IN THIS SHARD" : "CHOSEN");
  if (!report.chosen) {
    page.paragraph(report.admitted == 0 ? "None: no candidate was admitted."
                                        : "None: no admitted candidate has a time.");
    return;
  }
  const Standing& chosen = report.candidates[*report.chosen];
  Page::Item item{chosen.judged.config, rule_lines(chosen.judged)};
  item.lines.insert(item.lines.begin(), chosen_time_text(report) + "; " + chosen.judged.id);
  page.add(std::move(item));
}

void add_others(const RunReport& report, TuningView view, Page& page) {
  std::vector<std::string> ties;
  ties.reserve(report.indistinguishable.size());
  for (const size_t at : report.indistinguishable) {
    ties.push_back(time_text(report.candidates[at].times()) + "  " +
                   report.candidates[at].judged.config);
  }
  add_some("INDISTINGUISHABLE FROM THE CHOSEN", std::move(ties), view, page);
  std::vector<std::string> wrong;
  std::vector<std::string> also_wrong;
  std::vector<std::string> failed;
  for (size_t at = 0; at < report.candidates.size(); ++at) {
    const Standing& each = report.candidates[at];
    if (each.result == nullptr || each.summary) continue;
    const tune::Measurement measured = tune::outcome_of(each);
    const bool gate_refused = report.run->verdicts.candidates[at].verdict == Verdict::kDisqualified;
    std::vector<std::string>& if_wrong = gate_refused ? also_wrong : wrong;
    (measured.status == tune::Measurement::Status::kWrongAnswer ? if_wrong : failed)
        .push_back(each.judged.config + ": " + measured.detail);
  }
  add_refused(report.run->verdicts, view, page);
  add_some("OF THOSE, ALSO WRONG WHEN RUN", std::move(also_wrong), view, page);
  add_tool_errors(report.run->verdicts, view, page);
  add_some("REFUSED FOR A WRONG ANSWER", std::move(wrong), view, page);
  add_some("FAILED", std::move(failed), view, page);
}

// In the order of the space, since an order by time would rank what cannot be told apart.
void add_all(const RunReport& report, Page& page) {
  constexpr std::string_view kMarks = " ~x!u?";  // In the order of `Verdict`.
  page.heading("ALL CANDIDATES");
  Page::Listing listing;
  for (const Standing& each : report.candidates) {
    std::string outcome(each.result != nullptr ? tune::status_text(tune::outcome_of(each).status)
                                               : "unmeasured");
    if (each.summary) outcome = time_text(each.times());
    std::string line =
        fmt::format("{} {:<28}  {}", kMarks.at(static_cast<size_t>(each.judged.verdict)), outcome,
                    each.judged.config);
    for (const tune::RuleNote& note : each.judged.rules) line += "  " + note.rule;
    listing.lines.push_back(std::move(line));
  }
  page.add(std::move(listing));
  page.paragraph(
      "~ has caveats, x refused, u ungated, ! the gate could not analyze it, ? not gated yet.");
}

}  // namespace

std::string tuning_setting_text(const tune::Run& run) {
  return setting_text(run) + (run.verdicts.gate_ran ? ' ' + gate_text(run.verdicts) : "");
}

std::string chosen_time_text(const RunReport& report) {
  const Standing& chosen = report.candidates[report.chosen.value()];
  return fmt::format("{}, {}{}", time_text(chosen.times()), samples_text(chosen.times().count),
                     chosen.is_finalist ? " in the final" : "");
}

std::string no_rejected_text(const RunReport& report) {
  const auto untimed = std::ranges::count_if(report.candidates, [](const Standing& each) {
    return each.judged.verdict == Verdict::kDisqualified && each.result == nullptr;
  });
  if (untimed == 0) return "None.";
  return fmt::format("None known, with {} not timed. --allow-unsafe --reason TEXT times them.",
                     count_of(untimed, "refused candidate"));
}

void add_rejected(const RunReport& report, TuningView view, Page& page) {
  const size_t most = view == TuningView::kFirstScreen ? kShown : SIZE_MAX;
  page.heading("REFUSED BUT FASTER");
  if (report.rejected_faster.empty() || !report.chosen) {
    page.paragraph(no_rejected_text(report));
    return;
  }
  const double chosen_ms = report.candidates[*report.chosen].times().median;
  const size_t count = report.rejected_faster.size();
  for (const size_t at : std::span(report.rejected_faster).first(std::min(most, count))) {
    const Standing& each = report.candidates[at];
    Page::Item item{each.judged.config, rule_lines(each.judged)};
    item.lines.insert(item.lines.begin(),
                      fmt::format("{}, {:.2f}x as fast; {}", time_text(each.times()),
                                  chosen_ms / each.times().median, each.judged.id));
    page.add(std::move(item));
  }
  if (count > most) page.paragraph(fmt::format("And {} more: see --rejected.", count - most));
}

std::vector<std::string> tuning_notices(const RunReport& report) {
  std::vector<std::string> notices = shard_notices(report);
  const auto is_ungated = [](const Standing& each) {
    return each.judged.verdict == Verdict::kUngated;
  };
  if (!report.run->verdicts.gate_ran || std::ranges::any_of(report.candidates, is_ungated)) {
    notices.emplace_back(kNoGateNotice);
  }
  for (const std::string_view line : split(report.run->verdicts.notice, "\n")) {
    if (!line.empty()) notices.emplace_back(line);
  }
  if (report.chosen && !report.candidates[*report.chosen].was_checked) {
    notices.push_back(unchecked_notice(*report.run, report.candidates[*report.chosen]));
  }
  if (const std::vector<std::string> lost = faster_until_failed(report); !lost.empty()) {
    notices.push_back("Faster than the chosen candidate, but failed when measured again: " +
                      join(lost, "; ") + '.');
  }
  if (report.tool_errors > 0)
    notices.push_back(fmt::format("The gate could not analyze {}, which cannot be chosen.",
                                  count_of(report.tool_errors, "candidate")));
  return notices;
}

Page tuning_page(const RunReport& report, TuningView view) {
  const tune::Run& run = *report.run;
  Page page{"Tuning of " + run.verdicts.kernel};
  if (view != TuningView::kRejected) page.paragraph(tuning_setting_text(run));
  for (std::string& notice : tuning_notices(report)) page.paragraph(std::move(notice));
  if (view != TuningView::kRejected) add_chosen(report, page);
  add_rejected(report, view, page);
  if (!run.allow_unsafe_reason.empty())
    page.paragraph("Refused candidates were allowed to run: " + run.allow_unsafe_reason);
  if (view == TuningView::kRejected) return page;
  add_others(report, view, page);
  if (view == TuningView::kFull) add_all(report, page);
  page.heading("TOTALS");
  page.paragraph(fmt::format("{} {} evaluated and {} timed, in {:.1f} s.", verdict_totals(report),
                             with_commas(report.evaluated), with_commas(std::ssize(report.by_time)),
                             report.seconds));
  return page;
}

}  // namespace kerf::render
