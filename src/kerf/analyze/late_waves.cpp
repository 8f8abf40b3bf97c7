// A trace has no workgroup ids. But a barrier lets the waves of one workgroup go together, so
// visits with the same CU, ordinal and release time are taken to be one workgroup's.

#include "kerf/analyze/late_waves.h"

#include <algorithm>
#include <span>
#include <tuple>

namespace kerf::analyze {
namespace {

// SIMDs take turns to issue, so each sees the release in another of four cycles.
constexpr int64_t kReleaseSkew = 8;
// If the last traced wave waited longer than a barrier takes, the late one was on another SIMD.
constexpr int64_t kBarrierLatency = 128;

void add_workgroup(std::span<const BarrierVisit> visits, std::map<uint32_t, Lateness>& by_row) {
  const BarrierVisit& last = *std::ranges::max_element(visits, {}, &BarrierVisit::arrival);
  if (last.release - last.arrival > kBarrierLatency) return;
  for (const BarrierVisit& early : visits) {
    const auto waited = static_cast<double>(last.arrival - early.arrival);
    if (waited == 0) continue;
    ByCause<double> excess;
    double total = 0;
    for (const Cause cause : kAllCauses) {
      excess[cause] =
          std::max(0.0, static_cast<double>(last.since_last[cause]) - early.since_last[cause]);
      total += excess[cause];
    }
    Lateness& lateness = by_row[early.row];
    const double scale = total > waited ? waited / total : 1;
    for (const Cause cause : kAllCauses) lateness.by_cause[cause] += excess[cause] * scale;
    lateness.late_start += std::max(0.0, waited - total);
  }
}

}  // namespace

void add_lateness(std::vector<BarrierVisit>& visits, std::map<uint32_t, Lateness>& by_row) {
  std::ranges::stable_sort(visits, {}, [](const BarrierVisit& visit) {
    return std::tuple(visit.cu, visit.ordinal, visit.release);
  });
  for (auto first = visits.begin(); first != visits.end();) {
    const auto end = std::find_if(first, visits.end(), [&](const BarrierVisit& visit) {
      return visit.cu != first->cu || visit.ordinal != first->ordinal ||
             visit.release - first->release > kReleaseSkew;
    });
    add_workgroup({first, end}, by_row);
    first = end;
  }
}

}  // namespace kerf::analyze
