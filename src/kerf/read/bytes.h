#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "kerf/base/error.h"
#include "kerf/base/files.h"

namespace kerf::read {

/// Part of a mapped file or of a buffer, which it keeps alive.
struct Bytes {
  std::string_view view;
  std::shared_ptr<const void> owner;
  size_t heap_bytes = 0;  ///< What `owner` holds. A mapped file holds none.

  Bytes part(size_t offset, size_t size) const {
    return {view.substr(offset, size), owner, heap_bytes};
  }
};

Bytes map_bytes(const Path& file);
/// The same bytes, copied if they do not start where ELF's structures may.
Bytes aligned_for_elf(Bytes bytes);

/// The error for a binary that does not hold together.
Error corrupt_binary(const std::string& place, std::string_view cause);

}  // namespace kerf::read
