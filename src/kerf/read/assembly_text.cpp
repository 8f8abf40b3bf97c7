#include "kerf/read/assembly_text.h"

#include <algorithm>

#include "kerf/base/text.h"

namespace kerf::read {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

size_t closing_quote(std::string_view text, size_t opening) {
  size_t at = opening + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

size_t comment_start(std::string_view text) {
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest[0] == ';' || rest.starts_with("//") || rest.starts_with("/*")) return at;
    if (rest[0] == '"') at = closing_quote(text, at);
  }
  return text.size();
}

}  // namespace

bool AssemblyLines::next(AssemblyLine& line) {
  if (rest_.empty()) return false;
  line = {.number = number_++, .whole = rest_.substr(0, rest_.find('\n'))};
  rest_.remove_prefix(std::min(line.whole.size() + 1, rest_.size()));

  std::string_view text = trim(line.whole);
  while (in_block_comment_ || text.starts_with("/*")) {
    const size_t end = text.find("*/");
    in_block_comment_ = end == kNowhere;
    if (in_block_comment_) return true;
    text = trim(text.substr(end + 2));
  }
  const size_t comment = text.starts_with('#') ? 0 : comment_start(text);
  const std::string_view tail = text.substr(comment);
  in_block_comment_ = tail.starts_with("/*") && !contains(tail, "*/");
  if (tail.starts_with(';')) line.comment = trim(tail.substr(1));
  text = trim(text.substr(0, comment));

  const size_t name_end =
      text.starts_with('"') ? closing_quote(text, 0) + 1 : text.find_first_of(": \t");
  if (name_end < text.size() && text[name_end] == ':') {
    line.label = unquoted(text.substr(0, name_end));
    text = trim(text.substr(name_end + 1));
  }
  line.statement = text;
  line.word = text.substr(0, text.find_first_of(" \t"));
  line.operands = trim(text.substr(line.word.size()));
  return true;
}

bool is_instruction(const AssemblyLine& line) {
  return !line.word.empty() && !line.word.starts_with('.') && !contains(line.word, "=") &&
         !line.operands.starts_with('=');
}

std::vector<std::string> quoted_strings(std::string_view text) {
  std::vector<std::string> strings;
  for (size_t at = text.find('"'); at != kNowhere; at = text.find('"', at + 1)) {
    const size_t end = closing_quote(text, at);
    strings.emplace_back(text.substr(at + 1, end - at - 1));
    at = end;
  }
  return strings;
}

std::string_view unquoted(std::string_view name) {
  const bool is_quoted = name.size() >= 2 && name.starts_with('"') && name.ends_with('"');
  return is_quoted ? name.substr(1, name.size() - 2) : name;
}

}  // namespace kerf::read
