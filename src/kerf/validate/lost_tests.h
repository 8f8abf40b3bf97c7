#pragma once

#include <string_view>

#include "kerf/evidence/patch.h"
#include "kerf/validate/settings.h"

namespace kerf::validate {

/// `test_a`, from `t.py::T::test_a[7]`, `test_a (t.T.test_a)` or `All/Scan.test_a/0`.
std::string_view function_of(std::string_view test);

/// Those of `gone` that did not come back as one of `added`: in another file, with other
/// parameters, or with a new name over the same body. Each added test stands for only one.
Texts without_renamed(const Texts& gone, Texts added, const Patch& patch);

}  // namespace kerf::validate
