#include "kerf/render/json.h"

#include <fmt/format.h>
#include <cmath>
#include <nlohmann/json.hpp>

namespace kerf::render {

// The library spells strings and fractions. It has no way to hold verbatim text, so nesting is
// here.
struct JsonWriter {
  std::string text;
  size_t depth = 0;

  void operator()(std::monostate /*null*/) { text += "null"; }
  void operator()(int64_t number) { text += std::to_string(number); }
  void operator()(const Json::Verbatim& value) { text += value.json; }
  void operator()(const auto& scalar) {
    text += nlohmann::json(scalar).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }

  void operator()(const Json::List& items) { nest('[', items, ']'); }
  void operator()(const Json::Object& members) { nest('{', members, '}'); }
  void operator()(const Json& value) { std::visit(*this, value.value_); }
  void operator()(const Json::Member& member) {
    (*this)(member.first);
    text += ": ";
    (*this)(member.second);
  }

  template <class Part>
  void nest(char open, const std::vector<Part>& parts, char close) {
    text += open;
    ++depth;
    for (const Part& part : parts) {
      text.append(&part == parts.data() ? "\n" : ",\n").append(2 * depth, ' ');
      (*this)(part);
    }
    --depth;
    if (!parts.empty()) text.append("\n").append(2 * depth, ' ');
    text += close;
  }
};

Json Json::verbatim(std::string json) {
  Json result;
  result.value_ = Verbatim{std::move(json)};
  return result;
}

Json Json::object(std::initializer_list<Member> members) {
  Json result;
  result.value_ = Object(members);
  return result;
}

Json Json::from(Provenance provenance) && {
  provenance_ = std::make_shared<Provenance>(std::move(provenance));
  return std::move(*this);
}

Json& Json::set(std::string key, Json value) {
  std::get<Object>(value_).emplace_back(std::move(key), std::move(value));
  return *this;
}

Json& Json::merge(const Json& more) {
  for (const auto& [key, value] : std::get<Object>(more.value_)) set(key, value);
  return *this;
}

// Keys are kerf's own names, so none needs escaping in a pointer.
void Json::collect_facts(const std::string& pointer, Json& facts) const {
  if (provenance_ && !provenance_->unknown.empty()) {
    facts.set(pointer, object({{"unknown", provenance_->unknown}}));
  } else if (provenance_) {
    facts.set(pointer, object({{"kind", kind_name(provenance_->kind)},
                               {"cites", cites_json(provenance_->cites)}}));
  }
  if (const auto* items = std::get_if<List>(&value_)) {
    for (size_t i = 0; i < items->size(); ++i) {
      (*items)[i].collect_facts(pointer + '/' + std::to_string(i), facts);
    }
  } else if (const auto* members = std::get_if<Object>(&value_)) {
    for (const auto& [key, value] : *members)
      value.collect_facts((pointer + '/').append(key), facts);
  }
}

Json Json::with_facts() && {
  Json facts = object();
  collect_facts("", facts);
  set("facts", std::move(facts));
  return std::move(*this);
}

std::string Json::text() const {
  JsonWriter writer;
  writer(*this);
  return std::move(writer.text) + '\n';
}

Json cite_json(const Citation& cite) {
  Json result = Json::object({{"file", cite.file}});
  if (!cite.table.empty()) result.set("table", cite.table);
  if (!cite.member.empty()) result.set("member", cite.member);
  if (cite.address) return result.set("address", fmt::format("{:#x}", *cite.address));
  if (cite.row > 0) return result.set("row", cite.row);
  return result.set("pointer", cite.pointer);
}

Json cites_json(const Citations& cites) { return Json::list(cites, cite_json); }

double rounded(double value, int decimals) {
  const double scale = std::pow(10, decimals);
  return std::round(value * scale) / scale;
}

Json rounded(const Fact<double>& fact, int decimals) {
  return Json::of(fact, [&](double value) { return rounded(value, decimals); });
}

Json percent_json(const Fact<double>& share) {
  return Json::of(share, [](double value) { return rounded(100 * value, 1); });
}

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

}  // namespace kerf::render
