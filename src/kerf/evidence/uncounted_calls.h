#pragma once

#include <cstdint>

namespace kerf {

/// What a kernel's own figures may leave out of the functions that it calls.
struct UncountedCalls {
  /// It calls a function whose spills would show only in its private bytes.
  bool may_spill = false;
  /// Totals of every function in its log that is no kernel, as a log does not say who calls them.
  int64_t logged_spills = 0;
  int64_t logged_frame_bytes = 0;
};

}  // namespace kerf
