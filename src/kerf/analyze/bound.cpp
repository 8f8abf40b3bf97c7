#include "kerf/analyze/bound.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <utility>

#include "kerf/base/text.h"
#include "kerf/read/ncu_metrics.h"
#include "kerf/target/nvidia_memory.h"

namespace kerf::analyze {
namespace {

// A unit this near to what it can sustain queues its work, and so sets the pace.
constexpr double kBoundLoad = 0.8;
// Under load a GPU runs below its nominal clock, so the matrix unit cannot show 100%.
constexpr double kMatrixRoofLoad = 0.9;

std::string load_text(const Fact<double>& load) { return percent_text(100 * *load); }

void decide(Roofline& roofline, Bound bound, const Fact<double>& load, Confidence confidence,
            std::string basis) {
  roofline.bound = {bound, Kind::kEstimated, load.cites()};
  roofline.confidence = confidence;
  roofline.basis = std::move(basis);
}

void call_memory(const Gpu& gpu, Roofline& roofline) {
  const Fact<double>& load = roofline.loads[Unit::kMemory];
  roofline.at_roof = *load >= 1;
  decide(
      roofline, Bound::kMemory, load, Confidence::kMedium,
      fmt::format("It streams {:.2f} TB/s that no other workgroup asks for, {} of the attainable "
                  "{:.2f} TB/s. That is inferred from addresses; counters would measure it.",
                  *roofline.unshared_tb_per_s, load_text(load), *gpu.attainable_tb_per_s));
}

// A kernel that fetches the same bytes again can saturate memory and still be far from done.
void call_counted_memory(const Gpu& gpu, const Counters& counters, Roofline& roofline) {
  const Fact<double>& load = roofline.loads[Unit::kMemory];
  const bool all_needed =
      roofline.unshared_tb_per_s
          ? *roofline.unshared_tb_per_s >= kBoundLoad * *roofline.counted_tb_per_s
          : counters.matrix_instruction_share.value_or(0) == 0;
  roofline.at_roof = *load >= 1 && all_needed && counters.read_bytes_exact();
  decide(roofline, Bound::kMemory, load,
         counters.read_bytes_exact() ? Confidence::kHigh : Confidence::kLow,
         fmt::format(
             "Counters show {}{:.2f} TB/s past the L2 cache, {} of the attainable {:.2f} TB/s.{}",
             counters.read_bytes_exact() ? "" : "up to ", *roofline.counted_tb_per_s,
             load_text(load), *gpu.attainable_tb_per_s,
             all_needed ? "" : " Some of that may be fetched more than once."));
}

void call_latency(const Gpu& gpu, Roofline& roofline) {
  const UnitLoads& loads = roofline.loads;
  const double requested = roofline.requested_tb_per_s.value_or(0);
  std::string basis = fmt::format("No unit is shown to be near its limit: memory is at {}",
                                  load_text(loads[Unit::kMemory]));
  if (!roofline.counted_tb_per_s && requested > *roofline.unshared_tb_per_s) {
    basis += " to " + percent_text(100 * requested / *gpu.attainable_tb_per_s) +
             " (by how much of it a cache serves)";
  }
  if (loads[Unit::kMatrix].value_or(0) > 0)
    basis += ", the matrix unit at " + load_text(loads[Unit::kMatrix]);
  if (loads[Unit::kVector]) basis += ", vector issue at " + load_text(loads[Unit::kVector]);
  basis += '.';
  const bool could_be_memory =
      !roofline.counted_tb_per_s && requested >= kBoundLoad * *gpu.attainable_tb_per_s;
  if (could_be_memory) {
    basis += fmt::format(
        " It asks for {:.2f} TB/s, but workgroups may share {} of that, and only "
        "counters can tell how much of it the cache serves.",
        requested, percent_text(100 * (1 - *roofline.unshared_tb_per_s / requested)));
  }
  const bool all_known = loads[Unit::kMatrix] && loads[Unit::kVector];
  decide(roofline, Bound::kLatency, loads[Unit::kMemory],
         could_be_memory || !all_known ? Confidence::kLow : Confidence::kHigh, std::move(basis));
}

// Traffic beyond the least that the accesses need is a thing to fix, and not a roof.
bool moves_only_needed_bytes(const Counters& counters) {
  constexpr double kHarmlessExcess = 1.1;
  // Tiles of a matrix product are fetched again and again. Other kernels show up to 1% here.
  constexpr double kMatrixInUse = 0.05;
  if (!counters.ideal_global_sectors || !counters.global_sectors || !counters.memory_bytes)
    return false;
  const double allowed = *counters.ideal_global_sectors * kHarmlessExcess;
  return *counters.global_sectors <= allowed &&
         *counters.memory_bytes <= allowed * target::kSectorBytes &&
         counters.matrix_busy_share.value_or(0) < kMatrixInUse;
}

// No kernel changes its nature at the cut-off, so a load near it supports either call.
Confidence confidence_at(double load) {
  constexpr double kNearCutOff = 0.05;
  return std::abs(load - kBoundLoad) < kNearCutOff ? Confidence::kMedium : Confidence::kHigh;
}

void call_by_unnamed(double load, Unit busiest_named, Roofline& roofline) {
  const std::string basis =
      fmt::format("The SM's busiest part is at {}, and only the raw page says which part that is.",
                  percent_text(100 * load));
  if (load < kBoundLoad) {
    roofline.limit = busiest_named;
    decide(roofline, Bound::kLatency, roofline.loads[busiest_named], confidence_at(load), basis);
  } else {
    roofline.bound = Unknown{"it takes the loads on the pipes, on the raw page"};
    roofline.basis = basis;
  }
}

// Where every unit's load is counted, the busiest decides.
void call_by_busiest(const Kernel& kernel, Unit busiest, Roofline& roofline) {
  const Fact<double>& load = roofline.loads[busiest];
  const std::string name = in_terms_of(kernel.gpu.vendor, unit_meaning(busiest));
  const Confidence confidence =
      load.kind() == Kind::kMeasured ? confidence_at(*load) : Confidence::kLow;
  roofline.limit = busiest;
  if (*load < kBoundLoad) {
    decide(
        roofline, Bound::kLatency, load, confidence,
        fmt::format("No unit is near its limit: the busiest is {}, at {}{}.", name, load_text(load),
                    busiest == Unit::kMemory && kernel.gpu.vendor == Vendor::kNvidia
                        ? " of its attainable rate"
                        : ""));
  } else if (busiest == Unit::kMemory) {
    const Counters& counters = kernel.counters.value();
    roofline.at_roof = *load >= 1 && moves_only_needed_bytes(counters);
    decide(roofline, Bound::kMemory, load, confidence,
           fmt::format("Memory runs at {} of its peak, which is {} of what is attainable.",
                       load_text(counters.busy[busiest]), load_text(load)));
  } else {
    decide(roofline, busiest <= Unit::kLoadStore ? Bound::kMemory : Bound::kCompute, load,
           confidence,
           fmt::format("The limit is {}, busy for {} of the time.", name, load_text(load)));
  }
}

}  // namespace

void call_bound(const Kernel& kernel, Roofline& roofline) {
  const Gpu& gpu = kernel.gpu;
  UnitLoads& loads = roofline.loads;
  const bool counted = static_cast<bool>(roofline.counted_tb_per_s);
  if (roofline.unshared_tb_per_s && loads[Unit::kMemory] && !counted &&
      *roofline.unshared_tb_per_s > *gpu.nominal_tb_per_s) {
    loads[Unit::kMemory] = Unknown{fmt::format(
        "it asks for {:.2f} TB/s, more than memory can give, so a cache serves it or lanes are "
        "masked off; counters would tell",
        *roofline.unshared_tb_per_s)};
  }
  const double memory = loads[Unit::kMemory].value_or(0);
  const double matrix = loads[Unit::kMatrix].value_or(0);
  const double vector = loads[Unit::kVector].value_or(0);
  const Unit busiest =
      std::ranges::max(kAllUnits, {}, [&](Unit unit) { return loads[unit].value_or(0); });
  const bool lds_is_limit =
      busiest == Unit::kL1 && loads[busiest].value_or(0) >= kBoundLoad && memory < 1;
  const std::optional<double> unnamed =
      kernel.counters ? read::unnamed_sm_load(*kernel.counters) : std::nullopt;
  if (unnamed && loads[Unit::kMemory]) {
    call_by_unnamed(*unnamed, busiest, roofline);
  } else if (lds_is_limit || (gpu.is_nvidia() && loads[Unit::kMemory])) {
    call_by_busiest(kernel, busiest, roofline);
  } else if (gpu.is_nvidia()) {
    roofline.bound = Unknown{"it takes the SpeedOfLight section, on the raw or details page"};
    roofline.basis = "The loads on the units are unknown without the raw page.";
  } else if (memory >= 1 || (memory >= kBoundLoad && memory >= matrix && memory >= vector)) {
    counted ? call_counted_memory(gpu, kernel.counters.value(), roofline)
            : call_memory(gpu, roofline);
  } else if (matrix >= kBoundLoad) {
    // A unit kept busy with half-rate instructions is not at the roof.
    roofline.at_roof =
        roofline.peak_matrix_tflops &&
        roofline.matrix_tflops.value_or(0) >= kMatrixRoofLoad * *roofline.peak_matrix_tflops;
    decide(roofline, Bound::kCompute, loads[Unit::kMatrix], Confidence::kHigh,
           fmt::format("The matrix unit is busy for {} of the time.",
                       load_text(loads[Unit::kMatrix])));
  } else if (vector >= kBoundLoad) {
    decide(roofline, Bound::kCompute, loads[Unit::kVector], Confidence::kHigh,
           fmt::format("Vector instructions fill {} of the issue slots, so only running fewer of "
                       "them can gain much.",
                       vector < 1 ? percent_text(100 * vector) : "all"));
  } else if (loads[Unit::kMemory]) {
    call_latency(gpu, roofline);
  } else {
    roofline.bound = Unknown{"the load on memory is unknown: " + loads[Unit::kMemory].why()};
    roofline.basis = "The load on memory is unknown: " + loads[Unit::kMemory].why() + '.';
  }
}

}  // namespace kerf::analyze
