#include "kerf/validate/tally.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "kerf/base/text.h"
#include "kerf/validate/compare_verdict.h"

namespace kerf::validate {
namespace {

// A gate that lets a larger loss through is not worth its rounds.
constexpr double kWidestUsefulMargin = 0.25;

// hyperfine labels a row with its command, and the two sides' commands often differ.
void pair_lone_commands(bool head_in_middle, std::array<BenchmarkOutput, 3>& outputs) {
  const auto is_lone = [](const BenchmarkOutput& output) {
    return output.format == BenchmarkFormat::kHyperfine && output.rows.size() == 1;
  };
  if (!std::ranges::all_of(outputs, is_lone)) return;
  const std::string label = outputs[head_in_middle ? 0 : 1].rows[0].label;
  for (BenchmarkOutput& output : outputs) output.rows[0].label = label;
}

// One more match would shift all that follow it.
bool cannot_pair_by_order(const std::array<BenchmarkOutput, 3>& outputs) {
  const BenchmarkOutput& middle = outputs[1];
  return middle.format == BenchmarkFormat::kRegex && !middle.rows.empty() &&
         middle.rows[0].label == "match0" &&
         (outputs[0].rows.size() != middle.rows.size() ||
          outputs[2].rows.size() != middle.rows.size());
}

double up_to_half_percent(double share) { return std::ceil(share * 200 - 1e-6) / 200; }

}  // namespace

Tally::Tally(CompareSettings settings, bool is_calibration)
    : settings_(std::move(settings)), is_calibration_(is_calibration) {}

void Tally::set_directions(BenchmarkOutput& output) {
  for (BenchmarkRow& row : output.rows) {
    if (row.state != BenchmarkRow::State::kMeasured) continue;
    if (settings_.better && row.better && row.better != settings_.better) {
      warnings_.insert(fmt::format(
          "as told, {} is taken to be better, though {}",
          settings_.better == Better::kLower ? "lower" : "higher",
          row.unit.empty() ? "the value's name says otherwise" : "the unit is " + row.unit));
    }
    if (settings_.better) row.better = settings_.better;
    if (row.better) continue;
    throw Error(ErrorCode::kUsage, "nothing says which way is better for the row " + row.label,
                "Give --lower-is-better or --higher-is-better.");
  }
}

void Tally::make_labels_distinct(BenchmarkOutput& output) {
  std::map<std::string, int> counts;
  for (BenchmarkRow& row : output.rows) {
    if (row.filter_name.empty()) row.filter_name = row.label;
    const int count = ++counts[row.label];
    if (count == 1) continue;
    warnings_.insert(fmt::format("the label {} is repeated; give each row its own", row.label));
    repeated_labels_.insert(row.label);
    row.label += fmt::format(" #{}", count);
    repeated_labels_.insert(row.label);
  }
}

void Tally::add_round(bool head_in_middle, std::array<BenchmarkOutput, 3> outputs,
                      const std::vector<std::string>& asked) {
  pair_lone_commands(head_in_middle, outputs);
  std::map<std::string, RowTally::Readings> readings;
  // Base first, so that rows come in its order and its units.
  for (const size_t run : head_in_middle ? std::array{0, 1, 2} : std::array{1, 0, 2}) {
    set_directions(outputs[run]);
    make_labels_distinct(outputs[run]);
    for (const BenchmarkRow& row : outputs[run].rows) {
      readings[row.label][run] = &row;
      if (!index_by_label_.try_emplace(row.label, rows_.size()).second) continue;
      rows_.emplace_back(row, settings_);
      for (const bool missed : orders_) rows_.back().observe(missed, {});
    }
  }
  for (RowTally& row : rows_) {
    if (repeated_labels_.contains(row.label())) row.mark_repeated();
    if (cannot_pair_by_order(outputs)) row.mark_unpaired();
    if (asked.empty() || (row.is_open() && std::ranges::binary_search(asked, row.filter_name())))
      row.observe(head_in_middle, readings[row.label()]);
  }
  const stats::Plan now = plan();
  for (RowTally& row : rows_) row.test_round(now, !is_calibration_);
  if (asked.empty()) orders_.push_back(head_in_middle);
  ++rounds_;
}

stats::Plan Tally::plan() const {
  const auto rows = std::ranges::count_if(
      rows_, [](const RowTally& row) { return row.is_on_both_sides() && !row.is_advisory(); });
  return {settings_.max_rounds, std::max(1, static_cast<int>(rows))};
}

size_t Tally::count_open() const { return std::ranges::count_if(rows_, &RowTally::is_open); }

bool Tally::needs_more_rounds() const {
  // After two, each side has run three times, which shows whether a row is really gone.
  if (rounds_ < 2) return true;
  if (rounds_ < stats::kFirstLook || is_calibration_) return count_open() > 0;
  const stats::Plan now = plan();
  const auto blocks = [&](const RowTally& row) { return row.result(now).blocks(); };
  if (settings_.fail_fast && std::ranges::any_of(rows_, blocks)) return false;
  return std::ranges::any_of(
      rows_, [](const RowTally& row) { return row.is_open() && !row.is_advisory(); });
}

std::vector<std::string> Tally::names_to_rerun() const {
  std::set<std::string> names;
  for (const RowTally& row : rows_) {
    if (row.is_open()) names.insert(row.filter_name());
  }
  const bool saves_work = std::ranges::any_of(rows_, [&](const RowTally& row) {
    return row.is_decided() && !names.contains(row.filter_name());
  });
  if (!saves_work) return {};
  return {names.begin(), names.end()};
}

void Tally::add_proposals(Comparison& comparison) const {
  for (size_t i = 0; i < rows_.size(); ++i) {
    ComparedRow& row = comparison.rows[i];
    if (std::ssize(row.rounds) < stats::kFirstLook) continue;
    const stats::Margins exact = rows_[i].propose_margins(plan());
    row.is_proposed_advisory = exact.caught > kWidestUsefulMargin;
    row.proposed = {up_to_half_percent(exact.ignored), up_to_half_percent(exact.caught)};
  }
}

void Tally::add_warnings(Comparison& comparison) const {
  std::vector<std::string>& warnings = comparison.warnings;
  warnings.insert(warnings.end(), warnings_.begin(), warnings_.end());
  if (rows_.empty()) return;
  for (const ComparedRow& row : comparison.rows) {
    if (comparison.format == BenchmarkFormat::kRocprofv3 && row.status == RowStatus::kNew)
      warnings.push_back("only head launches " + row.label +
                         ", and the verdict leaves out its time");
  }
  for (const RowRule& rule : settings_.rules) {
    if (std::ranges::none_of(rows_, [&](const RowTally& row) { return rule.fits(row.label()); }))
      warnings.push_back("no row has a label like " + rule.pattern);
  }
  if (std::ranges::all_of(rows_, &RowTally::is_advisory))
    warnings.emplace_back("every row is advisory, so no loss of speed could block");
}

void Tally::conclude(Comparison& comparison) {
  const stats::Plan now = plan();
  for (RowTally& row : rows_) {
    // Whoever pressed Ctrl-C may have chosen the moment by the numbers.
    if (comparison.stopped != StopReason::kInterrupted) row.look(now);
    comparison.rows.push_back(row.result(now));
  }
  comparison.rounds = rounds_;
  if (is_calibration_) add_proposals(comparison);
  add_warnings(comparison);
  set_verdict(comparison);
}

}  // namespace kerf::validate
