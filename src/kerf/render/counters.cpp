#include "kerf/render/counters.h"

#include <fmt/format.h>
#include <array>
#include <cmath>

#include "kerf/base/text.h"

namespace kerf::render {

Json counters_json(const Counters& counters) {
  const auto whole = [](const Fact<double>& count) {
    return Json::of(count, [](double n) { return std::llround(std::min(n, 9e18)); });
  };
  const auto raw = [](const RawCounters& values) {
    Json result = Json::object();
    for (const auto& [name, value] : values) result.set(name, value);
    return result;
  };
  return Json::object({{"launches", counters.launches},
                       {"read_bytes", whole(counters.read_bytes)},
                       {"read_bytes_exact", counters.read_bytes_exact()},
                       {"read_bytes_min", whole(counters.least_read_bytes)},
                       {"write_bytes", whole(counters.write_bytes)},
                       {"l2_hit_rate", percent_json(counters.l2_hit_share)},
                       {"partial_32b_frac", rounded(counters.small_read_share, 4)},
                       {"bank_conflict_pct", percent_json(counters.lds_conflict_share)},
                       {"bank_conflict_time_pct", percent_json(counters.lds_conflict_time)},
                       {"matrix_util_pct", percent_json(counters.matrix_busy_share)},
                       {"vector_util_pct", percent_json(counters.vector_busy_share)},
                       {"mfma_inst_frac", rounded(counters.matrix_instruction_share, 4)},
                       {"matrix_flops", whole(counters.matrix_flops)},
                       {"vector_flops", whole(counters.vector_flops)},
                       {"raw", Json::of(counters.raw, raw)}});
}

std::string bytes_text(double bytes) {
  constexpr std::array kUnits = {"bytes", "KiB", "MiB", "GiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 2, kUnits.at(unit));
}

std::string counters_text(const Counters& counters) {
  std::vector<std::string> parts;
  if (counters.read_bytes_exact()) {
    parts.push_back("reads " + bytes_text(*counters.read_bytes));
  } else if (counters.read_bytes) {
    parts.push_back(fmt::format("reads {} to {} (not exact)",
                                bytes_text(*counters.least_read_bytes),
                                bytes_text(*counters.read_bytes)));
  }
  if (counters.write_bytes) parts.push_back("writes " + bytes_text(*counters.write_bytes));
  const auto add = [&](const char* label, const Fact<double>& share, const char* of = "") {
    if (share) parts.push_back(fmt::format("{} {}{}", label, percent_text(100 * *share), of));
  };
  add("L2 hits", counters.l2_hit_share);
  if (counters.lds_conflict_share) {
    add("bank conflicts", counters.lds_conflict_share, " of LDS cycles");
  } else {
    add("bank conflicts", counters.lds_conflict_time, " of the time");
  }
  add("matrix unit", counters.matrix_busy_share);
  add("vector unit", counters.vector_busy_share);
  if (parts.empty()) return "none that gives bytes, hit rates or unit loads";
  return join(parts, "; ") + (counters.launches == 1
                                  ? " (one launch)"
                                  : fmt::format(" (mean of {} launches)", counters.launches));
}

}  // namespace kerf::render
