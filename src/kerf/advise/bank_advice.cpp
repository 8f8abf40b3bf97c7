#include "kerf/advise/bank_advice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include "kerf/advise/knobs.h"
#include "kerf/base/text.h"

namespace kerf::advise {
namespace {

constexpr const char* kRule = "lds_bank_conflict";

std::string finding_text(const BufferConflict& conflict) {
  const Access& worst = conflict.worst;
  const std::string line = short_source(worst.source);
  const int64_t ways = *worst.conflict_ways;
  const bool starts_with_vowel = ways == 8 || ways == 11 || ways == 18;
  return fmt::format("The {} {}{} has {} {}-way bank conflict.",
                     worst.operation == AccessOperation::kLoad ? "load from" : "store to",
                     conflict.buffer, line.empty() ? "" : " at " + line,
                     starts_with_vowel ? "an" : "a", ways);
}

// The new index of an element, from `row` and `col` in an array with rows, and otherwise from `i`.
std::string index_text(const BufferConflict& conflict, const Layout& layout) {
  const int64_t row_length = layout.row_bytes / conflict.element_bytes;
  if (layout.padding_bytes > 0) {
    const int64_t padding = layout.padding_bytes / conflict.element_bytes;
    return fmt::format("i + i / {}{}", row_length,
                       padding == 1 ? "" : fmt::format(" * {}", padding));
  }
  const bool has_rows = conflict.dimensions.size() > 1;
  std::string key = has_rows ? "row" : fmt::format("(i / {})", row_length);
  if (layout.row_shift > 0) key = fmt::format("({} >> {})", key, layout.row_shift);
  key = fmt::format("({} & {})", key, layout.row_mask);
  if (layout.chunk_bytes > conflict.element_bytes)
    key = fmt::format("({} * {})", key, layout.chunk_bytes / conflict.element_bytes);
  return fmt::format("{} ^ {}", has_rows ? "col" : "i", key);
}

std::string padded_declaration(const BufferConflict& conflict, const LayoutChange& change) {
  std::vector<int64_t> sides = conflict.dimensions;
  sides.back() +=
      (sides.size() > 1 ? change.layout.padding_bytes : change.added_bytes.value_or(0)) /
      conflict.element_bytes;
  return fmt::format("{}[{}]", conflict.buffer, fmt::join(sides, "]["));
}

std::string cost_text(const LayoutChange& change, const StaticOccupancy& occupancy) {
  if (!change.added_bytes) return "--dynamic-lds would give its cost";
  std::string bytes = "it adds " + count_of(*change.added_bytes, "byte") + " of LDS";
  if (!change.waves_per_simd || !occupancy.waves_per_simd) return bytes;
  if (*change.waves_per_simd == *occupancy.waves_per_simd)
    return bytes + " and by itself costs no occupancy";
  return fmt::format("{}, and waves per SIMD fall from {} to {}", bytes, *occupancy.waves_per_simd,
                     *change.waves_per_simd);
}

std::string padding_text(const BufferConflict& conflict, const LayoutChange& change,
                         const StaticOccupancy& occupancy) {
  const Layout& layout = change.layout;
  const int64_t padding = layout.padding_bytes / conflict.element_bytes;
  const int64_t row_length = layout.row_bytes / conflict.element_bytes;
  std::string how = conflict.dimensions.empty() ? "launch with that much more"
                                                : "declare " + padded_declaration(conflict, change);
  if (conflict.dimensions.size() < 2) {
    how += fmt::format(" and index it as {} (row * {} + col becomes row * {} + col)",
                       index_text(conflict, layout), row_length, row_length + padding);
  }
  return fmt::format(
      "Pad each row of {} by {}: {}; {}.{}", row_length, count_of(padding, "element"), how,
      cost_text(change, occupancy),
      conflict.dimensions.size() < 2 ? "" : " A flat view of it must skip the padding.");
}

std::string swizzle_text(const BufferConflict& conflict, const LayoutChange& change) {
  const size_t rank = conflict.dimensions.size();
  return fmt::format("wizzle it, at no cost in LDS: index it everywhere as {}{}[{}]{}.",
                     conflict.buffer, rank > 1 ? "[row]" : "", index_text(conflict, change.layout),
                     rank > 2 ? ", where row counts every row from the start" : "");
}

std::string change_text(const BufferConflict& conflict, const StaticOccupancy& occupancy) {
  const LayoutChange* padding = conflict.proposed(conflict.padding);
  const LayoutChange* swizzle = conflict.proposed(conflict.swizzle);
  if (conflict.is_struct()) {
    return fmt::format(
        "{} is a struct, whose members kerf does not lay out. Declare the member as "
        "an array of its own to get a padding for it.",
        conflict.buffer);
  }
  std::vector<std::string> sentences;
  if (conflict.ways_left() > 1) {
    sentences.push_back(fmt::format(
        "kerf found no padding or swizzle that removes it and keeps {}-byte accesses whole{}.",
        conflict.widest_bytes,
        padding != nullptr || swizzle != nullptr
            ? fmt::format("; the best leaves {} ways", conflict.ways_left())
            : ", so change which lane takes which element"));
  }
  if (padding != nullptr) sentences.push_back(padding_text(conflict, *padding, occupancy));
  if (swizzle != nullptr)
    sentences.push_back((padding != nullptr ? "Or s" : "S") + swizzle_text(conflict, *swizzle));
  for (const auto& [change, name] :
       {std::pair(padding, "padding"), std::pair(swizzle, "swizzle")}) {
    if (change == nullptr || change->estimated_ways == change->conflict_ways) continue;
    sentences.push_back(fmt::format("By a model that is not validated, the {} leaves {} ways.",
                                    name, change->estimated_ways));
  }
  if (conflict.has_unchecked_accesses && (padding != nullptr || swizzle != nullptr))
    sentences.emplace_back("That is not checked against its accesses that have no figure.");
  return join(sentences, " ");
}

NamedValues evidence_of(const BufferConflict& conflict) {
  NamedValues evidence = {{"buffer", conflict.buffer},
                          {"source", conflict.worst.source},
                          {"conflict_ways", *conflict.worst.conflict_ways},
                          {"conflict_ways_after", conflict.ways_left()},
                          {"element_bytes", conflict.element_bytes}};
  if (const LayoutChange* change = conflict.proposed(conflict.padding)) {
    evidence.emplace_back("row_elements", change->layout.row_bytes / conflict.element_bytes);
    evidence.emplace_back("padding_elements",
                          change->layout.padding_bytes / conflict.element_bytes);
    if (change->added_bytes) evidence.emplace_back("added_local_bytes", *change->added_bytes);
    if (change->waves_per_simd)
      evidence.emplace_back("waves_per_simd_after", *change->waves_per_simd);
  }
  if (const LayoutChange* change = conflict.proposed(conflict.swizzle))
    evidence.emplace_back("swizzle", index_text(conflict, change->layout));
  return evidence;
}

Recommendation unestimated(const BufferConflict& conflict, const InspectedKernel& kernel,
                           Language language) {
  return {.rule = kRule,
          .cause = Cause::kLdsIssue,
          .bubble_class = "lds",
          .signal = "conflict_ways",
          .value = static_cast<double>(*conflict.worst.conflict_ways),
          .knob = find_knob(kRule, language, kernel.compiled.arch),
          .estimate = {.basis = "What the conflict costs takes LDS counters or a thread trace."},
          .confidence = Confidence::kMedium};
}

}  // namespace

std::vector<Suggestion> suggest_layouts(const InspectedKernel& kernel) {
  const KernelAccesses* accesses = kernel.known_accesses();
  if (accesses == nullptr) return {};
  std::vector<Suggestion> suggestions;
  suggestions.reserve(accesses->conflicts.size());
  for (const BufferConflict& conflict : accesses->conflicts) {
    suggestions.push_back(
        {.kind = kRule,
         .action = finding_text(conflict) + ' ' + change_text(conflict, kernel.occupancy),
         .evidence = evidence_of(conflict),
         .cites = conflict.worst.conflict_ways.cites()});
  }
  return suggestions;
}

void add_bank_advice(const InspectedKernel& kernel, Language language, Advice& advice) {
  const KernelAccesses* accesses = kernel.known_accesses();
  const auto rule = std::ranges::find(advice.rules, kRule, &RuleResult::rule);
  if (accesses == nullptr || rule == advice.rules.end() || rule->state == RuleState::kClear) return;
  if (accesses->conflicts.empty()) {
    const BankCounts& banks = accesses->banks;
    if (rule->state == RuleState::kUnknown && banks.kind == Kind::kStatic &&
        banks.unmodeled + banks.conflicted == 0)
      *rule = {kRule, RuleState::kClear, "no access in the source has a bank conflict"};
    return;
  }
  if (rule->state == RuleState::kUnknown)
    advice.recommendations.push_back(unestimated(accesses->conflicts.front(), kernel, language));
  Recommendation& found = *std::ranges::find(advice.recommendations, kRule, &Recommendation::rule);
  std::vector<std::string> changes;
  for (const BufferConflict& conflict : accesses->conflicts) {
    found.why += (found.why.empty() ? "" : " ") + finding_text(conflict);
    changes.push_back((accesses->conflicts.size() > 1 ? conflict.buffer + ": " : "") +
                      change_text(conflict, kernel.occupancy));
    add_cites(found.cites, conflict.worst.conflict_ways.cites());
  }
  found.knob.code_change = join(changes, " ");
  *rule = {kRule, RuleState::kFired, found.why};
}

}  // namespace kerf::advise
