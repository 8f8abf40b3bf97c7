#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Places whole workgroups, given only pools and granules. It knows no particular GPU.
namespace kerf::target {

/// A resource that is handed out in granules.
struct Pool {
  enum class Scope {
    kWave,       ///< Each SIMD has `size`, and each wave takes `units`.
    kWorkgroup,  ///< The SIMDs share `size`, and each workgroup takes `units`.
  };
  std::string name;
  Scope scope = Scope::kWave;
  int64_t units = 0;
  int64_t size = 0;
  int64_t granule = 1;
  std::optional<int64_t> most;  ///< The most `units` that one taker may have.
};

/// Counts and granules must be from 1, and all numbers below 2^31.
struct Placement {
  int64_t waves_per_workgroup = 1;
  int64_t simds = 4;
  /// What wave slots and other fixed limits allow.
  int64_t max_workgroups = 0;
  std::vector<Pool> pools;

  /// If `pool` were the only limit.
  int64_t workgroups_by(const Pool& pool) const;
  /// The most units of `pool` with which that many workgroups fit. Not above 0 if none do.
  int64_t units_to_fit(const Pool& pool, int64_t wanted) const;
  int64_t workgroups() const;
  double waves_per_simd(int64_t resident_workgroups) const;
};

struct Tier {
  struct Cut {
    size_t pool = 0;  ///< An index into `Placement::pools`.
    int64_t ceiling = 0;
  };
  int64_t workgroups = 0;
  double waves_per_simd = 0;
  std::vector<Cut> cuts;  ///< None of them is enough without the others.
};

/// The least cuts that make room for another workgroup, and what then fits. Empty if none do.
std::optional<Tier> next_tier(const Placement& placement);

}  // namespace kerf::target
