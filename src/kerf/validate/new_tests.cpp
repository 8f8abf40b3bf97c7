#include "kerf/validate/new_tests.h"

#include <algorithm>
#include <set>

#include "kerf/base/text.h"
#include "kerf/review/names.h"
#include "kerf/validate/test_definitions.h"

namespace kerf::validate {
namespace {

using Kind = DiffLine::Kind;
using review::Language;

// From `def test_a(n):` or `TEST_P(Scan, Sizes) {`. Empty for any other line.
std::string_view test_defined_by(std::string_view line) {
  // What is indented further than a method is local to a function.
  if (line.starts_with("     ")) return "";
  line = trim(line);
  if (starts_with_any(line, {"def test", "async def test"}))
    return trim(split(line.substr(0, line.find('(')), "def ").back());
  if (starts_with_any(line, {"TEST(", "TEST_F(", "TEST_P(", "TYPED_TEST("}) && contains(line, ")"))
    return trim(split(line.substr(0, line.find(')')), ",").back());
  return "";
}

// Two classes may each have a test of one name.
std::multiset<std::string_view> tests_on_lines(const FilePatch& file, Kind kind) {
  std::multiset<std::string_view> names;
  for (const Hunk& hunk : file.hunks) {
    bool is_fixture = false;
    for (const DiffLine& line : hunk.lines) {
      const std::string_view name = test_defined_by(line.text);
      if (line.kind == kind && !name.empty() && !is_fixture) names.insert(name);
      is_fixture = trim(line.text).starts_with('@') && contains(line.text, "fixture");
    }
  }
  return names;
}

// As against a helper, such as `test_utils.py`.
bool is_new_test_program(const FilePatch& file) {
  if (!file.old_path.empty() || !review::has_word(review::file_name(file.new_path), {"test"}))
    return false;
  const auto starts_program = [](const DiffLine& line) {
    return contains_any(line.text, {"__main__", "int main("});
  };
  return review::language_of(file.new_path) == Language::kShell ||
         std::ranges::any_of(file.hunks, [&](const Hunk& hunk) {
           return std::ranges::any_of(hunk.lines, starts_program);
         });
}

// With no `name`, any test of the file will do.
bool shows_pass(const PassedCommand& command, const std::string& path, std::string_view name) {
  const bool is_given = contains(command.line, path);
  // Running a file as a script need not call its tests, so a runner must have counted them.
  if (command.log.passed.empty())
    return is_given && !command.log.has_skips && (name.empty() || command.log.has_passes);
  const std::string stem = Path(path).stem().string();
  if (name.empty() && is_given) return true;
  return std::ranges::any_of(command.log.passed, [&](const std::string& test) {
    if (name.empty()) return contains(test, stem);
    if (function_of(test) != name) return false;
    // Only Python's runners say which file a test is in. An old test of that file is a namesake.
    return review::language_of(path) != Language::kPython ||
           (!command.passed_on_base.contains(test) &&
            (contains(test, stem + '.') || (is_given && contains(test, "__main__"))));
  });
}

bool may_hold_tests(const std::string& path) {
  return review::is_test_path(path) && review::language_of(path) != Language::kOther &&
         !review::is_in_folder(path, {"bench", "benchmark", "benchmarks"});
}

}  // namespace

Texts new_tests_not_shown(const Patch& patch, const std::vector<PassedCommand>& commands) {
  Texts tests;
  for (const FilePatch& file : patch.files) {
    const std::string& path = file.new_path;
    if (!may_hold_tests(path)) continue;
    const auto is_shown = [&](std::string_view name) {
      return std::ranges::any_of(
          commands, [&](const PassedCommand& each) { return shows_pass(each, path, name); });
    };
    std::set<std::string_view> names;
    std::ranges::set_difference(tests_on_lines(file, Kind::kAdded),
                                tests_on_lines(file, Kind::kRemoved),
                                std::inserter(names, names.end()));
    for (const std::string_view name : names) {
      if (!is_shown(name)) tests.push_back(path + "::" + std::string(name));
    }
    if (names.empty() && is_new_test_program(file) && !is_shown("")) tests.push_back(path);
  }
  return tests;
}

}  // namespace kerf::validate
