#include "kerf/validate/lost_tests.h"

#include <algorithm>
#include <map>
#include <utility>

#include "kerf/base/text.h"
#include "kerf/validate/test_definitions.h"

namespace kerf::validate {
namespace {

using Kind = DiffLine::Kind;

// Each line that alone was replaced by one other, so that what follows it is the same.
std::vector<std::pair<std::string_view, std::string_view>> edited_lines(const Patch& patch) {
  std::vector<std::pair<std::string_view, std::string_view>> edits;
  for (const FilePatch& file : patch.files) {
    for (const Hunk& hunk : file.hunks) {
      const std::vector<DiffLine>& lines = hunk.lines;
      for (size_t i = 1; i < lines.size(); ++i) {
        if (lines[i - 1].kind == Kind::kRemoved && lines[i].kind == Kind::kAdded &&
            (i + 1 == lines.size() || lines[i + 1].kind == Kind::kContext))
          edits.emplace_back(lines[i - 1].text, lines[i].text);
      }
    }
  }
  return edits;
}

const TestDefinition* definition_of(std::string_view test, const std::vector<TestDefinition>& all) {
  const auto found =
      std::ranges::find_if(all, [&](const TestDefinition& each) { return each.defines(test); });
  return found == all.end() ? nullptr : &*found;
}

}  // namespace

Texts without_renamed(const Texts& gone, Texts added, const Patch& patch, bool skips_more) {
  const auto edits = edited_lines(patch);
  const ChangedDefinitions definitions = changed_definitions(patch);
  std::map<std::string, const TestDefinition*> new_definitions;
  for (const std::string& test : added)
    new_definitions[test] = definition_of(test, definitions.added);
  Texts lost;
  for (const std::string& test : gone) {
    const TestDefinition* before = definition_of(test, definitions.removed);
    const std::string_view old_name = function_of(test);
    std::vector<std::string_view> new_lines;
    for (const auto& [old_line, new_line] : edits) {
      if (contains(old_line, old_name)) new_lines.push_back(new_line);
    }
    const auto successor = std::ranges::find_if(added, [&](const std::string& other) {
      const TestDefinition* after = new_definitions.at(other);
      if (before != nullptr && after != nullptr) return before->body == after->body;
      if (before != nullptr || after != nullptr || skips_more) return false;
      // With no body to go by, as for a parameter's case or a test that CMake names.
      const std::string_view name = function_of(other);
      const auto has_name = [&](std::string_view line) { return contains(line, name); };
      return name == old_name || std::ranges::any_of(new_lines, has_name);
    });
    if (successor == added.end()) {
      lost.push_back(test);
    } else {
      added.erase(successor);
    }
  }
  return lost;
}

}  // namespace kerf::validate
