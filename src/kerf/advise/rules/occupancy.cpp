// occupancy_vgpr and occupancy_lds, which differ only in the resource to cut.

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "kerf/advise/rules.h"
#include "kerf/analyze/next_tier.h"
#include "kerf/analyze/nvidia_occupancy.h"
#include "kerf/analyze/occupancy.h"
#include "kerf/base/text.h"

namespace kerf::advise {
namespace {

// Waits that another wave could fill. A stall at a full queue or a busy unit is not one.
bool is_latency(const Cost& cost) {
  constexpr std::array kLatencies = {Cause::kGlobalLoad, Cause::kGlobalStore, Cause::kScalarLoad,
                                     Cause::kLds,        Cause::kShuffle,     Cause::kBarrier,
                                     Cause::kHazardNop,  Cause::kStoreDrain,  Cause::kIdle,
                                     Cause::kAluResult,  Cause::kFetch};
  return std::ranges::find(kLatencies, cost.cause) != kLatencies.end();
}

std::optional<NextTier> next_tier_of(const Subject& subject, const target::Sm* sm) {
  const Kernel& kernel = subject.kernel;
  const auto& resources = subject.measures.occupancy.resources;
  if (sm != nullptr) return analyze::find_next_tier(*sm, analyze::block_of(kernel, resources));
  return analyze::find_next_tier(
      target::placement_of(*kernel.gpu.arch, analyze::footprint_of(kernel, resources)));
}

struct Cuts {
  double deepest = 0;  ///< As a share of the present use.
  std::string text;
};

// Empty if the tier also takes a cut that these rules have no remedy for.
std::optional<Cuts> cuts_for(const NextTier& tier) {
  Cuts cuts;
  std::vector<std::string> changes;
  for (const ResourceCut& cut : tier.cuts) {
    if (cut.name == "amdgpu.sgpr" || cut.unit == "barriers" || cut.ceiling <= 0)
      return std::nullopt;
    changes.push_back(fmt::format("{} from {} to {}", cut.unit == "bytes" ? "LDS bytes" : cut.unit,
                                  with_commas(cut.units), with_commas(cut.ceiling)));
    cuts.deepest = std::max(cuts.deepest, 1 - stats::share(cut.ceiling, cut.units));
  }
  cuts.text = join(changes, " and ");
  return cuts;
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
  const double supply = occupancy.by_grid ? *occupancy.by_grid * working : INFINITY;
  if (supply <= *occupancy.ceiling) return Clear{"the waves that do work all fit at once"};
  if (resource == Limiter::kRegisters && std::holds_alternative<Finding>(spills(subject))) {
    return Clear{"the kernel already spills"};
  }
  const Gpu& gpu = subject.kernel.gpu;
  const target::Sm* sm = target::find_sm(gpu.arch_name.value_or(""));
  if (gpu.is_nvidia() && sm == nullptr) return gpu.why_no_arch();
  const std::optional<NextTier> tier = next_tier_of(subject, sm);
  const std::optional<Cuts> cuts = tier ? cuts_for(*tier) : std::nullopt;
  if (!cuts) return Clear{"no cut makes room for another whole workgroup"};
  const Tally latency = subject.tally(is_latency);
  if (latency.empty()) return Clear{"there is no latency for more waves to hide"};

  Finding finding = subject.finding(
      latency,
      fmt::format("A SIMD holds {:g} of its {:g} waves. Cutting {} would make it {:g}, to "
                  "hide more of the waits.",
                  *occupancy.ceiling, *occupancy.by_wave_slots, cuts->text, tier->waves_per_simd));
  finding.signal = "waves_per_cu";
  finding.value = *occupancy.ceiling * target::kSimdsPerDomain;
  finding.at_stake *= 1 - *occupancy.ceiling / std::min(tier->waves_per_simd, supply);
  finding.reachable = finding.at_stake * std::min(1.0, kEasyCut / cuts->deepest);
  finding.method = "the exposed waits, spread over more waves";
  finding.confidence = cuts->deepest <= kEasyCut ? Confidence::kMedium : Confidence::kLow;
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
