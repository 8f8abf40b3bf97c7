#include "kerf/analyze/residency.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "kerf/stats/summary.h"

namespace kerf::analyze {
namespace {

struct CuState {
  int64_t waves = 0;
  std::map<int16_t, int64_t> waves_by_simd;
  int64_t last_change = 0;
  bool has_lost_a_wave = false;
};

struct Sums {
  double wave_cycles = 0;
  double busy_cycles = 0;
  std::vector<double> cu_ends;
  std::vector<double> engine_starts;
};

void add_engine(const EngineResidency& engine, double offset, MeasuredResidency& result,
                Sums& sums) {
  std::map<int16_t, CuState> cus;
  for (const ResidencyEvent& event : engine.events) {
    CuState& cu = cus[event.cu];
    const auto elapsed = static_cast<double>(event.time - cu.last_change);
    sums.wave_cycles += elapsed * static_cast<double>(cu.waves);
    if (cu.waves > 0) sums.busy_cycles += elapsed;
    cu.last_change = event.time;

    int64_t& on_simd = cu.waves_by_simd[event.simd];
    if (event.starts) {
      ++result.waves_started;
      result.peak_waves_per_simd = std::max(result.peak_waves_per_simd, ++on_simd);
      result.peak_waves_per_cu = std::max(result.peak_waves_per_cu, ++cu.waves);
      if (cu.has_lost_a_wave) result.single_round = false;
    } else if (on_simd > 0) {
      --on_simd;
      --cu.waves;
      cu.has_lost_a_wave = true;
    }
  }
  for (const auto& [id, cu] : cus) {
    result.waves_unfinished += cu.waves;
    sums.cu_ends.push_back(static_cast<double>(cu.last_change) + offset);
  }
  sums.engine_starts.push_back(static_cast<double>(engine.events.front().time) + offset);
  result.busy_cus += std::ssize(cus);
}

}  // namespace

Fact<MeasuredResidency> measure_residency(const Trace& trace) {
  if (!trace.residency) return Unknown{trace.residency.why()};
  const std::map<int64_t, double>& offsets = trace.clocks.offset_by_engine;
  const bool aligned = std::ranges::all_of(*trace.residency, [&](const EngineResidency& engine) {
    return offsets.contains(engine.engine);
  });

  MeasuredResidency result{.engines = std::ssize(*trace.residency)};
  Sums sums;
  for (const EngineResidency& engine : *trace.residency) {
    if (engine.events.empty()) continue;
    // With no reference clock, the engines are taken to have started together.
    const double offset =
        aligned ? offsets.at(engine.engine) : -static_cast<double>(engine.events.front().time);
    add_engine(engine, offset, result, sums);
  }
  const double start = std::ranges::min(sums.engine_starts);
  const stats::Summary ends = stats::summarize(sums.cu_ends);
  result.mean_waves_per_cu = stats::share(sums.wave_cycles, sums.busy_cycles);
  result.span_cycles = std::llround(ends.max - start);
  result.tail_share = stats::share(ends.max - ends.mean, ends.max - start);
  return measured(result, trace.residency.cites());
}

}  // namespace kerf::analyze
