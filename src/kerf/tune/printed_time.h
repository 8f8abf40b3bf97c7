#pragma once

#include <optional>
#include <string_view>

// A time in a command's free text.
namespace kerf::tune {

/// From the last line such as "1.25", "1250 us", "time: 1.25 ms" or "time_ms=1.25". Throws if
/// another line has a time that may be the one meant.
std::optional<double> printed_time_ms(std::string_view output);

}  // namespace kerf::tune
