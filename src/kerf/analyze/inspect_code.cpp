#include "kerf/analyze/inspect_code.h"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "kerf/analyze/code_census.h"
#include "kerf/analyze/code_sites.h"
#include "kerf/analyze/static_waits.h"
#include "kerf/base/text.h"
#include "kerf/isa/operands.h"

namespace kerf::analyze {
namespace {

using target::Generation;

Generation generation_of(std::string_view arch) {
  if (arch.starts_with("gfx10")) return Generation::kGfx10;
  if (arch.starts_with("gfx11")) return Generation::kGfx11;
  return arch.starts_with("gfx1") ? Generation::kGfx12 : Generation::kGfx9;
}

// Before gfx940 and gfx11, scratch is a buffer. The prologue shows which, by adding the wave's
// offset to its descriptor: s_add_u32 s8, s8, s7.
std::vector<std::string> find_scratch_descriptors(const CompiledKernel& kernel, const Code& code) {
  constexpr size_t kPrologueRows = 24;
  if (*kernel.private_bytes == 0 || !starts_with_any(kernel.arch, {"gfx8", "gfx90", "gfx10"}))
    return {};
  std::vector<std::string> descriptors = {"s[0:3]"};
  for (size_t row = 0; row < std::min(kPrologueRows, code.rows.size()); ++row) {
    const std::string& text = code.rows[row].instruction.text;
    if (!text.starts_with("s_add_u32")) continue;
    const std::vector<std::optional<isa::Registers>> operands = isa::parse_operands(text);
    const std::optional<isa::Registers> sum = operands.size() == 3 ? operands[0] : std::nullopt;
    if (sum && sum == operands[1] && operands[2])
      descriptors.push_back(fmt::format("s[{}:{}]", sum->first, sum->first + 3));
  }
  return descriptors;
}

void settle_buffer_scratch(const CompiledKernel& kernel, Code& code) {
  if (!kernel.private_bytes) return;
  const std::vector<std::string> descriptors = find_scratch_descriptors(kernel, code);
  for (CodeRow& row : code.rows) {
    isa::Instruction& instruction = row.instruction;
    if (!instruction.is_vector_memory() || !instruction.text.starts_with("buffer_")) continue;
    const bool is_scratch = std::ranges::any_of(descriptors, [&](const std::string& descriptor) {
      return contains(instruction.text, descriptor);
    });
    instruction.space = is_scratch ? isa::Space::kScratch : isa::Space::kGlobal;
  }
}

bool is_call(const CodeRow& row) {
  return starts_with_any(row.instruction.text, {"s_swappc", "s_swap_pc", "s_call"});
}

// A binary does not say who wrote a wait, so the explicit and planned counts stay unknown.
void count_wait(const StaticWait& wait, WaitGroup& group) {
  using enum WaitCount;
  const auto add = [&](WaitCount count, uint64_t more) {
    group[count] = group[count].value_or(0) + more;
  };
  const auto raise = [&](WaitCount count, uint64_t to) {
    group[count] = std::max(group[count].value_or(0), to);
  };
  add(kActions, 1);
  if (!wait.flight) return;
  const StaticWait::Flight& flight = *wait.flight;
  add(kFullDrains, flight.is_full_drain ? 1 : 0);
  add(kPartialWaits, flight.is_full_drain ? 0 : 1);
  add(kDrained, flight.drained);
  raise(kMaxDrained, flight.drained);
  raise(kMaxOutstanding, flight.outstanding);
  raise(kMaxFullDrainOutstanding, flight.is_full_drain ? flight.outstanding : 0);
}

std::vector<WaitGroup> group_waits(const Code& code, const std::vector<StaticWait>& waits) {
  std::map<std::pair<std::string_view, std::string_view>, WaitGroup> groups;
  for (const StaticWait& wait : waits) {
    const auto [entry, is_new] = groups.try_emplace({wait.counter, wait.reason.name});
    if (is_new) {
      entry->second = {.counter = std::string(wait.counter),
                       .reason = std::string(wait.reason.name),
                       .cites = {code.cite(wait.row)}};
    }
    count_wait(wait, entry->second);
  }
  std::vector<WaitGroup> result;
  result.reserve(groups.size());
  for (auto& [key, group] : groups) result.push_back(std::move(group));
  return result;
}

std::optional<std::vector<Expansion>> find_expansions(const Code& code, size_t most_listed,
                                                      CodeSummary& summary) {
  std::unordered_map<std::string_view, int64_t> counts;
  for (size_t first = 0, end = 0; first < code.rows.size(); first = end) {
    const std::string_view source = code.rows[first].source;
    while (end < code.rows.size() && code.rows[end].source == source) ++end;
    counts[source.substr(0, source.find(" -> "))] += static_cast<int64_t>(end - first);
  }
  std::vector<std::pair<int64_t, std::string_view>> lines;
  for (const auto& [source, count] : counts) {
    if (source_place(source)) {
      lines.emplace_back(-count, source);
    } else {
      summary.instructions_without_source += count;
    }
  }
  summary.source_lines = std::ssize(lines);
  if (lines.empty()) return std::nullopt;
  std::ranges::sort(lines);
  lines.resize(std::min(lines.size(), most_listed));
  std::vector<Expansion> expansions;
  expansions.reserve(lines.size());
  for (const auto& [negated, source] : lines) expansions.push_back({std::string(source), -negated});
  return expansions;
}

}  // namespace

void inspect_code(Code code, size_t most_listed, InspectedKernel& kernel) {
  if (code.rows.empty()) return;
  settle_buffer_scratch(kernel.compiled, code);
  // With no stack, nothing that it calls can spill.
  kernel.compiled.calls.may_spill =
      kernel.compiled.private_bytes.value_or(1) != 0 && std::ranges::any_of(code.rows, is_call);
  const CodeBlocks blocks = find_blocks(code);
  const std::vector<StaticWait> waits =
      find_static_waits(code, blocks, generation_of(kernel.compiled.arch));
  CodeSummary summary = take_census(code, blocks, most_listed);
  add_instruction_sites(code, blocks, summary);
  add_spill_sites(code, blocks, kernel.compiled.spills, most_listed, summary);
  add_wait_sites(code, blocks, waits, summary);
  kernel.waits = group_waits(code, waits);
  kernel.expansions = find_expansions(code, most_listed, summary);
  // The kernel's own citation covers it.
  kernel.code = {std::move(summary), Kind::kStatic, {}};
}

}  // namespace kerf::analyze
