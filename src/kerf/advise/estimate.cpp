#include "kerf/advise/estimate.h"

#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/text.h"

namespace kerf::advise {
namespace {

// Real changes win back part of a stall, and cost something elsewhere. This is a prior, not a fit.
constexpr double kLikelyShare = 0.5;

struct Bottleneck {
  double load = 0;
  std::string_view unit;
};

Bottleneck busiest_unit(const UnitLoads& loads, Relieves relieves) {
  Bottleneck busiest;
  const auto consider = [&](const Fact<double>& load, std::string_view unit) {
    if (load.value_or(0) > busiest.load) busiest = {std::min(1.0, *load), unit};
  };
  if (relieves != Relieves::kMemory) consider(loads.memory, "memory bandwidth");
  if (relieves != Relieves::kMatrix) consider(loads.matrix, "the matrix unit");
  consider(loads.vector, "vector issue");
  return busiest;
}

}  // namespace

Estimate estimate_gain(const Subject& subject, const Finding& finding) {
  const UnitLoads& loads = subject.measures.roofline.loads;
  const Bottleneck next = busiest_unit(loads, finding.relieves);
  const double headroom = 1 - next.load;
  const bool exposure_known = subject.measures.code && subject.traced().timeline.from_waves;
  const char* default_method = exposure_known
                                   ? "the cycles in which it leaves a SIMD with nothing to issue"
                                   : "its share of wave life, though other waves may hide it";

  std::string basis =
      fmt::format("{} of the kernel's time is at stake: {}.", percent_text(100 * finding.at_stake),
                  finding.method.empty() ? default_method : finding.method);
  if (finding.reachable < finding.at_stake) {
    basis += fmt::format(" The remedy can reach {}.", percent_text(100 * finding.reachable));
  }
  if (headroom < finding.at_stake) {
    basis += fmt::format(" After {}, {} is the limit.", percent_text(100 * headroom), next.unit);
  }
  basis += " Half of what can be reached is taken as likely.";
  if (!loads.memory) basis += " The load on memory is unknown, and could cap it lower.";
  return {.low_pct = 0,
          .likely_pct = 100 * kLikelyShare * std::min(finding.reachable, headroom),
          .high_pct = 100 * std::min(finding.at_stake, headroom),
          .basis = std::move(basis)};
}

}  // namespace kerf::advise
