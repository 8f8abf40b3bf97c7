#pragma once

namespace kerf {

/// Where the spills of the functions that a kernel calls would show.
enum class CalledSpills {
  kCounted,  ///< In its own count, or there are none.
  kInPrivateBytes,
  kUnseen,  ///< Perhaps nowhere, as its figures may be from before linking.
};

}  // namespace kerf
