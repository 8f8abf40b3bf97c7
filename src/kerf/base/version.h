#pragma once

#include <string_view>

namespace kerf {

std::string_view version();

}  // namespace kerf
