#include "kerf/base/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/NativeFormatting.h>
#include <algorithm>
#include <charconv>
#include <cmath>

namespace kerf {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

}  // namespace

std::string_view trim(std::string_view text) { return llvm::StringRef(text).trim(); }

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::StringRef(text).split(parts, separator);
  return {parts.begin(), parts.end()};
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return llvm::join(parts, separator);
}

std::string to_lower(std::string_view text) { return llvm::StringRef(text).lower(); }

std::string to_upper(std::string_view text) { return llvm::StringRef(text).upper(); }

bool equal_in_any_case(std::string_view a, std::string_view b) {
  return llvm::StringRef(a).equals_insensitive(b);
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](std::string_view prefix) { return text.starts_with(prefix); });
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::optional<int64_t> parse_integer(std::string_view text) {
  llvm::StringRef digits(text);
  const unsigned radix = digits.consume_front_insensitive("0x") ? 16 : 10;
  int64_t value = 0;
  if (digits.getAsInteger(radix, value)) return std::nullopt;
  return value;
}

std::optional<double> parse_number(std::string_view text) {
  double value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

std::string with_commas(int64_t value) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::write_integer(stream, value, 0, llvm::IntegerStyle::Number);
  return text;
}

std::string count_of(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string percent_text(double percent) {
  return fmt::format("{:.{}f}%", percent, std::abs(percent) < 9.95 && percent != 0 ? 1 : 0);
}

std::string duration_text(double nanoseconds) {
  const double size = std::abs(nanoseconds);
  if (size >= 1e10) return fmt::format("{:.1f} s", nanoseconds / 1e9);
  if (size >= 1e7) return fmt::format("{:.1f} ms", nanoseconds / 1e6);
  if (size >= 1e6) return with_commas(std::llround(nanoseconds / 1e3)) + " us";
  return fmt::format("{:.{}f} us", nanoseconds / 1e3, size < 1e4 ? 2 : 1);
}

std::string printable(std::string_view text) {
  std::string result = llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
  for (size_t i = 0; i < result.size(); ++i) {
    const auto byte = static_cast<unsigned char>(result[i]);
    // U+0080 to U+009F are controls too.
    if (byte == 0xC2 && static_cast<unsigned char>(result[i + 1]) < 0xA0) result.replace(i, 2, " ");
    if (byte < 0x20 || byte == 0x7F) result[i] = ' ';
  }
  return result;
}

std::string shortened(std::string_view text, size_t columns) {
  constexpr std::string_view kEllipsis = "...";
  std::string result = printable(text);
  if (width_of(result) <= columns) return result;
  size_t end = 0;
  for (size_t kept = 0; kept + kEllipsis.size() < columns; ++kept) {
    ++end;
    while (!starts_character(result[end])) ++end;
  }
  return result.substr(0, end).append(kEllipsis);
}

size_t width_of(std::string_view text) { return std::ranges::count_if(text, starts_character); }

}  // namespace kerf
