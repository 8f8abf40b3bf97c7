#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <utility>

#include "kerf/base/text.h"
#include "kerf/evidence/listing_address.h"
#include "kerf/render/inspection.h"
#include "kerf/render/json_parts.h"
#include "kerf/render/page_parts.h"

namespace kerf::render {
namespace {

using Row = std::vector<std::string>;

constexpr auto kClasses = std::to_array<std::pair<const char*, int64_t InstructionMix::*>>({
    {"vector_alu", &InstructionMix::vector_alu},
    {"scalar_alu", &InstructionMix::scalar_alu},
    {"matrix", &InstructionMix::matrix},
    {"global_load", &InstructionMix::global_load},
    {"global_store", &InstructionMix::global_store},
    {"scalar_memory", &InstructionMix::scalar_memory},
    {"scratch", &InstructionMix::scratch},
    {"lds", &InstructionMix::lds},
    {"wait", &InstructionMix::wait},
    {"barrier", &InstructionMix::barrier},
    {"branch", &InstructionMix::branch},
    {"other", &InstructionMix::other},
});

Json mix_json(const InstructionMix& mix) {
  Json result = Json::object();
  for (const auto& [name, count] : kClasses) result.set(name, mix.*count);
  return result;
}

std::string site_text(const Site& place, const Citation& kernel) {
  const std::optional<int64_t> line = listing_line(place.address);
  return line ? short_source(fmt::format("{}:{}", kernel.file, *line))
              : address_text(place.address);
}

Json site_json(const Site& place) {
  const std::optional<int64_t> line = listing_line(place.address);
  return Json::object({{"addr", line ? Json() : Json(address_text(place.address))},
                       {"listing_line", line ? Json(*line) : Json()},
                       {"inst", place.text},
                       {"source", text_or_null(place.source)}});
}

Json loop_json(const CodeLoop& loop) {
  return site_json(loop.header)
      .set("depth", loop.depth)
      .set("instructions", loop.mix.total)
      .set("instruction_mix", mix_json(loop.mix));
}

Json width_json(const AccessWidth& width) {
  return Json::object(
      {{"space", width.space},
       {"operation", width.operation},
       {"bytes_per_lane", width.bytes_per_lane > 0 ? Json(width.bytes_per_lane) : Json()},
       {"count", width.count},
       {"in_loops", width.in_loops}});
}

Json spill_json(const SpillSite& site) {
  return site_json(site.place)
      .set("operation", site.is_reload ? "reload" : "spill")
      .set("storage", site.to_lane ? "lane" : "scratch")
      .set("loop_depth", site.loop_depth);
}

std::string mix_text(const InstructionMix& mix) {
  std::vector<std::string> parts;
  for (const auto& [name, count] : kClasses) {
    if (mix.*count > 0) parts.push_back(with_commas(mix.*count) + ' ' + name);
  }
  return join(parts, ", ");
}

std::string count_text(std::optional<uint64_t> count) {
  return count ? std::to_string(*count) : "-";
}

template <class Item, class ToRow>
void add_table(Page& page, Row header, const std::vector<Item>& items, size_t limit, ToRow to_row) {
  if (items.empty()) return;
  if (items.size() > limit) header.front() += fmt::format(" ({} of {})", limit, items.size());
  Page::Table table{std::move(header)};
  for (size_t i = 0; i < std::min(limit, items.size()); ++i) table.rows.push_back(to_row(items[i]));
  page.add(std::move(table));
}

void add_code_tables(Page& page, const CodeSummary& code, const Citation& kernel, size_t limit) {
  page.paragraph(count_of(code.mix.total, "instruction") + ": " + mix_text(code.mix) + '.');
  add_table(page, {"Loop", ">Depth", ">Instructions", ">Matrix", ">Loads", ">LDS", ">Waits"},
            code.loops, limit, [&](const CodeLoop& loop) -> Row {
              return {site_text(loop.header, kernel) + ' ' + short_source(loop.header.source),
                      with_commas(loop.depth),
                      with_commas(loop.mix.total),
                      with_commas(loop.mix.matrix),
                      with_commas(loop.mix.global_load),
                      with_commas(loop.mix.lds),
                      with_commas(loop.mix.wait)};
            });
  add_table(page, {"Access", ">Bytes a lane", ">Count", ">In loops"}, code.access_widths, limit,
            [](const AccessWidth& width) -> Row {
              return {fmt::format("{} {}", width.space, width.operation),
                      width.bytes_per_lane > 0 ? with_commas(width.bytes_per_lane) : "-",
                      with_commas(width.count), with_commas(width.in_loops)};
            });
  add_table(page, {"Spill site", ">Loop depth"}, code.spill_sites, limit,
            [&](const SpillSite& site) -> Row {
              const std::string source = short_source(site.place.source);
              return {site_text(site.place, kernel) + ' ' + shortened(site.place.text, 60) +
                          (source.empty() ? "" : " (" + source + ')'),
                      with_commas(site.loop_depth)};
            });
}

}  // namespace

Json code_summary_json(const Fact<CodeSummary>& code) {
  Json result = Json::object();
  const auto add = [&](const char* name, auto convert) {
    result.set(name, code ? Json(convert(*code)) : Json());
  };
  using Summary = const CodeSummary&;
  // One entry in `facts` says why all of them are null.
  result.set("instructions", code ? Json(code->mix.total) : Json().from(code.provenance()));
  add("instruction_mix", [](Summary known) { return mix_json(known.mix); });
  add("loop_count", [](Summary known) { return known.loop_count; });
  add("loops", [](Summary known) { return Json::list(known.loops, loop_json); });
  add("access_widths", [](Summary known) { return Json::list(known.access_widths, width_json); });
  const bool knows_spills = code && code->knows_spills;
  result.set("spill_site_count", knows_spills ? Json(code->spill_accesses.count) : Json())
      .set("spill_sites", knows_spills ? Json::list(code->spill_sites, spill_json) : Json());
  add("source_line_count", [](Summary known) { return known.source_lines; });
  add("instructions_without_source",
      [](Summary known) { return known.instructions_without_source; });
  return result;
}

void add_kernel_code(Page& page, const InspectedKernel& kernel, bool full) {
  const size_t limit = full ? SIZE_MAX : 4;
  if (kernel.code) add_code_tables(page, *kernel.code, kernel.compiled.cite, limit);
  if (kernel.waits) {
    std::vector<WaitGroup> waits = *kernel.waits;
    std::ranges::stable_sort(waits, std::greater(),
                             [](const WaitGroup& group) { return group[WaitCount::kActions]; });
    add_table(page, {"Wait for", "Reason", ">Waits", ">Full drains", ">Most in flight"}, waits,
              limit, [](const WaitGroup& group) -> Row {
                return {group.counter.value_or("-"), group.reason.value_or("-"),
                        count_text(group[WaitCount::kActions]),
                        count_text(group[WaitCount::kFullDrains]),
                        count_text(group[WaitCount::kMaxOutstanding])};
              });
  }
  if (kernel.expansions) {
    add_table(page, {"Source", ">Instructions"}, *kernel.expansions, limit,
              [](const Expansion& expansion) -> Row {
                const std::string source = expansion.source.value_or("-");
                const std::string line = short_source(source);
                return {line.empty() ? source : line, count_text(expansion.instructions)};
              });
  }
}

}  // namespace kerf::render
