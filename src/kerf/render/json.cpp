#include "kerf/render/json.h"

#include <fmt/format.h>
#include <cmath>
#include <nlohmann/json.hpp>

namespace kerf::render {

struct JsonWriter {
  using Tree = nlohmann::ordered_json;

  Tree operator()(std::monostate /*null*/) const { return nullptr; }
  Tree operator()(const auto& scalar) const { return scalar; }

  Tree operator()(const Json::List& items) const {
    Tree tree = Tree::array();
    for (const Json& item : items) tree.push_back(std::visit(*this, item.value_));
    return tree;
  }

  Tree operator()(const Json::Object& members) const {
    Tree::object_t tree;
    tree.reserve(members.size());
    // Keys are already distinct, and the map's own insert would search for each.
    for (const auto& [key, value] : members)
      tree.emplace_back(key, std::visit(*this, value.value_));
    return tree;
  }
};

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
  return std::visit(JsonWriter(), value_)
             .dump(2, ' ', false, JsonWriter::Tree::error_handler_t::replace) +
         '\n';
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
