#include "kerf/render/json.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace kerf::render {

// Under this key, a lazy list of objects stands for all of their members.
constexpr std::string_view kSpliced = "...";

// The library spells the scalars. Its own tree would hold a second copy of the whole document.
struct JsonWriter {
  const std::function<void(std::string_view)>& sink;
  std::string pending;
  size_t depth = 0;

  void operator()(std::monostate /*null*/) { pending += "null"; }
  void operator()(bool value) { pending += value ? "true" : "false"; }
  void operator()(int64_t value) { pending += fmt::format_int(value).c_str(); }
  void operator()(double value) { pending += nlohmann::json(value).dump(); }
  void operator()(const Json::Verbatim& raw) { pending += raw.text; }

  void operator()(const std::string& text) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (std::ranges::all_of(text, is_plain)) {
      pending.append(1, '"').append(text).append(1, '"');
    } else {
      pending +=
          nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    }
  }

  void operator()(const Json::List& items) {
    enclose("[]", [&](const auto& start_item) {
      for (const Json& item : items) {
        start_item();
        std::visit(*this, item.value_);
      }
    });
  }

  void operator()(const Json::LazyList& items) {
    enclose("[]", [&](const auto& start_item) {
      for (size_t i = 0; i < items.count; ++i) {
        start_item();
        std::visit(*this, items.item(i).value_);
      }
    });
  }

  void operator()(const Json::Object& members) {
    enclose("{}", [&](const auto& start_item) { write_members(members, start_item); });
  }

  void write_members(const Json::Object& members, const std::function<void()>& start_item) {
    for (const auto& [key, value] : members) {
      const auto* parts = key == kSpliced ? std::get_if<Json::LazyList>(&value.value_) : nullptr;
      if (parts != nullptr) {
        for (size_t i = 0; i < parts->count; ++i)
          write_members(std::get<Json::Object>(parts->item(i).value_), start_item);
        continue;
      }
      start_item();
      (*this)(key);
      pending += ": ";
      std::visit(*this, value.value_);
    }
  }

  void enclose(std::string_view brackets, const auto& write_items) {
    constexpr size_t kPieceBytes = size_t{64} << 10;
    bool is_empty = true;
    pending += brackets.front();
    ++depth;
    write_items([&] {
      if (pending.size() >= kPieceBytes) {
        sink(pending);
        pending.clear();
      }
      pending.append(is_empty ? "\n" : ",\n").append(2 * depth, ' ');
      is_empty = false;
    });
    --depth;
    if (!is_empty) pending.append(1, '\n').append(2 * depth, ' ');
    pending += brackets.back();
  }
};

Json Json::verbatim(std::string json) {
  Json result;
  result.value_ = Verbatim{std::move(json)};
  return result;
}

Json Json::lazy_list(size_t count, std::function<Json(size_t)> item) {
  Json result;
  result.value_ = LazyList{count, std::move(item)};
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
  } else if (const auto* lazy = std::get_if<LazyList>(&value_)) {
    facts.set(std::string(kSpliced), lazy_list(lazy->count, [item = lazy->item, pointer](size_t i) {
                Json of_item = object();
                item(i).collect_facts(pointer + '/' + std::to_string(i), of_item);
                return of_item;
              }));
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

void Json::write(const std::function<void(std::string_view)>& sink) const {
  JsonWriter writer{sink};
  std::visit(writer, value_);
  sink(writer.pending + '\n');
}

std::string Json::text() const {
  std::string whole;
  write([&](std::string_view piece) { whole += piece; });
  return whole;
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
