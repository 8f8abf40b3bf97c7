#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>
#include <boost/xpressive/xpressive_dynamic.hpp>
#include <set>

#include "kerf/base/text.h"
#include "kerf/base/user_regex.h"
#include "kerf/read/benchmark.h"
#include "kerf/read/benchmark_formats.h"
#include "kerf/read/benchmark_quantity.h"

// Xpressive, because it reads Python's syntax with its named groups, and needs only headers.
namespace kerf::read {
namespace {

namespace xp = boost::xpressive;

// A repeated group takes stack for each repeat, so a search sees only twice this much text.
constexpr std::ptrdiff_t kLongestMatch = 4096;

// How much text on each side of a value can say what it is.
constexpr std::ptrdiff_t kContext = 80;

bool has_match(std::string_view text, const xp::cregex& regex) {
  return xp::regex_search(text.data(), text.data() + text.size(), regex);
}

// `[0-9.]+` takes 1.00 or 03 from 1.00e-03, and 1 or 200.5 from 1,200.5.
bool is_part_of_number(std::string_view before, std::string_view value, std::string_view after) {
  static const auto cut =
      xp::cregex::compile(R"(\d\.?>(\d|\.\d|[eE][-+]?\d)|\d(\.?[eE][-+]?|\.)?<\d|\d[eE]<[-+]|)"
                          R"(\s<\d{1,3}>,\d{3}(\.\d+)?\s|\s\d{1,3}(,\d{3})*,<\d{3}(\.\d+)?>)");
  const auto unmarked = [](std::string_view text) {
    return std::string(text.substr(0, text.find_first_of("<>")));
  };
  before.remove_prefix(before.find_last_of("<>") + 1);
  return has_match(fmt::format(" {}<{}>{} ", before, unmarked(value), unmarked(after)), cut);
}

std::string without_thousands_commas(std::string number) {
  static const auto grouped = xp::cregex::compile(R"(^\d{1,3}(,\d{3})+(\.\d*)?$)");
  if (std::ssize(number) < kContext && has_match(number, grouped)) std::erase(number, ',');
  return number;
}

// Xpressive lists no names, and the text of a group may stand in a class or a comment.
bool defines_group(const std::string& pattern, std::string_view name) {
  try {
    xp::cregex::compile(fmt::format("{}\n(?P={})", pattern, name));
  } catch (const xp::regex_error&) {
    return false;
  }
  return true;
}

class MetricRegex {
 public:
  explicit MetricRegex(std::string text) : text_(std::move(text)) {
    for (const char* name : {"label", "value", "unit"})
      boost::replace_all(text_, fmt::format("(?<{}>", name), fmt::format("(?P<{}>", name));
    std::string problem = "it has no group for the value";
    try {
      regex_ = compile_user_regex(text_, xp::regex_constants::not_dot_newline);
      for (const char* name : {"label", "value", "unit"}) {
        if (defines_group(text_, name)) groups_.insert(name);
      }
      if (has("value") || (regex_.mark_count() > 0 && !has("label") && !has("unit"))) return;
    } catch (const xp::regex_error& error) {
      problem = error.what();
    }
    throw Error(ErrorCode::kUsage, fmt::format("--metric-regex {}: {}", text_, problem),
                R"(For example: '(?P<label>\S+): (?P<value>[0-9.]+) (?P<unit>\w+)')");
  }

  BenchmarkRows find_rows(std::string_view text) const {
    const char* const end = text.data() + text.size();
    BenchmarkRows rows;
    xp::cmatch match;
    for (const char* at = text.data(); at < end;) {
      const char* const limit = at + std::min(end - at, 2 * kLongestMatch);
      const auto flags = at == text.data() ? xp::regex_constants::match_default
                                           : xp::regex_constants::match_prev_avail;
      if (xp::regex_search(at, limit, match, regex_, flags) &&
          (limit == end || match[0].first < at + kLongestMatch)) {
        rows.push_back(row_of(match, rows.size(), text));
        at = std::max(match[0].second, at + 1);
      } else {
        at = limit == end ? end : at + kLongestMatch;
      }
    }
    return rows;
  }

 private:
  bool has(std::string_view group) const { return groups_.contains(group); }

  BenchmarkRow row_of(const xp::cmatch& match, size_t index, std::string_view text) const {
    const xp::csub_match& value = has("value") ? match["value"] : match[1];
    const std::string label(
        trim(has("label") ? match["label"].str() : fmt::format("match{}", index)));
    if (!value.matched) return printed_row(label, "", "");
    const std::string_view before(value.first - std::min(kContext, value.first - text.data()),
                                  value.first);
    const std::string_view after = text.substr(value.second - text.data(), kContext);
    const std::string number(trim(value.str()));
    if (std::ssize(number) < kContext && is_part_of_number(before, value.str(), after)) {
      throw Error(
          ErrorCode::kUsage,
          fmt::format("--metric-regex takes {}, which is only a part of a number, from '{}{}{}'",
                      number, printable(split(before, "\n").back()), number,
                      printable(split(after, "\n").front())),
          "Match all of it, as [0-9.,eE+-]+ does.");
    }
    const std::string captured = has("unit") ? match["unit"].str() : "";
    std::string_view unit = has("unit") ? bare_unit(captured) : unit_after_value(after);
    Quantity named = quantity_named_by(before);
    // In `latency_ms 100 TFLOPS 55`, what seems a unit names the next value.
    if (captured.empty() && !unit.empty() && named.better &&
        named.better != better_for_unit(unit)) {
      unit = {};
      named = {};
    }
    BenchmarkRow row = printed_row(label, without_thousands_commas(number), unit);
    if (unit.empty()) {
      row.unit = std::move(named.unit);
      row.better = named.better;
    }
    return row;
  }

  std::string text_;
  xp::cregex regex_;
  std::set<std::string_view> groups_;
};

}  // namespace

void check_metric_regex(const std::string& regex) { const MetricRegex compiled(regex); }

BenchmarkRows read_by_regex(const BenchmarkText& input) {
  if (input.choice.regex.empty()) return {};
  return MetricRegex(input.choice.regex).find_rows(input.text);
}

}  // namespace kerf::read
