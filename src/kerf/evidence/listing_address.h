#pragma once

#include <cstdint>
#include <optional>

// Text does not tell the sizes of instructions, so a listing has no addresses. Its rows hold their
// lines instead, below 0 where no address lies, so that order and branch offsets still work.
namespace kerf {

inline constexpr int64_t kListingBase = -(int64_t{1} << 48);

constexpr int64_t listing_address(int64_t line) { return kListingBase + line; }

/// Absent for a real address.
constexpr std::optional<int64_t> listing_line(int64_t address) {
  return address < 0 ? std::optional(address - kListingBase) : std::nullopt;
}

}  // namespace kerf
