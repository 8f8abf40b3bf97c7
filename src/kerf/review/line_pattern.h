#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kerf/base/toml_input.h"
#include "kerf/base/user_regex.h"

namespace kerf::review {

/// A regular expression in Python's syntax, from kerf.toml.
class LinePattern {
 public:
  explicit LinePattern(const TomlInput& text);

  /// The first match.
  std::optional<std::string> find(std::string_view line) const;

 private:
  // A search counts its work.
  mutable UserRegex regex_;
  std::string text_;
};

}  // namespace kerf::review
