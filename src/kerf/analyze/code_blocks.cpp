#include "kerf/analyze/code_blocks.h"

#include <algorithm>
#include <optional>

namespace kerf::analyze {
namespace {

std::optional<uint32_t> branch_target(const Code& code, const CodeRow& row) {
  if (!row.instruction.branch_offset) return std::nullopt;
  const int64_t address = row.address + *row.instruction.branch_offset;
  const auto found = std::ranges::lower_bound(code.rows, address, {}, &CodeRow::address);
  if (found == code.rows.end() || found->address != address) return std::nullopt;
  return static_cast<uint32_t>(found - code.rows.begin());
}

std::vector<CodeBlocks::Block> split_into_blocks(const Code& code) {
  const auto count = static_cast<uint32_t>(code.rows.size());
  std::vector<uint32_t> starts = {0, count};
  for (uint32_t index = 0; index < count; ++index) {
    const CodeRow& row = code.rows[index];
    if (row.instruction.op != isa::Op::kBranch && row.instruction.op != isa::Op::kEnd) continue;
    starts.push_back(index + 1);
    if (const std::optional<uint32_t> target = branch_target(code, row)) starts.push_back(*target);
  }
  std::ranges::sort(starts);
  std::vector<CodeBlocks::Block> blocks;
  for (size_t i = 1; i < starts.size(); ++i) {
    if (starts[i - 1] != starts[i]) blocks.push_back({starts[i - 1], starts[i]});
  }
  return blocks;
}

}  // namespace

uint32_t CodeBlocks::index_of(uint32_t row) const {
  return static_cast<uint32_t>(std::ranges::upper_bound(blocks, row, {}, &Block::end) -
                               blocks.begin());
}

CodeBlocks find_blocks(const Code& code) {
  CodeBlocks result{.blocks = split_into_blocks(code)};
  result.graph.resize(result.blocks.size());
  for (uint32_t index = 0; index < result.blocks.size(); ++index) {
    const CodeRow& last = code.rows[result.blocks[index].end - 1];
    if (last.instruction.falls_through() && index + 1 < result.blocks.size())
      result.graph[index].push_back(index + 1);
    if (const std::optional<uint32_t> target = branch_target(code, last))
      result.graph[index].push_back(result.index_of(*target));
  }
  result.loops = isa::find_cycles(result.graph);
  for (int loop = 0; loop < std::ssize(result.loops); ++loop) {
    for (const uint32_t member : result.loops[loop].members) {
      result.blocks[member].loop = loop;
      ++result.blocks[member].depth;
    }
  }
  return result;
}

}  // namespace kerf::analyze
