#include "kerf/read/benchmark_quantity.h"

#include <llvm/ADT/StringExtras.h>
#include <algorithm>
#include <set>
#include <span>
#include <vector>

#include "kerf/base/text.h"
#include "kerf/read/benchmark_formats.h"

namespace kerf::read {
namespace {

using Words = std::span<const std::string>;

constexpr llvm::StringRef kPunctuation = " \t()[]{}\"',;.:=|";

// It starts after any earlier value on its line. In `ops in 10 ms: 250`, the unit is that value's.
std::string_view name_at_end(std::string_view text) {
  const std::string_view line = text.substr(text.rfind('\n') + 1);
  std::string_view name = llvm::StringRef(line).rtrim(kPunctuation);
  const bool is_key = contains_any(line.substr(name.size()), {":", "="});
  name.remove_prefix(name.find_last_of(",;|:={") + 1);
  const char* const end = name.data() + name.size();
  for (const std::string_view word : words_of(name)) {
    if (word.find_first_of("0123456789") != word.find_first_not_of("([")) continue;
    name = {word.data() + word.size(), end};
    const std::string_view unit = unit_after_value(name);
    if (seconds_in(unit) || (!unit.empty() && !is_key)) name.remove_prefix(name.size());
  }
  return name;
}

// In lower case. `avgTime` and `avg_time` are two words each, and a slash is "per".
std::vector<std::string> words_in_name(std::string_view name) {
  std::string spaced;
  for (size_t at = 0; at < name.size(); ++at) {
    // The capital of `GiB` or `GFlops` starts no word.
    const bool is_hump = at > 1 && llvm::isUpper(name[at]) && llvm::isLower(name[at - 1]) &&
                         llvm::isLower(name[at - 2]);
    if (is_hump || name[at] == '_' || name[at] == '-') spaced += ' ';
    if (name[at] == '/') spaced += " per ";
    if (!contains("_-/", name.substr(at, 1))) spaced += llvm::toLower(name[at]);
  }
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(spaced, words, kPunctuation);
  return {words.begin(), words.end()};
}

// It says which value of many this is, and not of what: `latency_p99`, `time (mean)`.
bool is_statistic(const std::string& word) {
  static const std::set<std::string_view> kNames = {"avg", "average", "mean",  "median",
                                                    "min", "max",     "total", "best"};
  return kNames.contains(word) || (word.starts_with('p') && parse_integer(word.substr(1)));
}

bool inverts(const std::string& word) {
  return word == "inverse" || word == "inv" || word == "reciprocal";
}

std::optional<Better> better_for_word(const std::string& word) {
  return word == "elapsed" || word == "duration" ? Better::kLower : better_for_unit(word);
}

// The last word says what a name measures: `time_saved` is no time.
Quantity quantity_ending(Words words) {
  if (words.empty()) return {};
  const std::string& last = words.back();
  const auto has_word_for = [&](Better better) {
    return std::ranges::any_of(words.first(words.size() - 1), [&](const std::string& word) {
      return better_for_word(word) == better;
    });
  };
  const std::optional<Better> better = better_for_word(last);
  if (better == Better::kLower && has_word_for(Better::kHigher)) return {};
  if (!seconds_in(last)) return {.better = better};
  // `tok_s` and `gb_sec` are rates, so these endings prove nothing alone.
  const bool may_be_rate = last == "s" || last == "sec";
  if (may_be_rate && !has_word_for(Better::kLower)) return {};
  return {last, Better::kLower};
}

// In `900 +- 0.1 us` and `900 (+/- 2%) us`, the unit of both numbers comes last.
std::string_view without_spread(std::string_view text) {
  llvm::StringRef rest = llvm::StringRef(text).ltrim(" \t(");
  if (!rest.consume_front("\xC2\xB1") && !rest.consume_front("+-") && !rest.consume_front("+/-"))
    return text;
  rest = rest.ltrim(" \t").ltrim("0123456789.");
  if (rest.starts_with_insensitive("e")) rest = rest.drop_front().ltrim("+-0123456789");
  return rest.ltrim(" \t%)");
}

}  // namespace

std::string_view bare_unit(std::string_view text) {
  const std::string_view bare = llvm::StringRef(text).trim(kPunctuation);
  return better_for_unit(bare) && !contains_any(bare, {"(", "["}) ? bare : trim(text);
}

std::string_view unit_after_value(std::string_view text) {
  text = llvm::StringRef(without_spread(text)).ltrim(" \t([");
  const std::string_view word = text.substr(0, text.find_first_of(" \t\n,;.)]}\"'|"));
  // A word such as `bandwidth` is no unit: it names the next value.
  const bool is_name = contains_any(
      to_lower(word), {"=", ":", "throughput", "bandwidth", "speedup", "latency", "time"});
  return better_for_unit(word) && !is_name ? word : "";
}

Quantity quantity_named_by(std::string_view text) {
  std::vector<std::string> words = words_in_name(name_at_end(text));
  std::erase_if(words, is_statistic);
  if (std::ranges::any_of(words, inverts)) return {};

  const auto per = std::ranges::find(words, "per");
  if (per == words.end()) return quantity_ending(words);
  const Words divisor(per + 1, words.end());
  if (divisor.size() == 1 && (seconds_in(divisor[0]) || divisor[0] == "second"))
    return {.better = Better::kHigher};
  // `time per step (ms)` is a time, but `flops per byte` is no speed.
  const Quantity amount = quantity_ending({words.begin(), per});
  if (amount.better != Better::kLower) return {};
  const Quantity ending = quantity_ending(divisor);
  return ending.unit.empty() ? amount : ending;
}

}  // namespace kerf::read
