#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kerf/base/error.h"
#include "kerf/base/fact.h"
#include "kerf/base/files.h"

namespace kerf {

/// A value in a parsed JSON file. It knows its place, so that errors and citations can name it.
/// A missing member reads as null, and null reads as an empty list or map.
class JsonInput {
 public:
  static JsonInput read(const Path& file);
  static JsonInput parse(std::string_view text, std::string file);

  JsonInput operator[](std::string_view key) const;
  std::vector<JsonInput> items() const;
  std::vector<std::pair<std::string, JsonInput>> members() const;

  /// Tells a member that is null from one that is missing.
  bool is_present() const;
  bool is_null() const;
  bool is_boolean() const;
  bool is_list() const;
  bool is_map() const;
  bool is_text() const;
  bool is_number() const;

  std::string text() const;
  std::string text_or(std::string_view otherwise) const;
  double number() const;
  bool boolean() const;
  int64_t integer(int64_t least = 0, int64_t most = limits::kClock) const;
  std::optional<int64_t> optional_integer() const;
  std::optional<double> optional_number() const;
  /// Absent unless it is written as an integer from 0 to 2^64 - 1.
  std::optional<uint64_t> if_unsigned() const;
  /// The value as JSON on one line.
  std::string serialized() const;

  Citation cite() const;
  /// An error that names this place.
  Error malformed(std::string_view cause) const;

 private:
  struct Document;
  struct Node;
  explicit JsonInput(std::shared_ptr<const Node> node) : node_(std::move(node)) {}
  std::shared_ptr<const Node> node_;
};

/// The error for a file that simdjson refused with `simdjson_code`.
Error json_syntax_error(const std::string& file, std::string_view text, int simdjson_code);

}  // namespace kerf
