#include "kerf/analyze/source_map.h"

#include <fmt/format.h>
#include <algorithm>
#include <map>

#include "kerf/analyze/stall_table.h"
#include "kerf/analyze/time_split.h"
#include "kerf/analyze/trace_checks.h"
#include "kerf/base/error.h"
#include "kerf/base/text.h"

namespace kerf::analyze {
namespace {

uint32_t row_at_address(const Code& code, int64_t address) {
  // An address may point into an instruction. None is longer than this.
  constexpr int64_t kLongestInstruction = 20;
  std::optional<uint32_t> best;
  for (uint32_t row = 0; row < code.rows.size(); ++row) {
    const int64_t start = code.rows[row].address;
    const bool covers = start <= address && address - start < kLongestInstruction;
    if (covers && (!best || start > code.rows[*best].address)) best = row;
  }
  if (best) return *best;
  throw Error(ErrorCode::kUsage, fmt::format("{}: no instruction is at {:#x}", code.file, address),
              fmt::format("The kernel runs from {:#x} to {:#x}. Write hexadecimal with 0x.",
                          code.rows.front().address, code.rows.back().address));
}

// "norm.py:4" must match neither line 41 nor rmsnorm.py.
bool is_on_line(std::string_view source, std::string_view wanted) {
  return std::ranges::any_of(split(source, " -> "), [&](std::string_view frame) {
    if (!source_place(wanted)) return contains(frame, wanted);
    if (!frame.ends_with(wanted)) return false;
    frame.remove_suffix(wanted.size());
    return frame.empty() || frame.ends_with('/') || wanted.starts_with('/');
  });
}

std::vector<uint32_t> rows_on_line(const Code& code, const std::string& wanted) {
  std::vector<uint32_t> rows;
  for (uint32_t row = 0; row < code.rows.size(); ++row) {
    if (is_on_line(code.rows[row].source, wanted)) rows.push_back(row);
  }
  if (rows.empty()) {
    throw Error(ErrorCode::kUsage,
                fmt::format("{}: no instruction comes from {}", code.file, wanted),
                "`kerf bubbles` lists the source lines that cost most.");
  }
  return rows;
}

std::vector<uint32_t> rows_by_stall(const Code& code) {
  std::vector<uint32_t> rows;
  for (uint32_t row = 0; row < code.rows.size(); ++row) {
    if (code.rows[row].latency > 0) rows.push_back(row);
  }
  std::ranges::stable_sort(rows, std::greater(), [&](uint32_t row) {
    return std::pair(code.rows[row].stall, code.rows[row].latency);
  });
  return rows;
}

Mapping map_row(const Code& code, const CodeMeasures& measures, uint32_t row) {
  CostSum sum;
  sum.add(costs_of_row(measures.timeline, row));
  Mapping mapping{.cost = hotspot_at(code, measures.timeline, row),
                  .exposed_cycles = sum.share(measures.timeline).exposed_cycles};
  if (const int part = measures.layout.part_of_row[row]; part != Layout::kNowhere) {
    mapping.region = measures.layout.parts[part].name;
  }
  if (const Cause cause = sum.main_cause(true); cause != Cause::kExecuting)
    mapping.main_cause = cause;
  return mapping;
}

std::vector<FileCost> sum_files(const Code& code) {
  std::map<std::string, FileCost> by_file;
  for (const CodeRow& row : code.rows) {
    const std::optional<SourcePlace> place = source_place(row.source);
    if (!place) continue;
    FileCost& cost = by_file.try_emplace(place->file, FileCost{place->file}).first->second;
    cost.latency += row.latency;
    cost.stall += row.stall;
  }
  std::vector<FileCost> files;
  files.reserve(by_file.size());
  for (const auto& [file, cost] : by_file) files.push_back(cost);
  std::ranges::stable_sort(files, std::greater(), &FileCost::latency);
  return files;
}

}  // namespace

uint32_t row_of_code_line(const Code& code, int64_t code_line) {
  const auto found = std::ranges::find(code.rows, code_line, &CodeRow::code_line);
  if (found == code.rows.end()) {
    throw Error(ErrorCode::kUsage,
                fmt::format("{}: no instruction has code line {}", code.file, code_line),
                fmt::format("Its code lines run from {} to {}.", code.rows.front().code_line,
                            code.rows.back().code_line));
  }
  return static_cast<uint32_t>(found - code.rows.begin());
}

SourceMap map_to_source(const Code& code, const CodeMeasures& measures, const MapQuery& query) {
  SourceMap map{.in_address_order = query.around_address || query.source_line,
                .mapped_pct = 100 * mapped_share(code),
                .cite = code.cite_all(),
                .files = sum_files(code)};
  std::vector<uint32_t> rows;
  std::optional<uint32_t> focus;
  if (query.around_address) {
    const int64_t middle = focus.emplace(row_at_address(code, *query.around_address));
    const int64_t last = std::min(middle + query.context, std::ssize(code.rows) - 1);
    for (int64_t row = std::max<int64_t>(0, middle - query.context); row <= last; ++row) {
      rows.push_back(static_cast<uint32_t>(row));
    }
  } else if (query.code_line) {
    rows = {focus.emplace(row_of_code_line(code, *query.code_line))};
  } else {
    rows = query.source_line ? rows_on_line(code, *query.source_line) : rows_by_stall(code);
  }
  map.candidates = std::ssize(rows);
  if (!map.in_address_order) rows.resize(std::min(map.candidates, query.top));
  for (const uint32_t row : rows) {
    map.mappings.push_back(map_row(code, measures, row));
    map.mappings.back().is_focus = row == focus;
  }
  return map;
}

}  // namespace kerf::analyze
