#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "kerf/base/fact.h"

namespace kerf::render {

/// A JSON value that remembers the facts it was made from. It keeps the JSON library, whose header
/// is slow to compile, in one file.
class Json {
 public:
  using List = std::vector<Json>;
  using Member = std::pair<std::string, Json>;
  using Object = std::vector<Member>;

  Json() = default;
  Json(std::nullptr_t) {}
  Json(bool value) : value_(value) {}
  Json(std::integral auto value) : value_(static_cast<int64_t>(value)) {}
  Json(double value) : value_(value) {}
  Json(const char* value) : value_(std::string(value)) {}
  Json(std::string_view value) : value_(std::string(value)) {}
  Json(std::string value) : value_(std::move(value)) {}
  Json(List items) : value_(std::move(items)) {}
  template <class T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
  template <class T>
  Json(const Fact<T>& fact) : Json(of(fact, [](const T& value) { return value; })) {}

  static Json object(std::initializer_list<Member> members = {});

  /// Valid JSON, to be written as it is: a value copied from an input, or a number past 64 bits.
  static Json verbatim(std::string json);
  /// A list whose items are made as they are written, for one too long to hold. `item` must own
  /// what it reads.
  static Json lazy_list(size_t count, std::function<Json(size_t)> item);

  /// `convert` of the fact's value, or null, with the fact's provenance.
  template <class T, class Convert>
  static Json of(const Fact<T>& fact, Convert convert) {
    return (fact ? Json(convert(*fact)) : Json()).from(fact.provenance());
  }

  template <class Items, class Convert>
  static Json list(const Items& items, Convert convert) {
    List result;
    for (const auto& item : items) result.emplace_back(convert(item));
    return result;
  }

  /// Says where this value, and all in it that does not say otherwise, came from.
  Json from(Provenance provenance) &&;
  /// Adds a member to an object.
  Json& set(std::string key, Json value);
  /// Adds all the members of another object.
  Json& merge(const Json& more);
  /// Adds the `facts` member, which maps the pointer of each value to its provenance.
  Json with_facts() &&;

  std::string text() const;
  /// The same text, a piece at a time.
  void write(const std::function<void(std::string_view)>& sink) const;

 private:
  struct Verbatim {
    std::string text;
  };
  struct LazyList {
    size_t count;
    std::function<Json(size_t)> item;
  };
  friend struct JsonWriter;
  void collect_facts(const std::string& pointer, Json& facts) const;

  std::variant<std::monostate, bool, int64_t, double, std::string, List, Object, Verbatim, LazyList>
      value_;
  std::shared_ptr<const Provenance> provenance_;
};

Json cite_json(const Citation& cite);
Json cites_json(const Citations& cites);
double rounded(double value, int decimals);
Json rounded(const Fact<double>& fact, int decimals);
/// A share from 0 to 1, as a percentage.
Json percent_json(const Fact<double>& share);
/// Null if empty.
Json text_or_null(std::string_view text);

}  // namespace kerf::render
