#include <algorithm>

#include "kerf/base/text.h"
#include "kerf/render/page.h"

namespace kerf::render {
namespace {

constexpr size_t kColumns = 100;

// A word longer than the line, such as a path, stays whole so that it can be copied.
std::string wrapped(std::string_view text, size_t first_column, size_t indent) {
  const std::string clean = printable(text);
  std::string result;
  size_t column = first_column;
  bool line_is_empty = true;
  for (const std::string_view word : split(clean, " ")) {
    if (!line_is_empty && column + 1 + width_of(word) > kColumns) {
      result += '\n' + std::string(indent, ' ');
      column = indent;
    } else if (!line_is_empty) {
      result += ' ';
      ++column;
    }
    result += word;
    column += width_of(word);
    line_is_empty = false;
  }
  return result;
}

class TextWriter {
 public:
  explicit TextWriter(bool colour) : colour_(colour) {}

  void operator()(const Page::Heading& heading) {
    text_ += (text_.empty() ? "" : "\n") + bold(wrapped(heading.text, 0, 0)) + '\n';
    after_heading_ = true;
  }

  void operator()(const Page::Paragraph& paragraph) {
    separate();
    text_ += wrapped(paragraph.text, 0, 0) + '\n';
  }

  void operator()(const Page::Item& item) {
    after_heading_ = false;
    text_ += "  " + bold(wrapped(item.title, 2, 5)) + '\n';
    for (const std::string& line : item.lines) text_ += "     " + wrapped(line, 5, 5) + '\n';
  }

  void operator()(const Page::Table& table) {
    separate();
    std::vector<std::vector<std::string>> rows = table.rows;
    if (!table.header.empty()) rows.insert(rows.begin(), table.header);
    std::vector<size_t> widths;
    for (std::vector<std::string>& row : rows) {
      widths.resize(std::max(widths.size(), row.size()));
      for (size_t i = 0; i < row.size(); ++i) {
        const bool is_marker =
            !table.header.empty() && &row == rows.data() && row[i].starts_with('>');
        row[i] = printable(row[i].substr(is_marker ? 1 : 0));
        widths[i] = std::max(widths[i], width_of(row[i]));
      }
    }
    for (const std::vector<std::string>& row : rows) write_row(table, row, widths);
  }

  void operator()(const Page::Listing& listing) {
    separate();
    for (const std::string& line : listing.lines) text_ += "    " + printable(line) + '\n';
  }

  std::string finish() { return std::move(text_); }

 private:
  std::string bold(const std::string& text) const {
    return colour_ ? "\x1B[1m" + text + "\x1B[0m" : text;
  }

  void separate() {
    if (!after_heading_ && !text_.empty()) text_ += '\n';
    after_heading_ = false;
  }

  void write_row(const Page::Table& table, const std::vector<std::string>& row,
                 const std::vector<size_t>& widths) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      line += "  ";
      if (table.header.empty() && i + 1 == row.size()) {
        line += wrapped(row[i], width_of(line), width_of(line));
      } else {
        const bool right = i < table.header.size() && table.header[i].starts_with('>');
        line += right ? padding + row[i] : row[i] + padding;
      }
    }
    text_ += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }

  bool colour_;
  bool after_heading_ = false;
  std::string text_;
};

}  // namespace

std::string to_text(const Page& page, bool colour) {
  TextWriter writer(colour);
  if (!page.title.empty()) writer(Page::Heading{page.title});
  for (const Page::Block& block : page.blocks) std::visit(writer, block);
  return writer.finish();
}

}  // namespace kerf::render
