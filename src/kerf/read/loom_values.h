#pragma once

#include <cstdint>
#include <string_view>

#include "kerf/evidence/loom.h"

namespace kerf::read {

/// The value at `path`, as "status/code". It is missing if anything on the way is no object.
JsonInput loom_value(const JsonInput& from, std::string_view path);

// To these, a value of the wrong type is a gap.
LoomText loom_text(const JsonInput& from, std::string_view path);
LoomCount loom_count(const JsonInput& from, std::string_view path);
Fact<uint64_t> loom_fact(const JsonInput& from, std::string_view path);

// To these it is a fault, as it is in waits and expansions.
Fact<uint64_t> strict_loom_fact(const JsonInput& row, std::string_view key);
LoomText strict_loom_text(const JsonInput& row, std::string_view key);

}  // namespace kerf::read
