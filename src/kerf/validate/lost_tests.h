#pragma once

#include "kerf/evidence/patch.h"
#include "kerf/validate/settings.h"

namespace kerf::validate {

/// Those of `gone` that did not come back as one of `added`: with other parameters, or with the
/// same body under another name, class or file. Each added test stands for only one. Where head
/// `skips_more`, a test that is still defined may be among those, so nothing stands for it.
Texts without_renamed(const Texts& gone, Texts added, const Patch& patch, bool skips_more);

}  // namespace kerf::validate
