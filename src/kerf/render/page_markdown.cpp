#include <cctype>

#include "kerf/base/text.h"
#include "kerf/render/page.h"

namespace kerf::render {
namespace {

bool is_alphanumeric(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

std::string escaped(std::string_view text) {
  const std::string clean = printable(trim(text));
  std::string result;
  for (size_t i = 0; i < clean.size(); ++i) {
    const char c = clean[i];
    if (c == '<' || c == '&') {
      result += c == '<' ? "&lt;" : "&amp;";
      continue;
    }
    // An underscore inside a word is no emphasis, and kernel names are full of them.
    const bool inside_word =
        i > 0 && is_alphanumeric(clean[i - 1]) && is_alphanumeric(clean[i + 1]);
    const bool starts_block = i == 0 && contains("#>+-=", {&c, 1});
    if (contains("\\`*[]|~$@", {&c, 1}) || (c == '_' && !inside_word) || starts_block)
      result += '\\';
    result += c;
  }
  return result;
}

std::string table_row(const std::vector<std::string>& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) line += ' ' + escaped(cell) + " |";
  return line + '\n';
}

struct MarkdownWriter {
  std::string operator()(const Page::Heading& heading) const {
    return "## " + escaped(heading.text) + '\n';
  }
  std::string operator()(const Page::Paragraph& paragraph) const {
    return escaped(paragraph.text) + '\n';
  }

  std::string operator()(const Page::Item& item) const {
    std::string text = "**" + escaped(item.title) + "**\n";
    if (!item.lines.empty()) text += '\n';
    for (const std::string& line : item.lines) text += "- " + escaped(line) + '\n';
    return text;
  }

  std::string operator()(const Page::Table& table) const {
    std::vector<std::string> header =
        table.header.empty() ? std::vector<std::string>(2) : table.header;
    std::string rule = "|";
    for (std::string& name : header) {
      rule += name.starts_with('>') ? "--:|" : "---|";
      if (name.starts_with('>')) name.erase(0, 1);
    }
    std::string text = table_row(header) + rule + '\n';
    for (const std::vector<std::string>& row : table.rows) text += table_row(row);
    return text;
  }

  // Indented, because a line could close a fence.
  std::string operator()(const Page::Listing& listing) const {
    std::string text;
    for (const std::string& line : listing.lines) text += "    " + printable(line) + '\n';
    return "<!-- listing -->\n\n" + text;
  }
};

}  // namespace

std::string to_markdown(const Page& page) {
  std::string text = "# " + escaped(page.title) + '\n';
  for (const Page::Block& block : page.blocks) text += '\n' + std::visit(MarkdownWriter(), block);
  return text;
}

}  // namespace kerf::render
