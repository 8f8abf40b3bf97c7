#include "kerf/read/loom.h"

#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/text.h"
#include "kerf/read/loom_tables.h"
#include "kerf/read/loom_values.h"

namespace kerf::read {
namespace {

constexpr std::string_view kKind = "loom.compile_report";

bool is_sidecar(const JsonInput& root) { return loom_text(root, "type") == "compile_report"; }

Error unsupported(const JsonInput& value, std::string_view expected) {
  const std::string found = value.is_present() ? ", not " + shortened(value.serialized(), 60) : "";
  return loom_fault(value, fmt::format("unsupported Loom report: expected {}{}", expected, found));
}

/// The "gfx1250" of "gfx1250-a0". Empty for a family, as "gfx11-generic".
std::string leading_chip(std::string_view target) {
  const std::string_view chip = target.substr(0, target.find_first_not_of("0123456789abcdef", 3));
  return std::string(chip.starts_with("gfx") && (chip.size() == 6 || chip.size() == 7) ? chip : "");
}

void read_wrapper(const JsonInput& root, LoomReport& report, Compiled& compiled) {
  const std::string compiler = loom_text(root, "compiler").value_or("");
  if (compiler.empty()) throw unsupported(root["compiler"], "the compiler's digest");
  compiled.compiler = {compiler, Kind::kStatic, {root["compiler"].cite()}};

  const std::string target = loom_text(root, "target").value_or("");
  if (target.empty() || leading_chip(target) != target)
    throw unsupported(root["target"], "gfx and 3 or 4 lower-case hexadecimal digits");
  report.target = target;

  const LoomText mode = loom_text(root, "processor_mode");
  if (mode != "default" && mode != "compute_unit" && mode != "workgroup_processor")
    throw unsupported(root["processor_mode"], "default, compute_unit or workgroup_processor");
  report.processor_mode = mode;
}

LoomReport open_container(const JsonInput& root, Compiled& compiled) {
  if (is_sidecar(root)) return {root["compile_report"], "benchmark_sidecar"};
  if (!root["document"].is_present()) return {root, "bare"};
  LoomReport report{root["document"], "hrx_wrapper"};
  read_wrapper(root, report, compiled);
  return report;
}

void read_header(LoomReport& report) {
  const JsonInput& document = report.source;
  if (!document.is_map()) throw unsupported(document, "an object");
  if (loom_text(document, "kind") != kKind) throw unsupported(document["kind"], kKind);
  if (document["schema_version"].if_unsigned() != 0U)
    throw unsupported(document["schema_version"], "version 0");
  for (const char* key : {"backend", "target_key", "mode"})
    report.identity.emplace_back(key, document[key]);
  if (report.target.empty()) report.target = loom_text(document, "target_key").value_or("unknown");
  report.succeeded = loom_value(document, "status/code").if_unsigned() == 0U;
  report.status = loom_text(document, "status/name");
  report.amdgpu = equal_in_any_case(loom_text(document, "target_family").value_or(""), "amdgpu");
}

// The models multiply these, so they get none that could overflow. The entry keeps them all.
Fact<int64_t> for_models(const Fact<uint64_t>& count, uint64_t least = 0) {
  if (count && (*count < least || *count > uint64_t{INT32_MAX}))
    return Unknown{fmt::format("the report gives {}, which no GPU has", *count)};
  return derive([](uint64_t value) { return static_cast<int64_t>(value); }, count);
}

// Only the wrapper names the mode. Elsewhere it shows in the LDS pool, which on RDNA is one CU's.
bool in_cu_mode(const LoomReport& report, std::string_view arch) {
  static constexpr uint64_t kLdsOfOneCu = 65536;
  if (!starts_with_any(arch, {"gfx10", "gfx11", "gfx12"}) || arch.starts_with("gfx125"))
    return false;
  if (report.processor_mode.value_or("default") != "default")
    return report.processor_mode == "compute_unit";
  return std::ranges::any_of(report.constraints.unchecked_rows, [](const LoomConstraint& row) {
    return row.resource == LoomResource::kLds && row.pool == kLdsOfOneCu;
  });
}

std::vector<CompiledKernel> kernels_of(const LoomReport& report) {
  const std::string& target = report.target;
  const std::string arch = leading_chip(target).empty() ? target : leading_chip(target);
  const bool cu_mode = in_cu_mode(report, arch);
  std::vector<CompiledKernel> kernels;
  for (const LoomEntry& entry : report.entries.rows()) {
    const std::string name = entry.function.value_or("");
    kernels.push_back({.name = name.empty() ? "(unnamed)" : name,
                       .symbol = name,
                       .arch = arch,
                       .target = target,
                       .cite = entry.source.cite(),
                       .code_bytes = for_models(entry.metrics[Metric::kCodeBytes]),
                       .scalar_registers = for_models(entry.metrics[Metric::kScalarRegisters]),
                       .vector_registers = for_models(entry.metrics[Metric::kVectorRegisters]),
                       .local_bytes = for_models(entry.metrics[Metric::kLocalBytes]),
                       .private_bytes = for_models(entry.metrics[Metric::kPrivateBytes]),
                       .spills = for_models(entry.metrics[Metric::kSpills]),
                       .wave_size = for_models(entry.wave_size, 1),
                       .block_size = for_models(entry.workgroup_size, 1),
                       .cu_mode = cu_mode,
                       .compiler_waves_per_simd = for_models(entry.current_tier)});
  }
  return kernels;
}

}  // namespace

bool is_loom_report(const Path& path, std::string_view head) {
  // With sorted keys, the one that marks a container can lie far past the head.
  if (!trim(without_byte_order_mark(head)).starts_with('{') ||
      !contains_any(head, {"compile_report\"", "\"document\"", "\"schema_version\"", "\"entries\"",
                           "\"target_resources\""}))
    return false;
  try {
    const JsonInput root = JsonInput::read(path);
    return is_sidecar(root) || root["document"].is_present() || loom_text(root, "kind") == kKind ||
           (root["kind"].is_present() && root["schema_version"].is_present());
  } catch (const Error&) {
    // The reader says what is wrong with it.
    return contains_any(head, {"compile_report\"", "\"document\"", "\"target_resources\""});
  }
}

Compiled read_loom_report(const Path& path, const std::optional<std::string>& /*arch*/) {
  Compiled compiled{.file = path.string(),
                    .format = "loom report",
                    .compiler = Unknown{"only hrx's wrapper of a Loom report names the compiler"}};
  LoomReport report = open_container(JsonInput::read(path), compiled);
  read_header(report);
  read_loom_tables(report);
  // A compile can fail before it has entries, and its report still says that much.
  if (report.succeeded && !report.entries.collected) throw report.entries_missing();
  compiled.kernels = kernels_of(report);
  compiled.loom = std::make_shared<LoomReport>(std::move(report));
  return compiled;
}

}  // namespace kerf::read
