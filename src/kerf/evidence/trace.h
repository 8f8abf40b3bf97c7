#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kerf/base/fact.h"
#include "kerf/evidence/inputs.h"

namespace kerf {

/// One execution of an instruction. Times are shader cycles.
struct WaveEvent {
  static constexpr uint32_t kUnresolved = std::numeric_limits<uint32_t>::max();

  int64_t time;  ///< Of the first attempt to issue.
  uint32_t stall;
  uint32_t duration;  ///< Includes `stall`.
  uint32_t row;       ///< In the kernel's code, or `kUnresolved`.
};

struct Wave {
  int64_t begin = 0;
  int64_t end = 0;
  int64_t cu = 0;
  std::vector<WaveEvent> events;
};

struct SimdId {
  int64_t engine = 0;
  int64_t simd = 0;
  auto operator<=>(const SimdId&) const = default;
};

/// Streams waves one SIMD at a time, because a trace can hold tens of millions of events.
class WaveSource {
 public:
  /// The wave is valid only during the call.
  using Visit = std::function<void(const Wave&, const std::string& file)>;

  WaveSource() = default;
  WaveSource(const WaveSource&) = delete;
  WaveSource& operator=(const WaveSource&) = delete;
  virtual ~WaveSource() = default;

  virtual std::vector<SimdId> simds() const = 0;
  /// Returns the waves that it could not read. Safe to call from several threads.
  virtual std::vector<Skipped> for_each_wave(SimdId simd, const Visit& visit) const = 0;
};

/// A wave starting or ending on any CU of a traced shader engine.
struct ResidencyEvent {
  int64_t time;
  int16_t cu;
  int16_t simd;
  int16_t slot;
  bool starts;
};

struct EngineResidency {
  int64_t engine = 0;
  std::vector<ResidencyEvent> events;  ///< Of the traced kernel alone, in time order.
  Citation cite;
};

/// Each engine counts cycles from its own origin. These tie them to one reference clock.
struct Clocks {
  std::map<int64_t, double> offset_by_engine;  ///< Add to an engine's time to get the common one.
  Fact<double> shader_mhz = Unknown{"the trace has no realtime.json, which needs ROCm 7.1"};
};

struct Trace {
  std::shared_ptr<const WaveSource> waves;  ///< Null if the folder has no wave files.
  Fact<std::vector<EngineResidency>> residency = Unknown{"the trace has no occupancy.json"};
  Clocks clocks;
  std::optional<int64_t> gfx_major;
  /// Copies of source files that the profiler kept, by their original path.
  std::map<std::string, std::string> source_copies;
};

}  // namespace kerf
