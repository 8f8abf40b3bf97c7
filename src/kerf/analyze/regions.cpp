#include "kerf/analyze/regions.h"

#include <algorithm>
#include <map>
#include <utility>

namespace kerf::analyze {
namespace {

using isa::Op;

// Inner loops come later, and take their rows from the outer ones.
std::vector<Layout::Part> find_loops(const isa::FlowGraph& graph, const Timeline& timeline,
                                     std::vector<int>& loop_of_row) {
  const std::vector<isa::Cycle> cycles = isa::find_cycles(graph);
  std::vector<Layout::Part> loops;
  for (const isa::Cycle& cycle : cycles) {
    const bool iterates = cycle.parent < 0 ? timeline.repeats[cycle.header]
                                           : timeline.executions[cycle.header] >
                                                 timeline.executions[cycles[cycle.parent].header];
    if (!iterates) continue;
    for (const uint32_t row : cycle.members) loop_of_row[row] = static_cast<int>(loops.size());
    loops.push_back({.kind = RegionKind::kLoop, .header = cycle.header});
  }
  return loops;
}

// Around loops, the prologue is what no loop leads to, and the epilogue what leads to none.
std::vector<RegionKind> kinds_around_loops(const isa::FlowGraph& graph,
                                           const std::vector<Layout::Part>& loops) {
  std::vector<uint32_t> headers;
  headers.reserve(loops.size());
  for (const Layout::Part& loop : loops) headers.push_back(loop.header);
  const std::vector<bool> after = isa::reachable(graph, headers);
  const std::vector<bool> before = isa::reachable(isa::reversed(graph), headers);
  std::vector<RegionKind> kinds(graph.size(), RegionKind::kPrologue);
  for (size_t row = 0; row < graph.size(); ++row) {
    if (after[row]) kinds[row] = before[row] ? RegionKind::kBody : RegionKind::kEpilogue;
  }
  return kinds;
}

// With no loop, the prologue ends at the first vector load, and the epilogue starts at the first
// store that no load, barrier or matrix instruction follows.
std::vector<RegionKind> kinds_in_straight_code(const Code& code) {
  std::vector<RegionKind> kinds(code.rows.size(), RegionKind::kBody);
  const auto first_load = std::ranges::find_if(
      code.rows, [](const CodeRow& row) { return row.ran() && row.instruction.op == Op::kLoad; });
  if (first_load != code.rows.end()) {
    std::fill_n(kinds.begin(), first_load - code.rows.begin(), RegionKind::kPrologue);
  }
  size_t epilogue = code.rows.size();
  for (size_t row = code.rows.size(); row-- > 0;) {
    if (!code.rows[row].ran()) continue;
    const Op op = code.rows[row].instruction.op;
    if (op == Op::kLoad || op == Op::kBarrier || op == Op::kMatrix) break;
    if (op == Op::kStore) epilogue = row;
  }
  std::fill(kinds.begin() + static_cast<int64_t>(epilogue), kinds.end(), RegionKind::kEpilogue);
  return kinds;
}

void name_parts(std::vector<Layout::Part>& parts) {
  const auto loop_count = std::ranges::count(parts, RegionKind::kLoop, &Layout::Part::kind);
  int loops = 0;
  for (Layout::Part& part : parts) {
    switch (part.kind) {
      case RegionKind::kPrologue: part.name = "prologue"; break;
      case RegionKind::kLoop: part.name = "loop " + std::to_string(++loops); break;
      case RegionKind::kBody: part.name = loop_count > 0 ? "between loops" : "body"; break;
      case RegionKind::kEpilogue: part.name = "epilogue"; break;
    }
  }
}

}  // namespace

bool Layout::in_loop(uint32_t row) const {
  return part_of_row[row] != kNowhere && parts[part_of_row[row]].kind == RegionKind::kLoop;
}

bool Layout::has_loop() const {
  return std::ranges::find(parts, RegionKind::kLoop, &Part::kind) != parts.end();
}

Layout find_layout(const Code& code, const Timeline& timeline) {
  const isa::FlowGraph graph = isa::build_flow_graph(code.placed());
  std::vector<int> loop_of_row(code.rows.size(), Layout::kNowhere);
  std::vector<Layout::Part> parts = find_loops(graph, timeline, loop_of_row);
  const std::vector<RegionKind> kinds =
      parts.empty() ? kinds_in_straight_code(code) : kinds_around_loops(graph, parts);

  std::vector<bool> has_cost(code.rows.size());
  for (const Cost& cost : timeline.costs) has_cost[cost.row] = true;
  std::map<RegionKind, Layout::Part> straight;
  for (uint32_t row = 0; row < code.rows.size(); ++row) {
    if (loop_of_row[row] != Layout::kNowhere) {
      parts[loop_of_row[row]].rows.push_back(row);
    } else if (code.rows[row].ran() || has_cost[row]) {
      straight.try_emplace(kinds[row], Layout::Part{kinds[row]}).first->second.rows.push_back(row);
    }
  }
  for (auto& [kind, part] : straight) parts.push_back(std::move(part));
  std::ranges::sort(parts, {}, [](const Layout::Part& part) {
    return std::tuple(part.kind != RegionKind::kPrologue, part.kind == RegionKind::kEpilogue,
                      part.rows.front());
  });
  name_parts(parts);

  Layout layout{std::move(parts), std::vector<int>(code.rows.size(), Layout::kNowhere)};
  for (size_t part = 0; part < layout.parts.size(); ++part) {
    for (const uint32_t row : layout.parts[part].rows)
      layout.part_of_row[row] = static_cast<int>(part);
  }
  return layout;
}

}  // namespace kerf::analyze
