#include "kerf/analyze/static_waits.h"

#include <algorithm>
#include <array>

#include "kerf/isa/in_flight.h"

namespace kerf::analyze {
namespace {

using isa::Counter;
using isa::InFlight;
using isa::Op;
using target::Generation;

constexpr std::array<std::string_view, isa::kCounterCount> kCounterNames = {
    "vmem_load", "vmem_store", "lds", "smem", "export", "sample", "bvh", "async", "tensor"};

// Before gfx12 one counter serves two kinds of operation. Loom names the kind.
std::string_view counter_name(Counter counter, const isa::Instruction& awaited) {
  if (counter == Counter::kLoad && awaited.op == Op::kStore) counter = Counter::kStore;
  if (awaited.op == Op::kScalarMemory || awaited.op == Op::kMessage) counter = Counter::kScalar;
  return kCounterNames.at(static_cast<size_t>(counter));
}

StaticWait describe(const Code& code, uint32_t row, Counter counter, uint8_t limit,
                    const InFlight::Retired& retired) {
  StaticWait wait{.row = row,
                  .counter = kCounterNames.at(static_cast<size_t>(counter)),
                  .reason = find_wait_reason(code, row, counter, retired.ids)};
  StaticWait::Flight flight{
      .is_full_drain = limit == 0,
      .outstanding = retired.outstanding,
      .drained = retired.ids.empty() ? 0 : std::max(1, retired.outstanding - limit)};
  bool unordered = false;
  for (const uint32_t id : retired.ids) {
    const isa::Instruction& operation = code.rows[id].instruction;
    flight.loads_drained += operation.op == Op::kLoad ? 1 : 0;
    unordered = unordered || (operation.op != Op::kLds && operation.op != Op::kShuffle);
  }
  wait.flight = flight;
  if (retired.ids.empty()) return wait;
  wait.counter = counter_name(
      counter, code.rows[wait.reason.producer.value_or(retired.ids.back())].instruction);
  // With a scalar or flat access pending, no wait but a full drain proves anything.
  if (wait.counter == "lds" && unordered && wait.reason.name == kSsaUse)
    wait.reason.name = kUnordered;
  return wait;
}

void run_wait(const Code& code, uint32_t row, InFlight& state, std::vector<StaticWait>* found) {
  const isa::WaitLimits& limits = code.rows[row].instruction.wait;
  const bool names_all = std::ranges::all_of(limits, [](auto limit) { return limit.has_value(); });
  for (size_t index = 0; index < isa::kCounterCount; ++index) {
    const std::optional<uint8_t> limit = limits[index];
    if (!limit) continue;
    const auto counter = static_cast<Counter>(index);
    const InFlight::Retired retired = state.wait(counter, *limit);
    if (found != nullptr && !(names_all && retired.ids.empty()))
      found->push_back(describe(code, row, counter, *limit, retired));
  }
}

void run_block(const Code& code, const CodeBlocks::Block& block, InFlight& state,
               std::vector<StaticWait>* found) {
  for (uint32_t row = block.first; row < block.end; ++row) {
    const isa::Instruction& instruction = code.rows[row].instruction;
    if (instruction.op != Op::kWait && instruction.op != Op::kNop) {
      state.issue(instruction, row);
      continue;
    }
    if (instruction.op == Op::kWait) run_wait(code, row, state, found);
    if (found == nullptr) continue;
    const std::string_view text = instruction.text;
    if (text.starts_with("s_wait_xcnt")) found->push_back({row, "xcnt", {kSourceReuse}});
    if (text.starts_with("s_wait_alu") || text.starts_with("s_waitcnt_depctr"))
      found->push_back({row, "alu", {kUnattributed}});
  }
}

}  // namespace

std::vector<StaticWait> find_static_waits(const Code& code, const CodeBlocks& blocks,
                                          Generation generation) {
  // A sweep carries an operation across one backward edge. Real code settles in two or three.
  constexpr int kMaxSweeps = 8;
  const size_t count = blocks.blocks.size();
  std::vector<InFlight> at_entry(count, InFlight(generation));
  std::vector<bool> changed(count, true);
  for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
    for (size_t index = 0; index < count; ++index) {
      if (!changed[index] || blocks.graph[index].empty()) continue;
      changed[index] = false;
      InFlight state = at_entry[index];
      run_block(code, blocks.blocks[index], state, nullptr);
      for (const uint32_t next : blocks.graph[index]) {
        if (at_entry[next].merge(state)) changed[next] = true;
      }
    }
  }
  std::vector<StaticWait> found;
  for (size_t index = 0; index < count; ++index)
    run_block(code, blocks.blocks[index], at_entry[index], &found);
  return found;
}

}  // namespace kerf::analyze
