#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/base/fact.h"
#include "kerf/isa/control_flow.h"
#include "kerf/isa/instruction.h"

namespace kerf {

/// One instruction of a kernel, with the profiler's sums over all traced waves.
struct CodeRow {
  isa::Instruction instruction;
  int64_t code_line = 0;  ///< The profiler's id for the row.
  int64_t code_object = 0;
  int64_t address = 0;
  std::string source;  ///< `path:line`, or inlined frames joined by ` -> `, innermost first.
  int64_t hits = 0;
  int64_t latency = 0;  ///< Includes `stall`.
  int64_t stall = 0;
  int64_t idle = 0;
  int64_t position = 0;  ///< The row's index in a JSON file, or its line in a text file.

  bool may_have_run =
      false;  ///< Neither samples nor a binary can show that an instruction did not run.

  bool ran() const { return hits > 0 || may_have_run; }
};

struct Code {
  std::string file;
  /// What citations count in.
  enum class Form { kJson, kLines, kBinary };
  Form form = Form::kJson;
  std::string member;         ///< The code object, in a binary that holds several.
  bool is_sampled = false;    ///< Latency, stall and idle count PC samples, and there are no hits.
  std::string name;           ///< Of the first function, as people write it.
  std::string symbol;         ///< The same, as the linker writes it.
  std::vector<CodeRow> rows;  ///< Symbol rows are left out.

  Citation cite(size_t row) const;
  Citation cite_all() const;
  std::vector<isa::Placed> placed() const;
};

struct SourcePlace {
  std::string file;
  int64_t line = 0;
};

/// The innermost frame of a row's source.
std::optional<SourcePlace> source_place(std::string_view source);
/// The same as `name.py:12`, or empty.
std::string short_source(std::string_view source);

}  // namespace kerf
