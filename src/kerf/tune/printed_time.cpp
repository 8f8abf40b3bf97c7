#include "kerf/tune/printed_time.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <algorithm>
#include <array>
#include <ranges>

#include "kerf/base/error.h"
#include "kerf/base/text.h"
#include "kerf/read/benchmark_quantity.h"

namespace kerf::tune {
namespace {

constexpr llvm::StringRef kDigits = "0123456789";
constexpr size_t kNone = std::string_view::npos;

std::optional<double> unit_in_ms(std::string_view unit) {
  // It ends the name of a GPU, as in "RTX 4070S".
  if (unit == "S") return std::nullopt;
  const std::optional<double> seconds = seconds_in(unit);
  return seconds ? std::optional(*seconds * 1e3) : std::nullopt;
}

// "time_us" and "kernel (s)" have a unit. "gflops", "tokens_per_s" and "thread(s)" name no time.
std::optional<double> named_unit_in_ms(std::string_view name) {
  if (name.ends_with(" (s)") || name.ends_with(" [s]")) return unit_in_ms("s");
  if (const auto scale = unit_in_ms(read::quantity_named_by(name).unit)) return scale;
  return to_lower(name).ends_with("time") ? std::optional(1.0) : std::nullopt;
}

std::optional<double> time_in(std::string_view line) {
  const size_t start = line.find_last_of(":=") + 1;
  const std::string_view name = trim(line.substr(0, start == 0 ? 0 : start - 1));
  const std::string_view rest = trim(line.substr(start));
  const size_t end = rest.find_last_of(kDigits) + 1;
  const std::optional<double> number = parse_number(rest.substr(0, end));
  if (!number || *number < 0) return std::nullopt;
  if (end == rest.size() && name.empty()) return number;
  const std::optional<double> scale =
      end == rest.size() ? named_unit_in_ms(name) : unit_in_ms(trim(rest.substr(end)));
  return scale ? std::optional(*number * *scale) : std::nullopt;
}

// As in "the kernel took 3 ms to run". In "batch=4 s=512", the unit's letter is a name.
bool has_time_with_unit(std::string_view line) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(line, words, " \t\r,;:=()[]\"|");
  bool follows_number = false;
  for (const llvm::StringRef word : words) {
    const llvm::StringRef unit = word.ltrim("0123456789.");
    const bool has_number = follows_number || unit.size() < word.size();
    const bool is_name = line.substr(word.end() - line.data()).starts_with('=');
    if (has_number && !is_name && unit_in_ms(unit.rtrim('.'))) return true;
    follows_number = parse_number(word).has_value();
  }
  return false;
}

// As in "kernel time (ms): 2.4, TFLOPS: 57". The value of "start time: 12:30" is no number.
bool has_named_time(std::string_view line) {
  constexpr size_t kLongestNumber = 32;
  for (size_t mark = line.find_first_of(":="); mark != kNone; mark = line.find_first_of(":=")) {
    const std::string_view name = trim(line.substr(0, mark));
    line = trim(line.substr(mark + 1));
    std::string_view value = line.substr(0, kLongestNumber);
    value = value.substr(0, value.find_first_of(" \t,;)]}|"));
    const bool is_time =
        named_unit_in_ms(name) || read::quantity_named_by(name).better == Better::kLower;
    if (is_time && parse_number(value)) return true;
  }
  return false;
}

bool counts_repeats(llvm::StringRef word) {
  constexpr auto kCounters = std::to_array<std::string_view>(
      {"i", "it", "iter", "iteration", "run", "rep", "repeat", "round", "sample", "step", "trial"});
  return std::ranges::count(kCounters, std::string_view(word.rtrim(kDigits))) > 0;
}

// "run 3: 1 ms" and "run 4: 980 us" have the same one, but "p50" and "p99" differ.
std::string label_of(std::string_view line) {
  const size_t end = line.find_last_of(":=");
  std::string label = to_lower(line.substr(0, end == kNone ? 0 : end));
  // A counter or a clock may lead the line: "[3/10] time".
  label.erase(label.begin(), std::ranges::find_if(label, llvm::isAlpha));
  std::ranges::replace_if(label, [](char each) { return !llvm::isAlnum(each); }, ' ');
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(label, words);
  if (std::ranges::any_of(words, counts_repeats)) std::erase_if(label, llvm::isDigit);
  std::erase(label, ' ');
  return label;
}

// To guess between "avg: 4 ms" and "total: 92 ms" could tune for the wrong thing.
Error two_kinds(std::string_view one, std::string_view other) {
  return {
      ErrorCode::kMalformedInput,
      fmt::format(R"(the command printed two kinds of time: "{}" and "{}")",
                  shortened(trim(one), 100), shortened(trim(other), 100)),
      R"(Print only the kernel's on standard output, or add a line such as {"times_ms": [1.25]}.)"};
}

void check_one_kind(const std::vector<std::string_view>& lines, std::string_view chosen) {
  const std::string label = label_of(chosen);
  // Beside a time that has its unit, a bare number may well be a count.
  const bool is_bare = parse_number(trim(chosen)).has_value();
  for (const std::string_view line : lines) {
    const bool is_read = time_in(line).has_value();
    // The time that was meant may be in a form that is not read, as in "kernel: 9 ms, 55 GB/s".
    const bool is_stated = has_time_with_unit(line) || has_named_time(line);
    if (!is_read && !is_stated) continue;
    const bool is_unlabelled_rival = label.empty() && is_stated && (is_bare || !is_read);
    if (label_of(line) != label || is_unlabelled_rival) throw two_kinds(line, chosen);
  }
}

}  // namespace

std::optional<double> printed_time_ms(std::string_view output) {
  const std::vector<std::string_view> lines = split(without_byte_order_mark(output), "\n");
  const auto backwards = std::views::reverse(lines);
  const auto last = std::ranges::find_if(
      backwards, [](std::string_view line) { return time_in(line).has_value(); });
  if (last == backwards.end()) return std::nullopt;
  check_one_kind(lines, *last);
  return time_in(*last);
}

}  // namespace kerf::tune
