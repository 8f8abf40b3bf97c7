#include "kerf/read/unpack_budget.h"

#include <fmt/format.h>

#include "kerf/base/error.h"

namespace kerf::read {

void UnpackBudget::spend(uint64_t packed_bytes, uint64_t unpacked_bytes, const std::string& place) {
  constexpr uint64_t kLargestPart = uint64_t{1} << 30;
  constexpr uint64_t kLargestRatio = 1000;
  // Small files are mostly padding, and so compress far better than code.
  constexpr uint64_t kAlwaysAllowed = uint64_t{64} << 20;
  packed_ += packed_bytes;
  unpacked_ += unpacked_bytes;
  if (unpacked_bytes <= kLargestPart && unpacked_ <= kAlwaysAllowed + kLargestRatio * packed_)
    return;
  throw Error(ErrorCode::kPastLimit,
              fmt::format("{}: {} compressed bytes claim to hold {}, past the limit of {} MiB for "
                          "one part, and of {} MiB plus {} times their size for all",
                          place, packed_bytes, unpacked_bytes, kLargestPart >> 20,
                          kAlwaysAllowed >> 20, kLargestRatio),
              "The file is corrupt, or a compression bomb. If you trust it, build it without "
              "compression.");
}

}  // namespace kerf::read
