#pragma once

#include <cstddef>
#include <functional>

namespace kerf {

/// Runs `task(0)` to `task(count - 1)` on the available cores, or on `KERF_THREADS` threads.
/// If tasks throw, the one with the lowest index is rethrown, whatever the thread count.
void parallel_for(size_t count, const std::function<void(size_t)>& task);

}  // namespace kerf
