#include "kerf/analyze/build_of.h"

#include <algorithm>
#include <set>

#include "kerf/analyze/loom_occupancy.h"
#include "kerf/evidence/loom.h"

namespace kerf::analyze {
namespace {

BuiltFunction function_of(const CompiledKernel& kernel, const StaticOccupancy& occupancy) {
  return {.name = kernel.name,
          .symbol = kernel.symbol.empty() ? kernel.name : kernel.symbol,
          .target = kernel.target,
          .cite = kernel.cite,
          .waves_per_simd = occupancy.waves_per_simd,
          .cu_mode = kernel.cu_mode};
}

Metrics metrics_of(const CompiledKernel& kernel, const StaticOccupancy& occupancy) {
  const auto count = [](const Fact<int64_t>& fact) {
    return derive([](int64_t value) { return static_cast<uint64_t>(value); }, fact);
  };
  Metrics metrics;
  metrics.all.fill(Unknown{"only a Loom report gives it"});
  metrics[Metric::kCodeBytes] = count(kernel.code_bytes);
  metrics[Metric::kScalarRegisters] = count(kernel.scalar_registers);
  metrics[Metric::kVectorRegisters] = count(kernel.vector_registers);
  metrics[Metric::kLocalBytes] = count(kernel.local_bytes);
  metrics[Metric::kPrivateBytes] = count(kernel.private_bytes);
  metrics[Metric::kSpills] = count(kernel.spills);
  // Truncated, as Loom's is.
  metrics[Metric::kOccupancyPercent] =
      derive([&](double) { return static_cast<uint64_t>(occupancy.percent.value_or(0)); },
             occupancy.waves_per_simd);
  return metrics;
}

BuiltWait wait_of(const BuiltFunction& function, const WaitGroup& group) {
  BuiltWait wait{.name = function.name,
                 .symbol = function.symbol,
                 .target = function.target,
                 .counter = group.counter.value_or(""),
                 .reason = group.reason.value_or(""),
                 .cites = group.cites.empty() ? Citations{function.cite} : group.cites};
  for (size_t i = 0; i < group.counts.size(); ++i) {
    if (const std::optional<uint64_t>& count = group.counts.at(i))
      wait.counts.at(i) = {*count, Kind::kStatic, {}};
  }
  return wait;
}

void add_loom_waits(const LoomReport& report, Build& build) {
  if (!report.waits.collected) build.waits_unknown = "not collected in " + build.file;
  std::set<std::array<std::string, 3>> seen;
  for (const LoomWait& row : report.waits.rows()) {
    const std::array key = {row.function.value_or(""), row.counter.value_or(""),
                            row.reason.value_or("")};
    if (std::ranges::count(key, "") > 0)
      throw loom_fault(row.source, "a wait needs a function, a counter and a reason to be paired");
    if (!seen.insert(key).second)
      throw loom_fault(row.source, "the wait's function, counter and reason are repeated");
    const auto& [function, counter, reason] = key;
    build.waits.push_back(
        {function, function, report.target, counter, reason, row.counts, {row.source.cite()}});
  }
}

}  // namespace

Build build_of(const Inspection& inspection) {
  const InspectedInput& input = inspection.inputs.front();
  Build build{.file = input.file, .format = input.format, .compiler = input.compiler};
  for (const Skipped& part : inspection.skipped) build.doubts.push_back("skipped " + part.reason);
  for (const InspectedKernel& kernel : inspection.kernels) {
    BuiltFunction function = function_of(kernel.compiled, kernel.occupancy);
    function.metrics = metrics_of(kernel.compiled, kernel.occupancy);
    if (kernel.accesses) set_bank_metrics(*kernel.accesses, function.metrics);
    function.calls = kernel.compiled.calls;
    function.waits_known = kernel.waits.has_value();
    if (kernel.waits) {
      for (const WaitGroup& group : *kernel.waits) build.waits.push_back(wait_of(function, group));
    }
    build.functions.push_back(std::move(function));
  }
  if (!build.functions.empty() &&
      std::ranges::none_of(build.functions, &BuiltFunction::waits_known))
    build.waits_unknown = "no AMD instructions were read from " + build.file;
  return build;
}

Build loom_build_of(const Compiled& compiled, const LaunchChoice& launch) {
  const LoomReport& report = *compiled.loom;
  if (!report.entries.collected) throw report.entries_missing();
  Build build{.file = compiled.file,
              .format = compiled.format,
              .is_loom = true,
              .compiler = compiled.compiler,
              .processor_mode = report.processor_mode};
  for (const auto& [name, value] : report.identity) {
    build.settings.emplace_back(
        name, value.is_present() ? std::optional(value.serialized()) : std::nullopt);
  }
  if (!report.succeeded) build.doubts.push_back(build.file + ": " + report.failure_text());
  std::set<std::string> names;
  for (const LoomEntry& entry : report.entries.rows()) {
    const std::string name = entry.function.value_or("");
    if (name.empty() || !names.insert(name).second)
      throw loom_fault(entry.source, "the function's name is missing, empty or repeated");
  }
  for (const CompiledKernel& kernel : compiled.kernels) {
    build.functions.push_back(function_of(kernel, loom_occupancy(report, kernel, launch)));
    build.functions.back().metrics = report.entry_at(kernel.cite).metrics;
  }
  add_loom_waits(report, build);
  return build;
}

}  // namespace kerf::analyze
