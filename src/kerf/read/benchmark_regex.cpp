#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>
#include <set>

#include "kerf/base/text.h"
#include "kerf/base/user_regex.h"
#include "kerf/read/benchmark.h"
#include "kerf/read/benchmark_formats.h"
#include "kerf/read/benchmark_quantity.h"

namespace kerf::read {
namespace {

// A repeated group takes stack for each repeat, so a search sees only twice this much text.
constexpr std::ptrdiff_t kLongestMatch = 4096;

// How much text on each side of a value can say what it is.
constexpr std::ptrdiff_t kContext = 80;

// `[0-9.]+` takes 1.00 or 03 from 1.00e-03, and 1 or 200.5 from 1,200.5.
bool is_part_of_number(std::string_view before, std::string_view value, std::string_view after) {
  static const llvm::Regex cut(
      R"([0-9]\.?>([0-9]|\.[0-9]|[eE][-+]?[0-9])|[0-9](\.?[eE][-+]?|\.)?<[0-9]|[0-9][eE]<[-+]|)"
      R"([[:space:]]<[0-9]{1,3}>,[0-9]{3}(\.[0-9]+)?[[:space:]]|)"
      R"([[:space:]][0-9]{1,3}(,[0-9]{3})*,<[0-9]{3}(\.[0-9]+)?>)");
  const auto unmarked = [](std::string_view text) {
    return std::string(text.substr(0, text.find_first_of("<>")));
  };
  before.remove_prefix(before.find_last_of("<>") + 1);
  return cut.match(fmt::format(" {}<{}>{} ", before, unmarked(value), unmarked(after)));
}

std::string without_thousands_commas(std::string number) {
  static const llvm::Regex grouped(R"(^[0-9]{1,3}(,[0-9]{3})+(\.[0-9]*)?$)");
  if (std::ssize(number) < kContext && grouped.match(number)) std::erase(number, ',');
  return number;
}

UserRegex regex_with_python_names(std::string pattern) {
  for (const char* name : {"label", "value", "unit"}) {
    const std::string group = fmt::format("(?<{}>", name);
    if (const size_t at = pattern.find(group); at != std::string::npos) pattern.insert(at + 2, "P");
  }
  return UserRegex(pattern);
}

Error bad_metric_regex(const std::string& pattern, const BadRegex& problem) {
  return {ErrorCode::kUsage, fmt::format("--metric-regex {}: {}", pattern, problem.what()),
          R"(For example: '(?P<label>\S+): (?P<value>[0-9.]+) (?P<unit>\w+)')"};
}

class MetricRegex {
 public:
  explicit MetricRegex(const std::string& pattern) : regex_(regex_with_python_names(pattern)) {
    for (const char* name : {"label", "value", "unit"}) {
      if (regex_.has_group(name)) groups_.insert(name);
    }
    if (!has("value") && (regex_.group_count() == 0 || has("label") || has("unit")))
      throw BadRegex("it has no group for the value");
  }

  BenchmarkRows find_rows(std::string_view text) {
    const char* const end = text.data() + text.size();
    BenchmarkRows rows;
    for (const char* at = text.data(); at < end;) {
      const char* const limit = at + std::min(end - at, 2 * kLongestMatch);
      const std::optional<std::string_view> match = regex_.search({at, limit}, at != text.data());
      if (match && (limit == end || match->data() < at + kLongestMatch)) {
        rows.push_back(matched_row(rows.size(), text));
        at = std::max(match->data() + match->size(), at + 1);
      } else {
        at = limit == end ? end : at + kLongestMatch;
      }
    }
    return rows;
  }

 private:
  bool has(std::string_view group) const { return groups_.contains(group); }

  BenchmarkRow matched_row(size_t index, std::string_view text) const {
    const auto value = has("value") ? regex_.group("value") : regex_.first_group();
    const std::string label = has("label") ? std::string(trim(regex_.group("label").value_or("")))
                                           : fmt::format("match{}", index);
    if (!value) return printed_row(label, "", "");
    const std::ptrdiff_t start = value->data() - text.data();
    const std::ptrdiff_t leading = std::min(kContext, start);
    const std::string_view before = text.substr(start - leading, leading);
    const std::string_view after = text.substr(start + value->size(), kContext);
    const std::string number(trim(*value));
    if (std::ssize(number) < kContext && is_part_of_number(before, *value, after)) {
      throw Error(
          ErrorCode::kUsage,
          fmt::format("--metric-regex takes {}, which is only a part of a number, from '{}{}{}'",
                      number, printable(split(before, "\n").back()), number,
                      printable(split(after, "\n").front())),
          "Match all of it, as [0-9.,eE+-]+ does.");
    }
    const std::string_view captured = has("unit") ? regex_.group("unit").value_or("") : "";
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

  UserRegex regex_;
  std::set<std::string_view> groups_;
};

}  // namespace

void check_metric_regex(const std::string& regex) {
  try {
    const MetricRegex compiled(regex);
  } catch (const BadRegex& problem) {
    throw bad_metric_regex(regex, problem);
  }
}

BenchmarkRows read_by_regex(const BenchmarkText& input) {
  if (input.choice.regex.empty()) return {};
  try {
    return MetricRegex(input.choice.regex).find_rows(input.text);
  } catch (const BadRegex& problem) {
    throw bad_metric_regex(input.choice.regex, problem);
  }
}

}  // namespace kerf::read
