#include "kerf/read/bytes.h"

#include <fmt/format.h>
#include <llvm/Support/MemoryBuffer.h>
#include <cstdint>

namespace kerf::read {

Bytes map_bytes(const Path& file) {
  auto buffer = llvm::MemoryBuffer::getFile(file.string(), /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  if (!buffer) {
    throw Error(ErrorCode::kNoArtifact,
                fmt::format("{}: cannot read it: {}", file.string(), buffer.getError().message()),
                "Check the path and its permissions.");
  }
  const std::shared_ptr<const llvm::MemoryBuffer> owner = std::move(*buffer);
  return {owner->getBuffer(), owner};
}

Bytes aligned_for_elf(Bytes bytes) {
  if (reinterpret_cast<uintptr_t>(bytes.view.data()) % alignof(uint64_t) == 0) return bytes;
  const std::shared_ptr<const llvm::MemoryBuffer> copy =
      llvm::MemoryBuffer::getMemBufferCopy(bytes.view);
  return {copy->getBuffer(), copy, bytes.view.size()};
}

Error corrupt_binary(const std::string& place, std::string_view cause) {
  return {ErrorCode::kMalformedInput, fmt::format("{}: truncated or corrupt: {}", place, cause),
          "Copy or build the file again."};
}

}  // namespace kerf::read
