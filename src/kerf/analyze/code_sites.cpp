#include "kerf/analyze/code_sites.h"

#include <algorithm>
#include <map>
#include <set>

#include "kerf/base/text.h"
#include "kerf/isa/operands.h"

namespace kerf::analyze {
namespace {

using isa::Instruction;
using isa::Op;
using isa::Space;
using Rows = std::vector<uint32_t>;

template <class Predicate>
Rows rows_where(const Code& code, Predicate holds) {
  Rows rows;
  for (uint32_t row = 0; row < code.rows.size(); ++row) {
    if (holds(code.rows[row].instruction)) rows.push_back(row);
  }
  return rows;
}

Occurrences occurrences(const Code& code, const CodeBlocks& blocks, const Rows& rows) {
  if (rows.empty()) return {};
  const auto depth = [&](uint32_t row) { return blocks.block_of(row).depth; };
  return {
      std::ssize(rows), std::ranges::count_if(rows, [&](uint32_t row) { return depth(row) > 0; }),
      std::make_shared<const Place>(place_of(code, *std::ranges::max_element(rows, {}, depth)))};
}

int register_of(const Instruction& instruction, size_t operand) {
  const std::vector<std::optional<isa::Registers>> operands = isa::parse_operands(instruction.text);
  const std::optional<isa::Registers> found =
      operand < operands.size() ? operands[operand] : std::nullopt;
  return found ? found->first : -1;
}

// Nothing marks a spill in a binary. It is a scratch access with no vector address, or a scalar
// register moved to or from a lane.
Rows find_spill_rows(const Code& code) {
  const auto is_lane_write = [](const Instruction& at) {
    return at.text.starts_with("v_writelane");
  };
  std::set<int> holders;
  for (const uint32_t row : rows_where(code, is_lane_write))
    holders.insert(register_of(code.rows[row].instruction, 0));
  return rows_where(code, [&](const Instruction& at) {
    if (at.space == Space::kScratch) return contains(at.text, "off,");
    return is_lane_write(at) ||
           (at.text.starts_with("v_readlane") && holders.contains(register_of(at, 1)));
  });
}

// Flat loads can only be drained whole, and an atomic's result is needed at once.
bool is_plain_load(const Instruction& instruction) {
  return instruction.op == Op::kLoad && instruction.space == Space::kGlobal && !instruction.atomic;
}

bool only_copies_follow(const Code& code, uint32_t first, uint32_t end) {
  const auto is_copy = [](const Instruction& at) {
    return starts_with_any(at.text, {"v_mov_b", "v_dual_mov_b", "v_pk_mov_b"}) &&
           !contains(at.text, "_dpp");
  };
  if (!is_copy(code.rows[first].instruction)) return false;
  for (uint32_t row = first; row < end; ++row) {
    const Instruction& at = code.rows[row].instruction;
    const bool does_work = at.op == Op::kVectorAlu || at.op == Op::kMatrix || at.op == Op::kLds ||
                           at.is_vector_memory();
    if (does_work && !is_copy(at)) return false;
  }
  return true;
}

// The last load of a batch is drained alone too, but only after waits for the others.
bool follows_partial_wait(const Code& code, uint32_t load, uint32_t wait) {
  return std::any_of(code.rows.begin() + load, code.rows.begin() + wait, [](const CodeRow& row) {
    return row.instruction.wait[static_cast<size_t>(isa::Counter::kLoad)].has_value();
  });
}

// A loop counts only if most of its own loads are lone ones.
Rows keep_serial_loops(const Code& code, const CodeBlocks& blocks, const std::set<uint32_t>& lone) {
  if (lone.empty()) return {};
  std::map<int, int64_t> lone_less_others;
  for (const uint32_t row : rows_where(code, is_plain_load))
    lone_less_others[blocks.block_of(row).loop] += lone.contains(row) ? 1 : -1;
  Rows rows(lone.begin(), lone.end());
  std::erase_if(rows,
                [&](uint32_t row) { return lone_less_others[blocks.block_of(row).loop] <= 0; });
  return rows;
}

}  // namespace

void add_instruction_sites(const Code& code, const CodeBlocks& blocks, CodeSummary& summary) {
  const auto find = [&](auto holds) { return occurrences(code, blocks, rows_where(code, holds)); };
  summary.scratch_accesses =
      find([](const Instruction& at) { return at.space == Space::kScratch; });
  summary.barriers = find([](const Instruction& at) { return at.op == Op::kBarrier; });
  summary.exact_divisions =
      find([](const Instruction& at) { return at.text.starts_with("v_div_fixup_f32"); });
}

void add_spill_sites(const Code& code, const CodeBlocks& blocks, const Fact<int64_t>& spills,
                     size_t most_listed, CodeSummary& summary) {
  summary.knows_spills = static_cast<bool>(spills);
  if (spills.value_or(0) == 0) return;
  Rows rows = find_spill_rows(code);
  summary.spill_accesses = occurrences(code, blocks, rows);
  std::ranges::stable_sort(rows, std::greater(),
                           [&](uint32_t row) { return blocks.block_of(row).depth; });
  rows.resize(std::min(rows.size(), most_listed));
  for (const uint32_t row : rows) {
    const Instruction& at = code.rows[row].instruction;
    summary.spill_sites.push_back(
        {.place = site_of(code.rows[row]),
         .is_reload = at.op == Op::kLoad || at.text.starts_with("v_readlane"),
         .to_lane = at.space != Space::kScratch,
         .loop_depth = blocks.block_of(row).depth});
  }
}

void add_wait_sites(const Code& code, const CodeBlocks& blocks,
                    const std::vector<StaticWait>& waits, CodeSummary& summary) {
  // With more than this between a load and its wait, the load was a prefetch.
  constexpr uint32_t kLittleWork = 24;
  std::set<uint32_t> lone;
  Rows copies;
  for (const StaticWait& wait : waits) {
    const WaitReason& reason = wait.reason;
    if (!wait.flight || !wait.flight->is_full_drain || reason.name != kSsaUse) continue;
    if (!reason.producer || !reason.consumer) continue;
    const uint32_t load = *reason.producer;
    const CodeBlocks::Block& block = blocks.block_of(wait.row);
    if (block.loop < 0 || blocks.block_of(load).loop != block.loop) continue;
    if (!is_plain_load(code.rows[load].instruction)) continue;
    if (*reason.consumer < block.end && only_copies_follow(code, *reason.consumer, block.end)) {
      copies.push_back(wait.row);
    } else if (wait.flight->loads_drained == 1 && load < wait.row &&
               wait.row - load <= kLittleWork && !follows_partial_wait(code, load, wait.row)) {
      lone.insert(load);
    }
  }
  summary.lone_loads = occurrences(code, blocks, keep_serial_loops(code, blocks, lone));
  summary.copy_waits = occurrences(code, blocks, copies);
}

}  // namespace kerf::analyze
