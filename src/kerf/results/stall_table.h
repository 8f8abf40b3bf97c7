#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kerf/results/place.h"

// The profiler's Stall column, summed by flyprof's classes and under its definitions.
namespace kerf {

struct StallTotals {
  int64_t instructions = 0;
  int64_t hits = 0;
  int64_t latency = 0;
  int64_t stall = 0;
  int64_t idle = 0;
  double stall_pct = 0;  ///< Of latency.
  Citation cite;
};

struct StallClass {
  std::string name;
  int64_t cycles = 0;
  double pct = 0;  ///< Of all stall.
  bool is_bubble = false;
  double listed_share = 0;
  double executed_share = 0;
};

struct Hotspot {
  Place place;
  std::string stall_class;
  int64_t hits = 0;
  int64_t latency = 0;
  int64_t stall = 0;
  int64_t idle = 0;
  double stall_pct = 0;  ///< Of its own latency.
  std::vector<Producer> producers;
};

struct SourceStall {
  std::string source;
  int64_t stall = 0;
  double pct = 0;
  std::string main_class;
};

/// Each list is in falling order of stall.
struct StallTable {
  static constexpr size_t kListLength = 25;

  StallTotals totals;
  std::vector<StallClass> classes;
  std::vector<Hotspot> hotspots;
  std::vector<SourceStall> by_source;
};

}  // namespace kerf
