#include "kerf/validate/lost_tests.h"

#include <algorithm>
#include <utility>

#include "kerf/base/text.h"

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

}  // namespace

std::string_view function_of(std::string_view test) {
  test = split(test.substr(0, test.find('[')), "::").back();
  test = split(test.substr(0, test.find(" (")), ".").back();
  return test.substr(0, test.find('/'));
}

Texts without_renamed(const Texts& gone, Texts added, const Patch& patch) {
  const auto edits = edited_lines(patch);
  Texts lost;
  for (const std::string& test : gone) {
    const std::string_view old_name = function_of(test);
    std::vector<std::string_view> new_lines;
    for (const auto& [before, after] : edits) {
      if (contains(before, old_name)) new_lines.push_back(after);
    }
    const auto successor = std::ranges::find_if(added, [&](const std::string& other) {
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
