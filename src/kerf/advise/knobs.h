#pragma once

#include <string>
#include <string_view>

#include "kerf/advise/language.h"
#include "kerf/results/advice.h"

namespace kerf::advise {

/// The first entry of `knobs.json` for this rule and language that holds on `arch`. With no `arch`,
/// one that holds on every GPU.
Knob find_knob(std::string_view rule, Language language, std::string_view arch);

/// The release of the language that the knobs' API names were checked against; empty for `kAny`.
std::string checked_version(Language language);

}  // namespace kerf::advise
