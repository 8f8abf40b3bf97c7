#pragma once

#include <optional>
#include <string>

#include "kerf/evidence/profile.h"

// Each says how two profiles differ, or nothing if they are not known to.
namespace kerf::analyze {

std::optional<std::string> gpu_difference(const Profile& before, const Profile& after);
std::optional<std::string> kernel_difference(const Profile& before, const Profile& after);
std::optional<std::string> shape_difference(const Profile& before, const Profile& after);

}  // namespace kerf::analyze
