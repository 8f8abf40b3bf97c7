#include "kerf/cli/command.h"

#include <fmt/format.h>

#include "kerf/base/text.h"

namespace kerf::cli {

std::vector<std::string> Arguments::all(const std::string& name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Arguments::text(const std::string& name) const {
  const std::vector<std::string> values = all(name);
  if (values.empty()) return std::nullopt;
  if (values.back().empty())
    throw Error(ErrorCode::kUsage, name + " is empty", "Give it a value, or leave it out.");
  return values.back();
}

std::optional<int64_t> Arguments::integer(const std::string& name, int64_t least,
                                          int64_t most) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const std::optional<int64_t> value = parse_integer(trim(*given));
  if (!value || *value < least || *value > most) {
    throw Error(ErrorCode::kUsage,
                fmt::format("{} {}: expected a whole number from {}{}", name, *given, least,
                            most == INT64_MAX ? " up" : fmt::format(" to {}", most)),
                "Write it in decimal, or in hexadecimal with 0x.");
  }
  return value;
}

std::optional<double> Arguments::positive_number(const std::string& name) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const double value = parse_number(trim(*given)).value_or(0);
  if (value <= 0) {
    throw Error(ErrorCode::kUsage, fmt::format("{} {}: expected a number above 0", name, *given),
                "Write it with a decimal point, and no unit.");
  }
  return value;
}

void Arguments::allow_one_of(const std::vector<std::string>& names) const {
  std::vector<std::string> given;
  for (const std::string& name : names) {
    if (has(name)) given.push_back(name);
  }
  if (given.size() > 1) {
    throw Error(ErrorCode::kUsage, join(given, " and ") + " do not go together",
                "Give one of them.");
  }
}

}  // namespace kerf::cli
