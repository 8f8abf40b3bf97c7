#pragma once

#include <cstdint>
#include <string>

#include "kerf/base/fact.h"
#include "kerf/evidence/cause.h"
#include "kerf/evidence/code.h"

namespace kerf {

/// An instruction that a result points at.
struct Place {
  int64_t code_line = 0;
  int64_t address = 0;
  std::string text;
  std::string source;
  Citation cite;
};

inline Place place_of(const Code& code, size_t row) {
  const CodeRow& at = code.rows.at(row);
  return {at.code_line, at.address, at.instruction.text, at.source, code.cite(row)};
}

/// An operation that held a wait, and for how long.
struct Producer {
  Place place;
  Cause cause = Cause::kOther;
  int64_t cycles = 0;
};

}  // namespace kerf
