#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kerf {

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
bool equal_in_any_case(std::string_view a, std::string_view b);
bool contains(std::string_view text, std::string_view part);
bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts);
bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes);
std::string_view without_byte_order_mark(std::string_view text);

/// The whole of `text` as a decimal or `0x` integer.
std::optional<int64_t> parse_integer(std::string_view text);
/// The whole of `text` as a finite number.
std::optional<double> parse_number(std::string_view text);

/// "1,234,567"
std::string with_commas(int64_t value);
/// "1 wave", "2,056 waves"
std::string count_of(int64_t count, std::string_view noun);
/// "12%", or "1.2%" below ten.
std::string percent_text(double percent);
/// "7.92 us", "1.25 ms"
std::string duration_text(double nanoseconds);
/// Valid UTF-8 on one line, with no control characters: safe to show on a terminal.
std::string printable(std::string_view text);
/// `printable`, cut to `columns` characters with "..." at the end.
std::string shortened(std::string_view text, size_t columns);
/// Characters in valid UTF-8.
size_t width_of(std::string_view text);

}  // namespace kerf
