#include "kerf/render/report_page.h"

#include <fmt/format.h>
#include <algorithm>
#include <ranges>

#include "kerf/base/text.h"
#include "kerf/render/counters.h"
#include "kerf/render/inspection.h"
#include "kerf/render/operation.h"
#include "kerf/render/page_parts.h"
#include "kerf/render/tile.h"
#include "kerf/target/nvidia.h"

namespace kerf::render {
namespace {

std::string gpu_text(const Gpu& gpu) {
  if (!gpu.arch_name) return "unknown";
  std::string text = gpu.product ? *gpu.product + ", " + *gpu.arch_name : *gpu.arch_name;
  return gpu.cus ? fmt::format("{}, {} {}", text, *gpu.cus, in_terms_of(gpu.vendor, "CUs")) : text;
}

std::string launch_text(const Report& report) {
  std::string text = report.launch ? report.launch->text() : "shape unknown";
  if (!report.time_ns) return text + "; time unknown";
  const stats::Summary& time = *report.time_ns;
  if (report.time_source == TimeSource::kMeanOnly)
    return fmt::format("{}; {} on average, warm-up included", text, duration_text(time.median));
  if (time.count == 1)
    return fmt::format("{}; {} in its one launch", text, duration_text(time.median));
  return fmt::format("{}; {}, the median of {} launches", text, duration_text(time.median),
                     with_commas(time.count));
}

std::string ceiling_text(double ceiling, const Gpu& gpu) {
  std::string text = fmt::format("resources allow {:g}", ceiling);
  if (gpu.vendor == Vendor::kAmd) return text;
  if (const target::Sm* sm = target::find_sm(gpu.arch_name.value_or("")))
    text += fmt::format(" of {}", sm->max_warps / target::Sm::kPartitions);
  return text + " warps per scheduler";
}

std::string rates_text(const Report& report) {
  const Roofline& roofline = report.roofline;
  std::vector<std::string> parts;
  if (roofline.counted_tb_per_s)
    parts.push_back(fmt::format("moves {:.2f} TB/s past L2", *roofline.counted_tb_per_s));
  if (roofline.requested_tb_per_s) {
    parts.push_back(fmt::format("asks for {:.2f} TB/s ({:.2f} TB/s unshared)",
                                *roofline.requested_tb_per_s, *roofline.unshared_tb_per_s));
  }
  if (!parts.empty() && report.gpu.attainable_tb_per_s)
    parts.back() += fmt::format(", roof {:.2f}", *report.gpu.attainable_tb_per_s);
  if (roofline.flops_per_byte && roofline.ridge_flops_per_byte && report.gpu.attainable_tb_per_s) {
    // The roof is the attainable bandwidth, but flyprof's ridge is at the nominal one.
    const double nominal = *roofline.ridge_flops_per_byte;
    parts.push_back(fmt::format(
        "{:.3g} FLOP/byte, ridge {:.3g} ({:.3g} at nominal bandwidth)", *roofline.flops_per_byte,
        nominal * *report.gpu.nominal_tb_per_s / *report.gpu.attainable_tb_per_s, nominal));
  }
  if (roofline.matrix_tflops && roofline.matrix_type) {
    parts.push_back(fmt::format("{:.0f} {} TFLOP/s", *roofline.matrix_tflops,
                                target::matrix_type_name(*roofline.matrix_type)));
    if (roofline.peak_matrix_tflops)
      parts.back() += fmt::format(" of {:.0f}", *roofline.peak_matrix_tflops);
  }
  return join(parts, "; ");
}

// The four largest, as in "memory 89%, l2 61%".
template <class Key, size_t kCount>
std::string largest_text(std::array<Key, kCount> keys, const auto& share_of, const auto& name_of) {
  constexpr size_t kShown = 4;
  std::ranges::stable_sort(keys, std::greater(), share_of);
  std::vector<std::string> parts;
  for (const Key key : keys | std::views::take(kShown)) {
    if (share_of(key) > 0)
      parts.push_back(fmt::format("{} {}", name_of(key), percent_text(100 * share_of(key))));
  }
  return join(parts, ", ");
}

void add_counted_rows(const Report& report, const Counters& counters, Page::Table& table) {
  if (counters.waves_per_cu) {
    table.rows.back().back() +=
        fmt::format("; achieved {:.1f} per SIMD", *counters.waves_per_cu / target::kSimdsPerDomain);
  }
  Counters shown = counters;
  if (report.gpu.vendor == Vendor::kNvidia &&
      report.occupancy.resources.lds_bytes.value_or(1) == 0 &&
      counters.lds_conflict_share.value_or(0) == 0) {
    shown.lds_conflict_share = shown.lds_conflict_time = Unknown{"it has no shared memory"};
  }
  table.rows.push_back({"counters", counters_text(shown)});
  if (counters.busy[Unit::kMemory]) {
    table.rows.push_back(
        {"busiest",
         largest_text(
             kAllUnits, [&](Unit unit) { return counters.busy[unit].value_or(0); }, unit_name) +
             " of their peaks"});
  }
  if (counters.cause_shares && !report.time_split) {
    table.rows.push_back(
        {"causes",
         largest_text(
             kAllCauses, [&](Cause cause) { return (*counters.cause_shares)[cause]; }, cause_name) +
             " of wave life"});
  }
}

void add_summary(Page& page, const Report& report, bool full) {
  Page::Table table{.rows = {{"GPU", gpu_text(report.gpu)},
                             {"launch", launch_text(report)},
                             {"occupancy", occupancy_text(report.occupancy, report.gpu)}}};
  const Roofline& roofline = report.roofline;
  if (report.counters) add_counted_rows(report, *report.counters, table);
  if (const auto& explained = report.operation.explained; explained && !explained->is_notable) {
    table.rows.push_back({"your timing", explained->summary});
  }
  if (const std::string rates = rates_text(report); !rates.empty() && !report.advice_withheld) {
    table.rows.push_back({roofline.requested_tb_per_s ? "rates (est.)" : "rates", rates});
  }
  if (roofline.bound) {
    table.rows.push_back(
        {"bound",
         fmt::format("{}, with {} confidence. {}", bound_name(*roofline.bound),
                     confidence_name(roofline.confidence),
                     full || roofline.confidence == Confidence::kLow ? roofline.basis : "")});
  } else if (!report.advice_withheld) {
    table.rows.push_back({"bound", "unknown: " + roofline.bound.why()});
  }
  for (auto& row : table.rows | std::views::drop(1))
    row.back() = in_terms_of(report.gpu.vendor, row.back());
  page.add(std::move(table));
}

std::string gain_text(const Recommendation& advice) {
  if (!has_estimate(advice)) return "its gain is unknown";
  return fmt::format("likely {}, at most {}; {} confidence",
                     percent_text(advice.estimate.likely_pct),
                     percent_text(advice.estimate.high_pct), confidence_name(advice.confidence));
}

Page::Item advice_item(const Recommendation& advice, size_t rank, bool show_how, bool full) {
  Page::Item item{fmt::format("{}. {}", rank, advice.knob.knob),
                  {fmt::format("{}: {}.", advice.rule, gain_text(advice))}};
  // The headline has just given the first one's reason.
  if (full || rank > 1) item.lines.back() += ' ' + advice.why;
  if (advice.place) item.lines.push_back("At " + place_text(*advice.place));
  if (!advice.waits_on.empty())
    item.lines.push_back("Held by " + place_text(advice.waits_on.front().place));
  if (show_how) {
    item.lines.push_back("How: " + advice.knob.code_change);
    item.lines.push_back("With: " + advice.knob.api);
  }
  if (!full) return item;
  item.lines.push_back("Estimate: " + advice.estimate.basis);
  for (const Citation& cite : advice.cites) item.lines.push_back("Evidence: " + cite_text(cite));
  return item;
}

void add_advice(Page& page, const Report& report, bool full) {
  constexpr size_t kOnFirstScreen = 3;
  const std::vector<Recommendation>& all = report.advice.recommendations;
  if (all.empty()) return;
  page.heading(fmt::format(
      "What to change (gains are estimated shares of the kernel's time{})",
      report.language_version.empty() ? "; --lang names APIs" : "; worded for " + report.language));
  std::vector<std::string> rest;
  for (size_t i = 0; i < all.size(); ++i) {
    if (full || i < kOnFirstScreen) {
      page.add(advice_item(all[i], i + 1, full || i == 0, full));
    } else {
      rest.push_back(all[i].rule +
                     (has_estimate(all[i]) ? ' ' + percent_text(all[i].estimate.likely_pct) : ""));
    }
  }
  if (!rest.empty()) page.add(Page::Item{"Smaller: " + join(rest, ", ")});
  if (full && !report.language_version.empty()) {
    page.paragraph(
        fmt::format("Gains overlap, so they do not add up. API names were checked against {} {}.",
                    report.language, report.language_version));
  }
}

void add_resources(Page& page, const Occupancy& occupancy, Vendor vendor) {
  const auto cell = [](const auto& fact) {
    return fact ? fmt::format("{}", *fact) : "unknown: " + fact.why();
  };
  const Resources& resources = occupancy.resources;
  page.heading("Occupancy");
  Page::Table table{.rows = {{"vector registers used", cell(resources.arch_vgprs)},
                             {"accumulators used", cell(resources.accum_vgprs)},
                             {"both, as allocated", cell(resources.allocated_vgprs)},
                             {"LDS bytes", cell(resources.lds_bytes)},
                             {"scratch bytes", cell(resources.scratch_bytes)},
                             {"waves per SIMD by registers", cell(occupancy.by_registers)},
                             {"by LDS", cell(occupancy.by_lds)},
                             {"by wave slots", cell(occupancy.by_wave_slots)},
                             {"by the grid", cell(occupancy.by_grid)}}};
  // NVIDIA's GPUs have no accumulators.
  if (vendor == Vendor::kNvidia) {
    table.rows.erase(table.rows.begin() + 1);
    table.rows[0][0] = "registers used";
    table.rows[1][0] = "as allocated";
  }
  for (auto& row : table.rows) row.front() = in_terms_of(vendor, row.front());
  page.add(std::move(table));
}

void add_quiet_rules(Page& page, const Report& report) {
  if (report.optimal || report.advice_withheld) return;
  page.heading("Rules that did not fire");
  Page::Table table;
  for (const RuleResult& rule : report.advice.rules) {
    if (rule.state == RuleState::kFired) continue;
    table.rows.push_back(
        {rule.rule, (rule.state == RuleState::kUnknown ? "unknown: " : "") + rule.reason});
  }
  page.add(std::move(table));
}

}  // namespace

std::string occupancy_text(const Occupancy& occupancy, const Gpu& gpu) {
  const auto name_of = [&](Limiter limiter) {
    return gpu.vendor == Vendor::kNvidia && limiter == Limiter::kLds
               ? "shared memory"
               : std::string(limiter_name(limiter));
  };
  std::vector<std::string> parts;
  if (occupancy.measured) {
    parts.push_back(fmt::format("peak of {} per SIMD",
                                count_of(occupancy.measured->peak_waves_per_simd, "wave")));
  }
  if (occupancy.ceiling) parts.push_back(ceiling_text(*occupancy.ceiling, gpu));
  std::string limiter = occupancy.limiter ? "limited by " + name_of(*occupancy.limiter)
                                          : "limiter unknown: " + occupancy.limiter.why();
  for (const Limiter tied : occupancy.tied_with)
    limiter.append(", tied with ").append(name_of(tied));
  parts.push_back(std::move(limiter));
  if (occupancy.idle_cus) parts.push_back(count_of(*occupancy.idle_cus, "idle CU"));
  if (occupancy.measured)
    parts.push_back("tail " + percent_text(100 * occupancy.measured->tail_share));
  return join(parts, "; ");
}

Page report_page(const Report& report, bool full) {
  constexpr size_t kCausesOnFirstScreen = 4;
  constexpr size_t kListLength = 10;
  Page page{.title = kernel_title(report.kernel)};
  page.paragraph(report.headline);
  if (report.is_static()) {
    add_inspected_kernel(page, report.inspection->kernels.front(), full);
    add_suggestions(page, report.inspection->suggestions);
    add_checks(page, report.checks);
    add_origin(page, report.origin, full);
    return page;
  }
  // With a trace the kernel is already chosen, and its advice needs the room.
  const size_t kernels_on_first_screen = report.stalls ? 2 : 8;
  add_operation(page, report.operation, full ? StallTable::kListLength : kernels_on_first_screen,
                report.gpu.vendor);
  add_summary(page, report, full);
  add_checks(page, report.checks);
  add_advice(page, report, full);
  if (report.inspection && full)
    add_inspected_kernel(page, report.inspection->kernels.front(), false);
  if (report.inspection && full) add_suggestions(page, report.inspection->suggestions);
  if (report.tile) add_tile(page, *report.tile);
  if (report.time_split && (full || !report.advice_withheld)) {
    add_causes(page, *report.time_split, full ? kCauseCount : kCausesOnFirstScreen);
  }
  if (full && report.time_split && report.stalls) {
    add_regions(page, *report.time_split);
    add_barriers(page, *report.time_split);
    add_source_lines(page, *report.time_split, kListLength);
    add_hotspots(page, report.stalls->hotspots, kListLength);
    add_stall_classes(page, *report.stalls, report.gpu.vendor);
  }
  if (full) {
    add_resources(page, report.occupancy, report.gpu.vendor);
    add_quiet_rules(page, report);
  }
  add_origin(page, report.origin, full);
  if (!full) page.paragraph("--full shows all of the report, with its citations.");
  return page;
}

}  // namespace kerf::render
