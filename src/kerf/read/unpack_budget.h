#pragma once

#include <cstdint>
#include <string>

namespace kerf::read {

/// Refuses a compression bomb by the sizes that it declares, before anything is allocated.
class UnpackBudget {
 public:
  /// Throws if this part is too large, or if all parts so far expand too much.
  void spend(uint64_t packed_bytes, uint64_t unpacked_bytes, const std::string& place);

 private:
  uint64_t packed_ = 0;
  uint64_t unpacked_ = 0;
};

}  // namespace kerf::read
