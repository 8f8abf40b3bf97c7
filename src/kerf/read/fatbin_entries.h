#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kerf::read::nvidia {

inline constexpr std::string_view kFatbinMagic = "\x50\xed\x55\xba";

/// One GPU's code in a fatbin, still packed.
struct FatbinEntry {
  enum class Packing { kPlain, kLz4, kZstd };

  bool is_cubin = false;  ///< If not, it is PTX or IR for link-time optimization.
  uint32_t sm = 0;
  Packing packing = Packing::kPlain;
  std::string_view payload;
  uint64_t unpacked_bytes = 0;
};

/// Takes the next fatbin, and the padding after it, off the front of `bytes`. Throws `Corrupt`.
std::vector<FatbinEntry> take_fatbin(std::string_view& bytes);

}  // namespace kerf::read::nvidia
