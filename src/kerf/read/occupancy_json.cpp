#include "kerf/read/occupancy_json.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "kerf/evidence/launch.h"
#include "kerf/read/json_stream.h"

namespace kerf::read {
namespace {

namespace ondemand = simdjson::ondemand;

struct Engine {
  std::vector<ResidencyEvent> events;
  std::vector<int64_t> kernels;  ///< One for each event.
};

// [time, cu, simd, slot, 1 at the start and 0 at the end, kernel id]
Engine parse_engine(const Path& file, std::string_view key, ondemand::value list) {
  Engine engine;
  if (list.is_null()) return engine;
  const auto is_position = [](int64_t n) { return n >= 0 && n < 256; };
  for (auto item : list.get_array()) {
    std::array<int64_t, 6> cells{};
    const bool complete = read_integers(item, cells);
    const auto [time, cu, simd, slot, starts, kernel] = cells;
    if (!complete || time < 0 || time > limits::kClock || !is_position(cu) || !is_position(simd) ||
        !is_position(slot)) {
      throw JsonStream::malformed(
          file, fmt::format("at /{}/{}: expected [time, cu, simd, slot, start, kernel]", key,
                            engine.events.size()));
    }
    engine.events.push_back({time, static_cast<int16_t>(cu), static_cast<int16_t>(simd),
                             static_cast<int16_t>(slot), starts != 0});
    engine.kernels.push_back(kernel);
  }
  return engine;
}

// Other kernels can overlap the traced one. An end belongs to whatever started in its slot.
std::vector<ResidencyEvent> events_of(const Engine& engine, const std::set<int64_t>& others) {
  std::vector<ResidencyEvent> kept;
  kept.reserve(engine.events.size());
  std::set<std::array<int16_t, 3>> slots_of_others;
  for (size_t i = 0; i < engine.events.size(); ++i) {
    const ResidencyEvent& event = engine.events[i];
    const bool is_other = others.contains(engine.kernels[i]);
    const std::array slot = {event.cu, event.simd, event.slot};
    if (is_other && event.starts) slots_of_others.insert(slot);
    const bool ends_other =
        !event.starts && !slots_of_others.empty() && slots_of_others.erase(slot) > 0;
    if (!is_other && !ends_other) kept.push_back(event);
  }
  const auto order = [](const ResidencyEvent& event) {
    return std::pair(event.time, event.starts);
  };
  if (!std::ranges::is_sorted(kept, {}, order)) std::ranges::stable_sort(kept, {}, order);
  return kept;
}

}  // namespace

std::vector<EngineResidency> read_occupancy_json(const Path& file, const Code& code) {
  std::map<int64_t, Engine> engines;
  std::set<int64_t> others;
  bool names_this_kernel = false;
  JsonStream().read(file, [&](ondemand::object top) {
    for (ondemand::field member : top) {
      const std::string key(std::string_view(member.unescaped_key()));
      if (const std::optional<int64_t> engine = parse_integer(key)) {
        engines[*engine] = parse_engine(file, key, member.value());
      } else if (key == "dispatches" && !member.value().is_null()) {
        for (ondemand::field dispatch : member.value().get_object()) {
          const int64_t id = parse_integer(dispatch.unescaped_key()).value_or(0);
          const std::string name = plain_kernel_name(dispatch.value().get_string());
          const bool is_this = name == code.name || name == code.symbol;
          names_this_kernel |= is_this;
          // Id 0 is a placeholder for a kernel that the decoder could not name.
          if (!is_this && id != 0) others.insert(id);
        }
      }
    }
  });
  if (!names_this_kernel) others.clear();

  std::vector<EngineResidency> result;
  result.reserve(engines.size());
  for (const auto& [id, engine] : engines) {
    result.push_back({id, events_of(engine, others), {file.string(), fmt::format("/{}", id)}});
  }
  if (std::ranges::all_of(result, [](const auto& engine) { return engine.events.empty(); })) {
    throw JsonStream::malformed(file, "it records no wave of the traced kernel");
  }
  return result;
}

}  // namespace kerf::read
