#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace kerf {

/// Whoever knows where the pattern is from makes an `Error` of it.
struct BadRegex : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A regular expression in Python's syntax. Its searches share one limit on work, which grows with
/// the text that they are given, so it is for one thread.
class UserRegex {
 public:
  /// Throws `BadRegex`.
  explicit UserRegex(const std::string& pattern);

  size_t group_count() const;
  bool has_group(std::string_view name) const;

  /// The first match. `follows_text` lets `^` and `\b` see the character before `text`.
  /// Throws `BadRegex` past the limit on work.
  std::optional<std::string_view> search(std::string_view text, bool follows_text = false);
  /// Of the last match. Absent if the group took no part in it.
  std::optional<std::string_view> group(const char* name) const;
  std::optional<std::string_view> first_group() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace kerf
