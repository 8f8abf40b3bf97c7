#pragma once

#include <string>
#include <vector>

#include "kerf/evidence/machine.h"

// What the amdgpu driver says through /sys and /dev, which needs no ROCm tool. KERF_SYSTEM_ROOT
// names a folder that holds both, for where they are mounted elsewhere.
namespace kerf::toolchain {

inline constexpr const char* kHowToGetGpu =
    "Capture on a machine with an AMD GPU and the amdgpu driver. A container needs --device "
    "/dev/kfd --device /dev/dri.";

/// In the driver's order.
std::vector<InstalledGpu> installed_gpus();
/// The clocks at this moment.
GpuClocks read_clocks(const InstalledGpu& gpu);
/// Empty for the driver that is built into Linux, which has no version of its own.
std::string driver_version();
bool can_open_driver();

}  // namespace kerf::toolchain
