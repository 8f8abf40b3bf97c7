#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kerf/evidence/patch.h"

namespace kerf::validate {

/// `test_a`, from `t.py::T::test_a[7]`, `test_a (t.T.test_a)` or `All/Scan.test_a/0`.
std::string_view function_of(std::string_view test);

/// A Python `def test` or a GoogleTest macro.
struct TestDefinition {
  /// The file's stem on each side. Empty for GoogleTest, whose names do not have it.
  std::vector<std::string> modules;
  /// Its class or suite, if it has one.
  std::string scope;
  std::string name;
  /// Without layout, comments or docstrings.
  std::string body;

  /// Whether a runner's name for a test may stand for this one.
  bool defines(std::string_view test) const;
};

/// The tests that only one side of their file defines.
struct ChangedDefinitions {
  std::vector<TestDefinition> removed;
  std::vector<TestDefinition> added;
};

/// The patch's files should be whole.
ChangedDefinitions changed_definitions(const Patch& patch);

}  // namespace kerf::validate
