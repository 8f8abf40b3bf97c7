#include "kerf/render/json_parts.h"

#include <fmt/format.h>

#include "kerf/base/version.h"

namespace kerf::render {
namespace {

Json trace_json(const TraceLabel& trace) {
  return Json::object({{"path", trace.path},
                       {"kernel", text_or_null(trace.kernel)},
                       {"tag", text_or_null(trace.tag)},
                       {"dispatch", trace.dispatch},
                       {"wave_files", trace.wave_files}});
}

// A known value takes its provenance from what holds it.
Json share_json(const TimeShare& time) {
  const bool known = static_cast<bool>(time.exposed_cycles);
  return Json::object(
      {{"cycles", time.cycles},
       {"pct", rounded(time.pct, 2)},
       {"exposed_cycles", known ? Json(*time.exposed_cycles) : Json(time.exposed_cycles)},
       {"exposed_pct", known ? Json(rounded(*time.exposed_pct, 2)) : Json(time.exposed_pct)}});
}

Json nonzero_causes(const ByCause<int64_t>& cycles) {
  Json result = Json::object();
  for (const Cause cause : kAllCauses) {
    if (cycles[cause] != 0) result.set(std::string(cause_name(cause)), cycles[cause]);
  }
  return result;
}

Json stretch_json(const Stretch& stretch) {
  return Json::object({{"first_addr", address_text(stretch.first.address)},
                       {"last_addr", address_text(stretch.last.address)}})
      .merge(share_json(stretch.time))
      .set("main_cause", cause_name(stretch.main_cause))
      .set("causes", nonzero_causes(stretch.cycles_by_cause));
}

Json region_json(const Region& region, Kind kind) {
  constexpr auto kKinds = std::to_array({"prologue", "loop", "body", "epilogue"});
  Json result =
      Json::object({{"name", region.name}, {"kind", kKinds.at(static_cast<size_t>(region.kind))}});
  result.merge(stretch_json(region.whole));
  if (region.iterations_per_wave > 0)
    result.set("iterations_per_wave", rounded(region.iterations_per_wave, 2));
  result.set("phases", Json::list(region.phases, stretch_json));
  return std::move(result).from({kind, {region.whole.first.cite, region.whole.last.cite}});
}

Json barrier_json(const BarrierTime& barrier, Kind kind) {
  Json result = place_json(barrier.place);
  result.merge(share_json(barrier.time))
      .set("late_cause", Json::of(barrier.late_cause, cause_name))
      .set("late_cycles", nonzero_causes(barrier.late_cycles))
      .set("late_start_cycles", barrier.late_start_cycles);
  return std::move(result).from({kind, {barrier.place.cite}});
}

Json totals_json(const StallTotals& totals, const TimeSplit& split) {
  return Json::object({{"instructions", totals.instructions},
                       {"total_latency", totals.latency},
                       {"total_stall", totals.stall},
                       {"total_idle", totals.idle},
                       {"unit", split.in_samples ? "samples" : "cycles"},
                       {"hitcount", hits_json(totals.hits, totals.latency)},
                       {"stall_pct", rounded(totals.stall_pct, 1)},
                       {"waves_traced", split.waves},
                       {"lifetime_cycles", split.lifetime_cycles},
                       {"simd_cycles", split.simd_cycles},
                       {"issuing_cycles", split.issuing_cycles}})
      .from({Kind::kMeasured, {totals.cite}});
}

Json taxonomy_json(const StallTable& stalls) {
  Json classes = Json::object();
  int rank = 0;
  for (const StallClass& entry : stalls.classes) {
    classes.set(entry.name, Json::object({{"cycles", entry.cycles},
                                          {"pct", rounded(entry.pct, 2)},
                                          {"rank", ++rank},
                                          {"is_bubble", entry.is_bubble}}));
  }
  return Json::object({{"by_class", classes}}).from({Kind::kMeasured, {stalls.totals.cite}});
}

}  // namespace

Json document(std::string_view schema) {
  return Json::object({{"schema", schema}, {"kerf_version", version()}});
}

Json hits_json(int64_t hits, int64_t latency) {
  return hits == 0 && latency > 0 ? Json(Fact<bool>(Unknown{"PC sampling counts no executions"}))
                                  : Json(hits);
}

std::string address_text(int64_t address) { return fmt::format("{:#x}", address); }

Json place_json(const Place& place) {
  return Json::object({{"code_line", place.code_line},
                       {"addr", address_text(place.address)},
                       {"inst", place.text},
                       {"source", place.source}});
}

Json producers_json(const std::vector<Producer>& producers) {
  return Json::list(producers, [](const Producer& producer) {
    return place_json(producer.place)
        .set("cause", cause_name(producer.cause))
        .set("cycles", producer.cycles);
  });
}

Json hotspot_json(const Hotspot& hotspot) {
  Json result = place_json(hotspot.place);
  result.merge(Json::object({{"class", hotspot.stall_class},
                             {"hit", hits_json(hotspot.hits, hotspot.latency)},
                             {"latency", hotspot.latency},
                             {"stall", hotspot.stall},
                             {"idle", hotspot.idle},
                             {"stall_pct", rounded(hotspot.stall_pct, 1)}}));
  if (!hotspot.producers.empty()) result.set("waitcnt_sources", producers_json(hotspot.producers));
  return std::move(result).from({Kind::kMeasured, {hotspot.place.cite}});
}

Json checks_json(const std::vector<Check>& checks) {
  return Json::list(checks, [](const Check& check) {
    return Json::object({{"id", check.id},
                         {"severity", severity_name(check.severity)},
                         {"message", check.message()},
                         {"cites", cites_json(check.cites)}});
  });
}

Json origin_json(const Origin& origin) {
  const auto used = [](const UsedFile& file) {
    return Json::object({{"file", file.file}, {"role", file.role}});
  };
  const auto skipped = [](const Skipped& file) {
    return Json::object({{"file", file.file}, {"reason", file.reason}});
  };
  return Json::object({{"dispatch_dir", origin.trace ? Json(origin.trace->path) : Json()},
                       {"trace", origin.trace ? trace_json(*origin.trace) : Json()},
                       {"other_traces", Json::list(origin.other_traces, trace_json)},
                       {"inputs", Json::list(origin.files.used, used)},
                       {"skipped", Json::list(origin.files.skipped, skipped)}});
}

Json time_json(const StallTable& stalls, const TimeSplit& split) {
  Json causes = Json::object();
  for (const CauseTime& cause : split.causes) {
    causes.set(std::string(cause_name(cause.cause)),
               share_json(cause.time).from({split.kind, cause.cites}));
  }
  const auto source = [](const SourceTime& line) {
    return Json::object({{"source", line.source}})
        .merge(share_json(line.time))
        .set("main_cause", cause_name(line.main_cause));
  };
  return Json::object(
      {{"totals", totals_json(stalls.totals, split)},
       {"stall_taxonomy", taxonomy_json(stalls)},
       {"causes", causes},
       {"regions",
        Json::list(split.regions, [&](auto& region) { return region_json(region, split.kind); })},
       {"barriers",
        Json::list(split.barriers, [&](auto& at) { return barrier_json(at, split.kind); })},
       {"time_by_source",
        Json::list(split.sources, source).from(split.lifetime_cycles.provenance())}});
}

}  // namespace kerf::render
