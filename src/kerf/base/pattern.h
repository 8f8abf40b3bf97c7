#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace kerf {

/// A kernel name as a user gives it: a POSIX extended regular expression, or a piece of the name.
/// Both are tried because pasted C++ names are full of characters that a regex reads otherwise.
class NamePattern {
 public:
  explicit NamePattern(std::string text);

  bool matches(std::string_view name) const;
  const std::string& text() const { return text_; }
  /// Why the text is no regular expression; empty if it is one.
  const std::string& regex_problem() const { return regex_problem_; }

 private:
  struct Compiled;
  std::string text_;
  std::string regex_problem_;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace kerf
