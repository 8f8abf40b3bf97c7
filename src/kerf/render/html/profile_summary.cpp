// The top of a profile's page: its main figures and its advice.

#include <fmt/format.h>
#include <ranges>

#include "kerf/base/text.h"
#include "kerf/render/html/profile_data.h"
#include "kerf/render/page_parts.h"

namespace kerf::render::html {
namespace {

Json figure(std::string_view label, std::string value, std::string note) {
  return Json::object({{"label", label}, {"value", std::move(value)}, {"note", std::move(note)}});
}

Json unknown_figure(std::string_view label, const std::string& why) {
  return figure(label, "unknown", shortened(why, 90)).set("tone", "quiet");
}

Json time_figure(const Report& report) {
  if (!report.time_ns) return unknown_figure("Time", report.time_ns.why());
  const int64_t count = report.time_ns->count;
  std::string note =
      count == 1 ? "in its one launch" : fmt::format("median of {} launches", with_commas(count));
  if (report.time_source == TimeSource::kMeanOnly) note = "on average, warm-up included";
  return figure("Time", duration_text(report.time_ns->median), std::move(note));
}

Json bound_figure(const Report& report) {
  const Roofline& roofline = report.roofline;
  if (!roofline.bound) return unknown_figure("Bound", roofline.bound.why());
  const bool is_on_chip = *roofline.bound == Bound::kMemory && roofline.limit != Unit::kMemory;
  return figure("Bound", is_on_chip ? "on-chip memory" : std::string(bound_name(*roofline.bound)),
                fmt::format("{}{} confidence", report.optimal ? "at its roof; " : "",
                            confidence_name(roofline.confidence)));
}

Json launch_figure(const Report& report) {
  if (!report.launch) return unknown_figure("Launch", report.launch.why());
  const DispatchShape& launch = *report.launch;
  return figure("Launch",
                with_commas(launch.workgroups()) + " \u00d7 " + with_commas(launch.block_size()),
                in_terms_of(report.gpu.vendor, "workgroups \u00d7 threads"));
}

Json gpu_figure(const Gpu& gpu) {
  if (!gpu.arch_name) return unknown_figure("GPU", gpu.arch_name.why());
  std::vector<std::string> parts;
  if (gpu.product) parts.push_back(*gpu.product);
  if (gpu.cus) parts.push_back(count_of(*gpu.cus, in_terms_of(gpu.vendor, "CU")));
  return figure("GPU", *gpu.arch_name, join(parts, ", "));
}

Json place_data(const Place& place) {
  return Json::object({{"line", place.code_line},
                       {"address", place.address},
                       {"text", shortened(place.text, 80)},
                       {"source", short_source(place.source)}});
}

}  // namespace

Json summary_data(const Report& report) {
  return Json::List{time_figure(report), bound_figure(report), launch_figure(report),
                    gpu_figure(report.gpu)};
}

Json advice_data(const Recommendation& advice) {
  const Estimate& gain = advice.estimate;
  return Json::object(
      {{"title", advice.knob.knob},
       {"rule", advice.rule},
       {"why", advice.why},
       {"how", advice.knob.code_change},
       {"api", advice.knob.api},
       {"confidence", confidence_name(advice.confidence)},
       {"at", advice.place ? place_data(*advice.place) : Json()},
       {"held_by", advice.waits_on.empty() ? Json() : place_data(advice.waits_on.front().place)},
       {"gain", has_estimate(advice) ? Json::object({{"low", gain.low_pct},
                                                     {"likely", gain.likely_pct},
                                                     {"high", gain.high_pct},
                                                     {"basis", gain.basis}})
                                     : Json()}});
}

Json kernels_data(const Operation& operation) {
  constexpr size_t kShown = 8;
  Json::List shown;
  for (const KernelTime& kernel : operation.kernels) {
    if (shown.size() >= kShown && !kernel.is_reported) continue;
    shown.push_back(Json::object(
        {{"name", (kernel.is_helper ? "(helper) " : "") + brief_name(kernel.name, 160)},
         {"launches", kernel.launches},
         {"median_ns", kernel.time_ns ? Json(kernel.time_ns->median) : Json()},
         {"pct", kernel.pct},
         {"is_reported", kernel.is_reported}}));
  }
  return Json::object({{"shown", std::move(shown)}, {"count", operation.kernels.size()}});
}

}  // namespace kerf::render::html
