#include "kerf/review/line_pattern.h"

#include <fmt/format.h>

#include "kerf/base/error.h"

namespace kerf::review {
namespace {

UserRegex regex_from(const TomlInput& text) {
  if (text.text().empty()) throw text.malformed("expected a regular expression");
  try {
    return UserRegex(text.text());
  } catch (const BadRegex& error) {
    throw text.malformed(std::string("this is no regular expression: ") + error.what());
  }
}

}  // namespace

LinePattern::LinePattern(const TomlInput& text) : regex_(regex_from(text)), text_(text.text()) {}

std::optional<std::string> LinePattern::find(std::string_view line) const {
  // A repeated group takes stack for each repeat.
  constexpr size_t kLongestLine = 2000;
  try {
    return std::optional<std::string>(regex_.search(line.substr(0, kLongestLine)));
  } catch (const BadRegex& error) {
    throw Error(ErrorCode::kPastLimit, fmt::format("the pattern {}: {}", text_, error.what()),
                "Simplify it in kerf.toml.");
  }
}

}  // namespace kerf::review
