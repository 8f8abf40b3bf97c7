#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "kerf/base/text.h"
#include "kerf/render/tui/sheets.h"
#include "kerf/tune/standing_outcome.h"

namespace kerf::render::tui {
namespace {

using tune::RunReport;
using tune::Standing;

void add_row(Sheet& sheet, std::string_view label, std::string_view text) {
  sheet.paragraph(fmt::format("  {:<11}", label), text);
}

std::string_view verdict_text(tune::Verdict verdict) {
  // In the order of `Verdict`.
  constexpr auto kTexts = std::to_array<std::string_view>(
      {"admitted by the gate", "admitted with caveats", "refused", "the gate could not analyze it",
       "not checked by any gate", "not gated yet"});
  return kTexts.at(static_cast<size_t>(verdict));
}

std::string standing_text(const RunView& view, size_t index) {
  const RunReport& report = view.report();
  if (!report.chosen) return "";
  if (report.chosen == index) return to_lower(winner_label(view));
  if (std::ranges::count(report.indistinguishable, index) > 0)
    return "indistinguishable from the best, as their intervals overlap";
  const double ratio =
      report.candidates[index].times().median / report.candidates[*report.chosen].times().median;
  if (std::ranges::count(report.rejected_faster, index) > 0)
    return fmt::format("refused, but {:.2f}x as fast as the best", 1 / ratio);
  return fmt::format("its median is {:.2f}x that of the best", ratio);
}

// How many samples fall in each of a row of bins, from the least to the most.
std::string histogram(const std::vector<double>& times, size_t bins) {
  constexpr auto kHeights =
      std::to_array<std::string_view>({"_", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"});
  const auto [least, most] = std::ranges::minmax(times);
  if (least == most) return "";
  std::vector<size_t> counts(bins);
  for (const double time : times) {
    const double place = (time - least) / (most - least) * static_cast<double>(bins);
    ++counts[std::min(static_cast<size_t>(place), bins - 1)];
  }
  const size_t tallest = std::ranges::max(counts);
  std::string text;
  for (const size_t count : counts) text += kHeights.at((8 * count + tallest - 1) / tallest);
  return fmt::format("{:.4g} {} {:.4g} ms", least, text, most);
}

void write_measurement(const RunView& view, size_t index, Sheet& sheet) {
  const Standing& standing = view.report().candidates[index];
  sheet.heading("MEASUREMENT");
  if (standing.result == nullptr) {
    sheet.line("  It has not been measured.");
    return;
  }
  if (standing.summary) {
    const stats::FencedSummary& times = standing.times();
    add_row(sheet, "time",
            fmt::format("{}, {}{}", time_text(times), samples_text(times.count),
                        standing.is_finalist ? " in the final" : ""));
    add_row(sheet, "standing", standing_text(view, index));
    if (const std::vector<double>& samples = standing.result->measurement.times_ms;
        !samples.empty())
      add_row(sheet, "samples", histogram(samples, std::max<size_t>(1, sheet.columns() / 2)));
    if (times.outliers > 0) add_row(sheet, "outliers", with_commas(times.outliers) + " left out");
    add_row(sheet, "output",
            standing.was_checked ? "checked against a reference" : "not known to be checked");
  }
  const tune::Measurement outcome = tune::outcome_of(standing);
  if (!standing.summary) add_row(sheet, "outcome", tune::status_text(outcome.status));
  add_row(sheet, "detail", outcome.detail);
  add_row(sheet, "when", standing.result->timestamp);
}

void write_estimate(const tune::Estimates& estimates, size_t index, Sheet& sheet) {
  sheet.heading("ESTIMATED, NOT MEASURED");
  const auto found =
      std::ranges::find(estimates.tried, index, [](const auto& each) { return each.first; });
  if (found == estimates.tried.end() || !found->second) {
    add_row(sheet, "none",
            found == estimates.tried.end() ? "The model did not try it." : found->second.why());
    return;
  }
  const tune::Estimate& estimate = *found->second;
  add_row(sheet, "cost", fmt::format("{:.2f}, where 1 is a GPU in full use", estimate.cost));
  add_row(sheet, "occupancy", percent_text(estimate.occupancy_percent));
  add_row(sheet, "limited by", estimate.limiter);
  add_row(sheet, "registers", with_commas(estimate.registers));
  add_row(sheet, "shared", count_of(estimate.shared_bytes, "byte"));
  if (estimate.scratch_bytes) add_row(sheet, "scratch", count_of(*estimate.scratch_bytes, "byte"));
}

}  // namespace

std::string objection_to(const Standing& standing) {
  const tune::Judged& judged = standing.judged;
  if (is_admitted(judged.verdict) && standing.result != nullptr && standing.result->has_failed())
    return standing.result->measurement.detail;
  return judged.rules.empty() ? judged.detail : rule_lines(judged).front();
}

// Cut short, long configurations would all look alike.
void write_config(const std::string& start, const RunReport& report, const Standing& standing,
                  Sheet& sheet, Tone tone, std::optional<size_t> candidate) {
  const std::string& config = standing.judged.config;
  const size_t indent = width_of(start);
  std::vector<std::string_view> words = split(config, " ");
  if (indent + width_of(config) > sheet.columns() && report.chosen &&
      &standing != &report.candidates[*report.chosen]) {
    const auto of_winner = split(report.candidates[*report.chosen].judged.config, " ");
    std::erase_if(words, [&](auto word) { return std::ranges::count(of_winner, word) > 0; });
    words.insert(words.begin(), "winner except");
  }
  std::string line = start + std::string(words.front());
  for (const std::string_view word : words | std::views::drop(1)) {
    if (width_of(line) + 1 + width_of(word) <= sheet.columns()) {
      line.append(" ").append(word);
    } else {
      sheet.line(line, tone, std::exchange(candidate, std::nullopt));
      line.assign(std::min(indent, sheet.columns() / 2), ' ').append(word);
    }
  }
  sheet.line(line, tone, candidate);
}

void write_candidate(const RunView& view, size_t index, Sheet& sheet) {
  const tune::Judged& judged = view.report().candidates[index].judged;
  sheet.heading("CANDIDATE " + judged.id);
  sheet.paragraph("  ", judged.config);
  sheet.heading("VERDICT");
  sheet.paragraph("  ", verdict_text(judged.verdict),
                  judged.verdict == tune::Verdict::kDisqualified ? Tone::kBad : Tone::kPlain);
  for (const std::string& line : rule_lines(judged)) sheet.paragraph("  - ", line);
  sheet.paragraph("  - ", judged.detail);
  if (view.estimates) {
    write_estimate(*view.estimates, index, sheet);
  } else {
    write_measurement(view, index, sheet);
  }
}

}  // namespace kerf::render::tui
