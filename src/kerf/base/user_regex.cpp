#include "kerf/base/user_regex.h"

#include <fmt/format.h>
#include <boost/iterator/iterator_adaptor.hpp>
#include <boost/xpressive/xpressive_dynamic.hpp>

#include "kerf/base/limits.h"

// Xpressive, because it reads Python's syntax with its named groups, and needs only headers.
namespace kerf {
namespace {

namespace xp = boost::xpressive;

// One pattern's work, and what each byte that it has passed adds to that.
constexpr int64_t kSteps = 200'000'000;
constexpr int64_t kStepsPerByte = 2000;

// Of the search that is running. A pointer in each cursor would take stack for each repeat.
thread_local int64_t steps_left = 0;

// Xpressive has no limit of its own, and `(\d+)+x` takes twice as long for each digit.
class Cursor : public boost::iterator_adaptor<Cursor, const char*> {
 public:
  Cursor() = default;
  explicit Cursor(const char* at) : iterator_adaptor(at) {}

 private:
  friend class boost::iterator_core_access;

  bool equal(const Cursor& other) const {
    if (--steps_left < 0)
      throw BadRegex("it takes too long to match, as a repeat inside a repeat can");
    return base() == other.base();
  }
};

using Regex = xp::basic_regex<Cursor>;

Regex compiled(const std::string& pattern) {
  try {
    return Regex::compile(pattern, xp::regex_constants::not_dot_newline);
  } catch (const xp::regex_error& error) {
    throw BadRegex(error.what());
  }
}

std::optional<std::string_view> view_of(const xp::sub_match<Cursor>& part) {
  if (!part.matched) return std::nullopt;
  return std::string_view(part.first.base(), part.second.base());
}

bool has_match(const std::string& text, const Regex& regex) {
  steps_left = kSteps;
  return xp::regex_search(Cursor(text.data()), Cursor(text.data() + text.size()), regex);
}

void check_readable(const std::string& pattern) {
  if (pattern.size() > limits::kPatternBytes) throw BadRegex("it has over 1,000 bytes");
  // Xpressive reads these numbers into an int, and lets it overflow.
  if (has_match(pattern, compiled(R"(((?<!\\)\{(\d*,)?|\\|\(\?\()\d{10})")))
    throw BadRegex("a count or a group's number has over nine digits");
  // It never finishes reading a comment that holds a quantifier.
  if (has_match(pattern, compiled(R"((?<!\\)(\\\\)*\(\s*\?\s*#)")))
    throw BadRegex("(?# comments are not supported");
}

}  // namespace

struct UserRegex::State {
  std::string pattern;
  Regex regex;
  xp::match_results<Cursor> match;
  int64_t steps = kSteps;
};

UserRegex::UserRegex(const std::string& pattern) : state_(std::make_shared<State>()) {
  check_readable(pattern);
  state_->pattern = pattern;
  state_->regex = compiled(pattern);
}

size_t UserRegex::group_count() const { return state_->regex.mark_count(); }

// Xpressive lists no names, and the text of a group may stand in a class or a comment.
bool UserRegex::has_group(std::string_view name) const {
  try {
    compiled(fmt::format("{}\n(?P={})", state_->pattern, name));
  } catch (const BadRegex&) {
    return false;
  }
  return true;
}

std::optional<std::string_view> UserRegex::search(std::string_view text, bool follows_text) {
  const auto flags =
      follows_text ? xp::regex_constants::match_prev_avail : xp::regex_constants::match_default;
  steps_left = state_->steps;
  const Cursor first(std::to_address(text.begin()));
  const bool found =
      xp::regex_search(first, first + std::ssize(text), state_->match, state_->regex, flags);
  const int64_t passed = found ? state_->match[0].second - first : std::ssize(text);
  state_->steps = steps_left + passed * kStepsPerByte;
  return found ? view_of(state_->match[0]) : std::nullopt;
}

std::optional<std::string_view> UserRegex::group(const char* name) const {
  return view_of(state_->match[name]);
}

std::optional<std::string_view> UserRegex::first_group() const { return view_of(state_->match[1]); }

}  // namespace kerf
