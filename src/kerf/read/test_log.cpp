#include "kerf/read/test_log.h"

#include <algorithm>
#include <utility>

#include "kerf/base/text.h"
#include "kerf/read/colour.h"

namespace kerf::read {
namespace {

std::string before(std::string_view text, std::string_view mark) {
  return std::string(trim(text.substr(0, text.find(mark))));
}

// FAILED tests/test_scan.py::test_sizes[7 - 1] - assert 3 == 4
void read_pytest(std::string_view line, TestLog& log) {
  // 3 passed, 1 skipped in 0.12s
  if (contains(line, " passed") && contains(line, " in ")) log.has_passes = true;
  if (line.starts_with("SKIPPED [")) log.has_skips = true;
  if (!starts_with_any(line, {"PASSED ", "FAILED ", "ERROR "})) return;
  const std::string_view rest = line.substr(line.find(' ') + 1);
  const std::string file = before(before(rest, " - "), "::");
  // A logged error has a colon: `ERROR    root:scan.py:7 cannot open a.py`.
  if (!file.ends_with(".py") || contains(file, ":")) return;
  const bool has_parameters = rest.find('[') < rest.find(" - ");
  const size_t from = has_parameters ? rest.find("] - ") : 0;
  (line[0] == 'P' ? log.passed : log.failed).emplace(rest.substr(0, rest.find(" - ", from)));
}

bool is_unittest_name(std::string_view text) {
  const std::vector<std::string_view> words = split(text, " ");
  return words.size() == 2 && words[1].starts_with('(') && words[1].ends_with(')') &&
         contains(words[1], ".");
}

// test_sizes (test_scan.Scan.test_sizes) ... ok
// FAIL: test_sizes (test_scan.Scan.test_sizes)
// A docstring, or what the test prints, puts the outcome on a later line than the name.
void read_unittest(std::string_view line, std::string& running, TestLog& log) {
  if (std::string start = before(line, " ..."); is_unittest_name(start)) running = std::move(start);
  if (line.starts_with("Ran ")) running.clear();
  if (!running.empty() && (line == "ok" || line.ends_with(" ... ok")))
    log.passed.insert(std::exchange(running, ""));
  if (starts_with_any(line, {"FAIL: test", "ERROR: test"}) && contains(line, " (")) {
    const std::string name(line.substr(line.find(' ') + 1));
    log.passed.erase(name);
    log.failed.insert(name);
  }
}

// [       OK ] Scan.Sizes (3 ms)
void read_google_test(std::string_view line, TestLog& log) {
  if (starts_with_any(line, {"[  SKIPPED ] ", "[  PASSED  ] 0 tests"})) log.has_skips = true;
  if (!starts_with_any(line, {"[       OK ] ", "[  FAILED  ] "})) return;
  const std::string name = before(before(line.substr(line.find(']') + 2), " "), ",");
  if (contains(name, ".")) (line.starts_with("[  F") ? log.failed : log.passed).insert(name);
}

// 2/3 Test #2: scan_sizes .......***Failed    0.01 sec
void read_ctest(std::string_view line, TestLog& log) {
  if (line.starts_with("No tests were found")) log.has_skips = true;
  const size_t colon = line.find(": ");
  if (!line.ends_with(" sec") || colon == std::string_view::npos ||
      !contains(line.substr(0, colon), " Test "))
    return;
  if (contains_any(line, {"***Skipped", "(Disabled)"})) {
    log.has_skips = true;
  } else {
    (contains(line, "***") ? log.failed : log.passed).insert(before(line.substr(colon + 2), " ."));
  }
}

// Ran 3 tests in 0.001s
// OK (skipped=3)
void read_unittest_summary(std::string_view line, int64_t& ran, TestLog& log) {
  if (line.starts_with("Ran ") && contains(line, " test")) {
    ran = parse_integer(before(line.substr(4), " ")).value_or(0);
    if (ran == 0) log.has_skips = true;
  }
  if (ran == 0 || (line != "OK" && !line.starts_with("OK ("))) return;
  const std::string_view count = split(line, "skipped=").back();
  const int64_t skipped = parse_integer(count.substr(0, count.find_first_of(",)"))).value_or(0);
  if (skipped > 0) log.has_skips = true;
  if (skipped < std::exchange(ran, 0)) log.has_passes = true;
}

// From "2 failed", given "failed".
int64_t count_in(std::string_view text, std::initializer_list<std::string_view> nouns) {
  const size_t space = text.find(' ');
  if (space == std::string_view::npos || std::ranges::count(nouns, text.substr(space + 1)) == 0)
    return 0;
  return std::clamp<int64_t>(parse_integer(text.substr(0, space)).value_or(0), 0, INT32_MAX);
}

// ==== 1 failed, 2 passed in 0.12s ====
int64_t count_in_pytest_summary(std::string_view line,
                                std::initializer_list<std::string_view> nouns) {
  line.remove_prefix(std::min(line.find_first_not_of("= "), line.size()));
  const size_t end = line.rfind(" in ");
  if (end == std::string_view::npos) return 0;
  const std::string time = before(line.substr(end + 4), " ");
  if (!time.ends_with('s') || !parse_number(before(time, "s"))) return 0;
  int64_t count = 0;
  for (const std::string_view part : split(line.substr(0, end), ", "))
    count += count_in(part, nouns);
  return count;
}

// [  SKIPPED ] 2 tests, listed below:
void read_not_judged(std::string_view line, TestLog& log) {
  constexpr std::string_view kSkipped = "[  SKIPPED ] ";
  log.not_judged += count_in_pytest_summary(line, {"skipped", "deselected", "xfailed", "xpassed"});
  if (line.starts_with(kSkipped))
    log.not_judged += count_in(before(line.substr(kSkipped.size()), ","), {"test", "tests"});
  if (contains(line, " ... skipped ") || line.ends_with(" ... expected failure") ||
      (line.ends_with(" sec") && contains_any(line, {"***Skipped", "(Disabled)"})))
    ++log.not_judged;
}

// FAILED (failures=1)
// 2 FAILED TESTS
// 50% tests passed, 1 tests failed out of 2
void read_failure_summary(std::string_view line, TestLog& log) {
  const bool is_unittests = line.starts_with("FAILED (") && contains(line, "=");
  const bool is_google_tests = count_in(line, {"FAILED TEST", "FAILED TESTS"}) > 0;
  const bool is_ctests =
      starts_with_any(line, {"The following tests FAILED", "Errors while running CTest"}) ||
      count_in(before(split(line, "% tests passed, ").back(), " out of "), {"tests failed"}) > 0;
  const bool is_pytests = count_in_pytest_summary(line, {"failed", "error", "errors"}) > 0;
  if (is_unittests || is_google_tests || is_ctests || is_pytests) log.failure_summary = line;
}

}  // namespace

TestLog read_test_log(std::string_view output) {
  TestLog log;
  std::string running_unittest;
  int64_t unittests_run = 0;
  for (const std::string_view coloured : split(output, "\n")) {
    const std::string line = without_colour(coloured);
    for (const auto read :
         {read_pytest, read_google_test, read_ctest, read_failure_summary, read_not_judged})
      read(trim(line), log);
    read_unittest(trim(line), running_unittest, log);
    read_unittest_summary(trim(line), unittests_run, log);
  }
  log.has_passes = log.has_passes || !log.passed.empty();
  return log;
}

}  // namespace kerf::read
