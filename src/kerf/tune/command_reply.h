#pragma once

#include <optional>
#include <string_view>

#include "kerf/base/subprocess.h"
#include "kerf/tune/backend.h"

namespace kerf::tune {

/// Absent for a line that is not a worker's greeting.
std::optional<Device> greeting_in(const std::string& line);
/// A worker's line, without what it printed before a reply about candidate `id`.
std::string reply_part(const std::string& line, const std::string& id);
/// The reply in a plain command's line, without the text around it. It need have no id.
std::string_view plain_reply_part(std::string_view line);
/// Absent for a line that is no reply about candidate `id`: programs print other things too.
std::optional<Measurement> reply_in(std::string_view line, const std::string& id);
/// A timeout or a crash, with the last thing that the program said.
Measurement failure_of(const SubprocessResult& ended);

}  // namespace kerf::tune
