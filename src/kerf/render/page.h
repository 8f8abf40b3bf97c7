#pragma once

#include <string>
#include <variant>
#include <vector>

namespace kerf::render {

/// A document for people, which can be written for a terminal or as Markdown. All of its strings
/// are plain text, so names and paths from the user's files cannot become markup.
struct Page {
  struct Heading {
    std::string text;
  };
  struct Paragraph {
    std::string text;
  };
  /// A bold line, and indented lines under it.
  struct Item {
    std::string title;
    std::vector<std::string> lines;
  };
  struct Table {
    /// A name that starts with `>` is of a column aligned to the right. With no header, the table
    /// is a list of labels and values.
    std::vector<std::string> header;
    std::vector<std::vector<std::string>> rows;
  };
  struct Listing {
    std::vector<std::string> lines;
  };
  using Block = std::variant<Heading, Paragraph, Item, Table, Listing>;

  std::string title;
  std::vector<Block> blocks;

  void heading(std::string text) { blocks.emplace_back(Heading{std::move(text)}); }
  void paragraph(std::string text) { blocks.emplace_back(Paragraph{std::move(text)}); }
  void add(Block block) { blocks.push_back(std::move(block)); }
};

std::string to_text(const Page& page, bool colour);
std::string to_markdown(const Page& page);

}  // namespace kerf::render
