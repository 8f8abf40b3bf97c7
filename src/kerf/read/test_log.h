#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

namespace kerf::read {

/// Makes pytest name every test in its summary.
inline constexpr std::string_view kPytestSummaryOption = "-rpfEs";

struct TestLog {
  std::set<std::string> passed;
  std::set<std::string> failed;
  /// Also where a runner says that it found no test.
  bool has_skips = false;
  /// What the summaries count as skipped, deselected, disabled or expected to fail.
  int64_t not_judged = 0;
  /// Also where a summary counts them, but does not name them.
  bool has_passes = false;
  /// A runner's closing line that counts failures, which may be all that a pipe lets through.
  std::string failure_summary;

  bool names_tests() const { return !passed.empty() || !failed.empty(); }
};

/// The tests that pytest, unittest, GoogleTest or CTest named in its output.
TestLog read_test_log(std::string_view output);

}  // namespace kerf::read
