#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kerf/evidence/benchmark.h"

// What the words around a number in free text say that it measures.
namespace kerf::read {

struct Quantity {
  std::string unit;
  std::optional<Better> better;
};

/// "ms", from "(ms)" or "ms,". What is no known unit stays as it is.
std::string_view bare_unit(std::string_view text);
/// From the text that follows a value. Empty if that starts with no unit.
std::string_view unit_after_value(std::string_view text);
/// From the text that leads up to a value, such as `"latency_ms": ` or `tokens per second = `.
Quantity quantity_named_by(std::string_view text);

}  // namespace kerf::read
