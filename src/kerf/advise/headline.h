#pragma once

#include <string>

#include "kerf/results/report.h"

namespace kerf::advise {

/// The report's conclusion in a sentence or two. Reads every part of it but its headline.
std::string write_headline(const Report& report);

}  // namespace kerf::advise
