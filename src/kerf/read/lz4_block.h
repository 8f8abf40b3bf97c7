#pragma once

#include <span>
#include <string_view>

namespace kerf::read {

/// Decodes one block of LZ4, with no frame. False unless it is valid and fills `out` exactly.
/// LLVM unpacks zstd but not this, which is too small to be worth another dependency.
bool unpack_lz4_block(std::string_view block, std::span<char> out);

}  // namespace kerf::read
