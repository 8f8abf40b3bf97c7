#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/base/error.h"
#include "kerf/base/fact.h"
#include "kerf/base/json_input.h"
#include "kerf/evidence/metrics.h"

// A compile report of the Loom compiler. Each row keeps its `source`, to be cited and quoted.
namespace kerf {

using LoomCount = std::optional<uint64_t>;
using LoomText = std::optional<std::string>;

/// A section of the report. A fault in it stops only the commands that use it.
template <class Row>
struct LoomTable {
  bool collected = false;  ///< A table that was collected can still be empty.
  std::vector<Row> unchecked_rows;
  std::optional<Error> fault;

  void check() const {
    if (fault) throw Error(*fault);
  }
  const std::vector<Row>& rows() const {
    check();
    return unchecked_rows;
  }
};

enum class LoomResource { kVectorRegisters, kScalarRegisters, kLds, kOther };

struct LoomEntry {
  JsonInput source;
  LoomText function;
  Metrics metrics;
  Fact<uint64_t> spill_storage_bytes;
  Fact<uint64_t> spill_reload_bytes;
  Fact<uint64_t> workgroup_size;
  Fact<uint64_t> wave_size;
  LoomCount max_waves_per_simd;
  LoomCount barriers;  ///< Instructions.

  // A tier is a number of waves per SIMD.
  JsonInput residency;
  Fact<uint64_t> current_tier;
  LoomCount next_tier;
  LoomCount limiting_count;
  std::optional<LoomResource> limiting_resource;
};

/// One resource that can bound an entry's residency.
struct LoomConstraint {
  JsonInput source;
  LoomText function;
  LoomText name;
  LoomResource resource = LoomResource::kOther;
  bool limiting = false;
  bool never_limits = false;
  bool fixed = false;  ///< No cut moves it.
  LoomText unit;
  LoomText scope;
  bool per_workgroup = false;
  LoomCount units;
  LoomCount reduction;
  LoomCount pool;
  LoomCount granule;
  LoomCount own_tier;  ///< If it were the only limit.
};

struct LoomWait {
  JsonInput source;
  LoomText function;
  LoomText counter;
  LoomText reason;
  WaitMetrics counts;
};

inline constexpr auto kExpansionTexts = std::to_array<std::string_view>(
    {"source_op", "selection", "plan_key", "descriptor_key", "descriptor_semantic_tag"});
inline constexpr auto kExpansionCounts = std::to_array<std::string_view>(
    {"selected_op_count", "emitted_low_op_count", "maximum_emitted_low_op_count",
     "exact_dynamic_op_count", "unknown_dynamic_op_count", "dynamic_selected_op_count",
     "dynamic_emitted_low_op_count"});

/// How many instructions one kind of source operation became.
struct LoomExpansion {
  JsonInput source;
  LoomText function;
  LoomText operation;
  LoomCount instructions;
};

/// The LDS instructions of one kind on one buffer.
struct LoomBankGroup {
  JsonInput source;
  LoomText function;
  LoomText buffer;
  bool trusted_model = false;  ///< Documented by the vendor, or calibrated on silicon.
  LoomCount bytes_per_lane;
  LoomCount modeled;
  LoomCount unmodeled;
  LoomCount exact;
  LoomCount conflicted;
  LoomCount required_rounds;
  LoomCount uncontended_rounds;
  LoomCount extra_rounds;
};

struct LoomReport {
  JsonInput source;
  std::string container;    ///< "bare", "benchmark_sidecar" or "hrx_wrapper".
  std::string target;       ///< The wrapper's, or else the report's `target_key`.
  LoomText processor_mode;  ///< Only the wrapper has it.
  /// `backend`, `target_key` and `mode`, on which two reports must agree to be compared.
  std::vector<std::pair<std::string, JsonInput>> identity;
  bool succeeded = false;
  LoomText status;
  bool amdgpu = false;

  /// `Compiled::kernels` starts as one kernel for each of these, which it cites.
  LoomTable<LoomEntry> entries;
  LoomTable<LoomConstraint> constraints;
  LoomTable<LoomWait> waits;
  LoomTable<LoomExpansion> expansions;
  LoomTable<LoomBankGroup> bank_groups;

  /// The entry behind a kernel's citation.
  const LoomEntry& entry_at(const Citation& cite) const;
  std::vector<const LoomConstraint*> constraints_of(const LoomEntry& entry) const;
  Error entries_missing() const;
  /// For a report that has not `succeeded`.
  std::string failure_text() const;
  /// From the report's own root, whatever its container.
  std::string pointer_of(const Citation& cite) const;
};

/// An error that names the place, and says how to get a good report.
Error loom_fault(const JsonInput& place, std::string_view cause);

}  // namespace kerf
