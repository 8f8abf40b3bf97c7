#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kerf::read {

/// One line of AMDGPU assembly: `label: word operands ; comment`. Any part may be empty.
struct AssemblyLine {
  int64_t number = 0;
  std::string_view whole;
  std::string_view label;
  std::string_view statement;  ///< The word with its operands.
  std::string_view word;
  std::string_view operands;
  std::string_view comment;
};

class AssemblyLines {
 public:
  AssemblyLines(std::string_view text, int64_t first_line) : rest_(text), number_(first_line) {}

  bool next(AssemblyLine& line);

 private:
  std::string_view rest_;
  int64_t number_;
  bool in_block_comment_ = false;
};

/// Not a directive, nor `name = value`.
bool is_instruction(const AssemblyLine& line);
/// The strings in double quotes, as they are written.
std::vector<std::string> quoted_strings(std::string_view text);
std::string_view unquoted(std::string_view name);

}  // namespace kerf::read
