#include "kerf/analyze/code_census.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "kerf/base/text.h"

namespace kerf::analyze {
namespace {

using isa::Op;
using isa::Space;

int64_t InstructionMix::* class_of(const isa::Instruction& instruction) {
  if (instruction.space == Space::kScratch) return &InstructionMix::scratch;
  switch (instruction.op) {
    case Op::kScalarAlu: return &InstructionMix::scalar_alu;
    case Op::kVectorAlu: return &InstructionMix::vector_alu;
    case Op::kMatrix: return &InstructionMix::matrix;
    case Op::kScalarMemory: return &InstructionMix::scalar_memory;
    case Op::kLoad: return &InstructionMix::global_load;
    case Op::kStore: return &InstructionMix::global_store;
    case Op::kLds:
    case Op::kShuffle: return &InstructionMix::lds;
    case Op::kWait: return &InstructionMix::wait;
    case Op::kBarrier: return &InstructionMix::barrier;
    case Op::kBranch: return &InstructionMix::branch;
    default: return &InstructionMix::other;
  }
}

/// Space, operation and bytes a lane.
using Access = std::tuple<std::string_view, std::string_view, int>;

// The type ends the name, as in ds_read_b128 or ds_add_rtn_f32, unless a d16 or the like follows.
int lds_bytes_per_lane(std::string_view mnemonic) {
  for (const std::string_view word : split(mnemonic, "_")) {
    if (word.starts_with("bf16")) return 4;
    if (word.find_first_of("buif") != 0) continue;
    const auto bits =
        static_cast<int>(std::min<int64_t>(parse_integer(word.substr(1)).value_or(0), 128));
    const bool twice = contains_any(mnemonic, {"read2", "write2", "2addr", "xchg2", "_pk_"});
    if (bits >= 8) return bits / 8 * (twice ? 2 : 1);
  }
  return 0;
}

std::optional<Access> access_of(const isa::Instruction& instruction) {
  constexpr std::array<std::string_view, 5> kSpaces = {"", "global", "flat", "scratch", "image"};
  if (instruction.op == Op::kLds) {
    const std::string_view mnemonic = instruction.mnemonic();
    const char* operation = "atomic";
    if (starts_with_any(mnemonic, {"ds_read", "ds_load"})) operation = "load";
    if (starts_with_any(mnemonic, {"ds_write", "ds_store_"})) operation = "store";
    return Access("lds", operation, lds_bytes_per_lane(mnemonic));
  }
  // A cache write-back counts as a store, but moves nothing.
  if (!instruction.is_vector_memory() || contains(instruction.mnemonic(), "_wb"))
    return std::nullopt;
  const char* operation = instruction.op == Op::kLoad ? "load" : "store";
  return Access(kSpaces.at(static_cast<size_t>(instruction.space)),
                instruction.atomic ? "atomic" : operation, instruction.bytes_per_lane);
}

std::vector<CodeLoop> list_loops(const Code& code, const CodeBlocks& blocks,
                                 const std::vector<InstructionMix>& mixes, size_t most_listed) {
  const auto header = [&](size_t loop) { return blocks.blocks[blocks.loops[loop].header]; };
  std::vector<size_t> kept(mixes.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::ranges::stable_sort(kept, std::greater(), [&](size_t loop) { return mixes[loop].total; });
  kept.resize(std::min(kept.size(), most_listed));
  std::ranges::sort(kept, {}, [&](size_t loop) { return header(loop).first; });
  std::vector<CodeLoop> loops;
  loops.reserve(kept.size());
  for (const size_t loop : kept)
    loops.push_back({site_of(code.rows[header(loop).first]), header(loop).depth, mixes[loop]});
  return loops;
}

}  // namespace

CodeSummary take_census(const Code& code, const CodeBlocks& blocks, size_t most_listed) {
  CodeSummary summary{.loop_count = std::ssize(blocks.loops)};
  std::vector<InstructionMix> loop_mixes(blocks.loops.size());
  std::map<Access, std::pair<int64_t, int64_t>> accesses;
  for (const CodeBlocks::Block& block : blocks.blocks) {
    for (uint32_t row = block.first; row < block.end; ++row) {
      const isa::Instruction& instruction = code.rows[row].instruction;
      const auto count = [member = class_of(instruction)](InstructionMix& mix) {
        ++mix.total;
        ++(mix.*member);
      };
      count(summary.mix);
      for (int loop = block.loop; loop >= 0; loop = blocks.loops[loop].parent)
        count(loop_mixes[loop]);
      if (const std::optional<Access> access = access_of(instruction)) {
        auto& [all, in_loops] = accesses[*access];
        ++all;
        in_loops += block.depth > 0 ? 1 : 0;
      }
    }
  }
  summary.loops = list_loops(code, blocks, loop_mixes, most_listed);
  summary.access_widths.reserve(accesses.size());
  for (const auto& [access, counts] : accesses) {
    const auto& [space, operation, bytes] = access;
    summary.access_widths.push_back({space, operation, bytes, counts.first, counts.second});
  }
  return summary;
}

}  // namespace kerf::analyze
