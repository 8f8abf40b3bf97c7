// occupancy_vgpr and occupancy_lds, which differ only in the resource to cut.

#include <fmt/format.h>
#include <algorithm>

#include "kerf/advise/rules.h"
#include "kerf/analyze/occupancy.h"
#include "kerf/base/text.h"

namespace kerf::advise {
namespace {

// Waits that another wave could fill. A stall at a full queue or a busy unit is not one.
bool is_latency(const Cost& cost) {
  constexpr std::array kLatencies = {Cause::kGlobalLoad, Cause::kGlobalStore, Cause::kScalarLoad,
                                     Cause::kLds,        Cause::kShuffle,     Cause::kBarrier,
                                     Cause::kHazardNop,  Cause::kStoreDrain,  Cause::kIdle};
  return std::ranges::find(kLatencies, cost.cause) != kLatencies.end();
}

/// The least cut that lets one more workgroup on a CU.
struct Tier {
  double waves_per_simd;
  double cut;  ///< The largest, as a share of the present use.
  std::string change;
};

std::optional<Tier> next_tier(const Subject& subject) {
  const target::Arch& arch = *subject.kernel.gpu.arch;
  const target::Footprint now =
      analyze::footprint_of(subject.kernel, subject.measures.occupancy.resources);
  const target::WorkgroupLimits limits = target::workgroup_limits(arch, now);
  const int64_t workgroups = limits.least() + 1;
  Tier tier{stats::share(workgroups * now.waves_per_workgroup, target::kSimdsPerDomain), 0, ""};
  std::vector<std::string> changes;
  const auto cut = [&](std::string_view what, int64_t from, int64_t to) {
    changes.push_back(fmt::format("{} from {} to {}", what, with_commas(from), with_commas(to)));
    tier.cut = std::max(tier.cut, 1 - stats::share(to, from));
  };
  if (limits.registers < workgroups)
    cut("registers", now.vgprs, target::vgprs_to_fit(arch, now, workgroups));
  if (limits.lds < workgroups)
    cut("LDS bytes", now.lds_bytes, target::lds_to_fit(arch, workgroups));
  if (limits.wave_slots < workgroups || tier.cut >= 1) return std::nullopt;
  tier.change = join(changes, " and ");
  return tier;
}

Outcome raise_occupancy(const Subject& subject, Limiter resource) {
  // A deeper cut than this usually comes back as spills or smaller tiles.
  constexpr double kEasyCut = 0.15;
  const Occupancy& occupancy = subject.measures.occupancy;
  if (!occupancy.limiter) return Unknown{occupancy.limiter.why()};
  if (*occupancy.limiter != resource) {
    return Clear{fmt::format("the limiter is {}", limiter_name(*occupancy.limiter))};
  }
  const analyze::WaveCensus& census = subject.traced().timeline.census;
  const double working = 1 - stats::share(census.early_exit.count, census.all.count);
  if (occupancy.by_grid && *occupancy.by_grid * working <= *occupancy.ceiling) {
    return Clear{"the waves that do work all fit at once"};
  }
  if (resource == Limiter::kRegisters && std::holds_alternative<Finding>(spills(subject))) {
    return Clear{"the kernel already spills"};
  }
  const std::optional<Tier> tier = next_tier(subject);
  if (!tier) return Clear{"no cut makes room for another whole workgroup"};
  const Tally latency = subject.tally(is_latency);
  if (latency.empty()) return Clear{"there is no latency for more waves to hide"};

  Finding finding = subject.finding(
      latency, fmt::format("A SIMD holds {:g} of its {:g} waves. Cutting {} would make it {:g}, to "
                           "hide more of the waits.",
                           *occupancy.ceiling, *occupancy.by_wave_slots, tier->change,
                           tier->waves_per_simd));
  finding.signal = "waves_per_cu";
  finding.value = *occupancy.ceiling * target::kSimdsPerDomain;
  finding.at_stake *= 1 - *occupancy.ceiling / tier->waves_per_simd;
  finding.reachable = finding.at_stake * std::min(1.0, kEasyCut / tier->cut);
  finding.method = "the exposed waits, spread over more waves";
  finding.confidence = tier->cut <= kEasyCut ? Confidence::kMedium : Confidence::kLow;
  finding.bubble_class = "occupancy";
  add_cites(finding.cites, occupancy.limiter.cites());
  return finding;
}

}  // namespace

Outcome occupancy_vgpr(const Subject& subject) {
  return raise_occupancy(subject, Limiter::kRegisters);
}
Outcome occupancy_lds(const Subject& subject) { return raise_occupancy(subject, Limiter::kLds); }

}  // namespace kerf::advise
