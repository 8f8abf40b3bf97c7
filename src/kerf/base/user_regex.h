#pragma once

#include <boost/xpressive/xpressive_dynamic.hpp>
#include <string>

#include "kerf/base/limits.h"

namespace kerf {

/// Compiles a pattern that a user wrote. Throws `regex_error` if it is malformed.
inline boost::xpressive::cregex compile_user_regex(
    const std::string& pattern, boost::xpressive::regex_constants::syntax_option_type flags = {}) {
  namespace xp = boost::xpressive;
  if (pattern.size() > limits::kPatternBytes)
    throw xp::regex_error(xp::regex_constants::error_complexity, "it has over 1,000 bytes");
  // Xpressive reads these numbers into an int, and lets it overflow.
  static const auto huge = xp::cregex::compile(R"(((?<!\\)\{(\d*,)?|\\|\(\?\()\d{10})");
  if (xp::regex_search(pattern.data(), pattern.data() + pattern.size(), huge)) {
    throw xp::regex_error(xp::regex_constants::error_badbrace,
                          "a count or a group's number has over nine digits");
  }
  // It never finishes reading a comment that holds a quantifier.
  static const auto comment = xp::cregex::compile(R"((?<!\\)(\\\\)*\(\s*\?\s*#)");
  if (xp::regex_search(pattern.data(), pattern.data() + pattern.size(), comment))
    throw xp::regex_error(xp::regex_constants::error_paren, "(?# comments are not supported");
  return xp::cregex::compile(pattern, flags);
}

}  // namespace kerf
