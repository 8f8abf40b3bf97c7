#include "kerf/read/flyprof_files.h"

#include <cmath>

#include "kerf/base/json_input.h"
#include "kerf/read/counter_formulas.h"

namespace kerf::read {
namespace {

int64_t nanoseconds(const JsonInput& value, double per_unit) {
  const double time = value.optional_number().value_or(0) * per_unit;
  if (time < 0 || time > limits::kCount) throw value.malformed("no kernel takes this long");
  return std::llround(time);
}

}  // namespace

Capture read_capture_json(const Path& file) {
  const JsonInput document = JsonInput::read(file);
  const JsonInput provenance = document["provenance"];
  const auto text = [&](const char* key) {
    return provenance[key].is_text() ? provenance[key].text() : "";
  };
  Capture capture{.conditions = {.profiler_version = text("rocprofv3"), .date = text("date")}};
  if (!text("arch").empty())
    capture.agents = {{.arch = text("arch"), .cite = provenance["arch"].cite()}};
  if (document["avg_ns"].is_null()) return capture;
  capture.totals = {{.name = plain_kernel_name(document["kernel"].text()),
                     .calls = document["calls"].optional_integer().value_or(1),
                     .mean = {.duration_ns = nanoseconds(document["avg_ns"], 1),
                              .cite = document["avg_ns"].cite()}}};
  return capture;
}

Capture read_counters_json(const Path& file) {
  const JsonInput document = JsonInput::read(file);
  const JsonInput raw = document["counters_raw"];
  KernelTotal total{
      .name = plain_kernel_name(document["kernel"].text_or("")),
      .calls = document["dispatches"].integer(1, limits::kCount),
      .mean = {.duration_ns = nanoseconds(document["time_s_per_call"], 1e9), .cite = raw.cite()}};
  for (const auto& [name, sum] : raw.members()) {
    if (used_counter(name) != name || sum.is_null()) continue;
    if (sum.number() < 0) throw sum.malformed("a count is negative");
    total.mean.counters[name] = sum.number() / static_cast<double>(total.calls);
  }
  return {.totals = {std::move(total)}};
}

}  // namespace kerf::read
