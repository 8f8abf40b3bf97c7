#pragma once

#include <set>
#include <string>
#include <vector>

#include "kerf/evidence/patch.h"
#include "kerf/read/test_log.h"
#include "kerf/validate/settings.h"

namespace kerf::validate {

/// A test command that succeeded on head.
struct PassedCommand {
  std::string line;
  read::TestLog log;
  std::set<std::string> passed_on_base;
};

/// The tests that the change adds and that no command shows to pass, as `file::name`, or as `file`
/// for a script.
Texts new_tests_not_shown(const Patch& patch, const std::vector<PassedCommand>& commands);

}  // namespace kerf::validate
