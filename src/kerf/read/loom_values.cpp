#include "kerf/read/loom_values.h"

#include <fmt/format.h>

#include "kerf/base/text.h"

namespace kerf::read {

JsonInput loom_value(const JsonInput& from, std::string_view path) {
  static const JsonInput kMissing = JsonInput::parse("{}", "")[""];
  JsonInput value = from;
  for (const std::string_view key : split(path, "/")) {
    if (!value.is_map()) return kMissing;
    value = value[key];
  }
  return value;
}

LoomText loom_text(const JsonInput& from, std::string_view path) {
  const JsonInput value = loom_value(from, path);
  return value.is_text() ? LoomText(value.text()) : std::nullopt;
}

LoomCount loom_count(const JsonInput& from, std::string_view path) {
  return loom_value(from, path).if_unsigned();
}

Fact<uint64_t> loom_fact(const JsonInput& from, std::string_view path) {
  const JsonInput value = loom_value(from, path);
  if (const LoomCount count = value.if_unsigned()) return {*count, Kind::kStatic, {value.cite()}};
  return Unknown{value.is_null() ? fmt::format("the report has no {}", path)
                                 : fmt::format("the report's {} is not a count", path)};
}

Fact<uint64_t> strict_loom_fact(const JsonInput& row, std::string_view key) {
  if (!row[key].is_null() && !row[key].if_unsigned())
    throw loom_fault(row[key], "expected a whole number from 0 to 2^64 - 1");
  return loom_fact(row, key);
}

LoomText strict_loom_text(const JsonInput& row, std::string_view key) {
  if (!row[key].is_null() && !row[key].is_text()) throw loom_fault(row[key], "expected text");
  return loom_text(row, key);
}

}  // namespace kerf::read
