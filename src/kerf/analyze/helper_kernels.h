#pragma once

#include <string_view>

namespace kerf::analyze {

/// Whether a kernel is a framework's own housekeeping, which its user did not write: PyTorch's
/// operators, the runtime's copies and fills, Kokkos's initialisers.
bool is_helper_kernel(std::string_view name);

}  // namespace kerf::analyze
