#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kerf {

/// A place in an input file that a reader can open.
struct Citation {
  std::string file;
  std::string pointer;  ///< A JSON pointer, in a JSON file.
  int64_t row = 0;    ///< The line of a text file, or on which a CSV record starts, counted from 1.
  std::string table;  ///< In a database, the table or view that `row` counts in.
  /// In a binary: the code object inside it, if it holds several, and an address in that.
  std::string member;
  std::optional<int64_t> address;

  bool operator==(const Citation&) const = default;
};
using Citations = std::vector<Citation>;

/// Ordered from most to least certain.
enum class Kind { kMeasured, kStatic, kEstimated };
std::string_view kind_name(Kind kind);

struct Unknown {
  std::string why;
};

/// Where a value came from, or why there is none.
struct Provenance {
  Kind kind = Kind::kMeasured;
  Citations cites;
  std::string unknown;
};

/// A value with its kind and citations, or the reason that it is unknown.
template <class T>
class Fact {
 public:
  Fact() : Fact(Unknown{"the input does not record it"}) {}
  Fact(Unknown gap) : provenance_{.unknown = std::move(gap.why)} {}
  Fact(T value, Kind kind, Citations cites)
      : value_(std::move(value)), provenance_{kind, std::move(cites), {}} {}

  explicit operator bool() const { return value_.has_value(); }
  const T& operator*() const { return value_.value(); }
  const T* operator->() const { return &value_.value(); }
  T value_or(T otherwise) const { return value_.value_or(std::move(otherwise)); }

  const Provenance& provenance() const { return provenance_; }
  Kind kind() const { return provenance_.kind; }
  const Citations& cites() const { return provenance_.cites; }
  const std::string& why() const { return provenance_.unknown; }

 private:
  std::optional<T> value_;
  Provenance provenance_;
};

template <class T>
Fact<T> measured(T value, Citations cites) {
  return {std::move(value), Kind::kMeasured, std::move(cites)};
}

/// Adds the citations that `into` lacks.
void add_cites(Citations& into, const Citations& more);

/// Applies `compute` to the inputs' values. The result is unknown if any input is, and is otherwise
/// as certain as the least certain of them.
template <class Compute, class... Inputs>
auto derive(Compute compute, const Fact<Inputs>&... inputs) -> Fact<decltype(compute(*inputs...))> {
  Provenance joined;
  for (const Provenance* input : {&inputs.provenance()...}) {
    if (!input->unknown.empty()) return Unknown{input->unknown};
    joined.kind = std::max(joined.kind, input->kind);
    add_cites(joined.cites, input->cites);
  }
  return {compute(*inputs...), joined.kind, std::move(joined.cites)};
}

/// The same value under another kind.
template <class T>
Fact<T> as_kind(Kind kind, const Fact<T>& fact) {
  return fact ? Fact<T>(*fact, kind, fact.cites()) : fact;
}

}  // namespace kerf
