#include "kerf/read/lz4_block.h"

#include <algorithm>
#include <cstdint>

namespace kerf::read {
namespace {

size_t take_byte(std::string_view& block) {
  const auto byte = static_cast<uint8_t>(block.front());
  block.remove_prefix(1);
  return byte;
}

/// A length of 15 goes on in the bytes that follow, up to the first below 255.
bool extend(size_t& length, std::string_view& block) {
  for (bool more = length == 15; more;) {
    if (block.empty()) return false;
    const size_t byte = take_byte(block);
    length += byte;
    more = byte == 255;
  }
  return true;
}

}  // namespace

bool unpack_lz4_block(std::string_view block, std::span<char> out) {
  constexpr size_t kShortestMatch = 4;
  size_t done = 0;
  while (!block.empty()) {
    const size_t token = take_byte(block);
    size_t literals = token >> 4;
    if (!extend(literals, block) || literals > std::min(block.size(), out.size() - done))
      return false;
    done += block.copy(out.data() + done, literals);
    block.remove_prefix(literals);
    if (block.size() < 2) break;

    size_t distance = take_byte(block);
    distance |= take_byte(block) << 8;
    size_t match = token & 15;
    if (!extend(match, block)) return false;
    match += kShortestMatch;
    if (distance == 0 || distance > done || match > out.size() - done) return false;
    // Byte by byte, because a match may overlap what it writes.
    for (; match > 0; --match, ++done) out[done] = out[done - distance];
  }
  return block.empty() && done == out.size();
}

}  // namespace kerf::read
