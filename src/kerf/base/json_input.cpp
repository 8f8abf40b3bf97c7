#include "kerf/base/json_input.h"

#include <fmt/format.h>
#include <simdjson.h>
#include <cmath>
#include <variant>

#include "kerf/base/text.h"

namespace kerf {

namespace dom = simdjson::dom;

constexpr const char* kCopyAgain =
    "Copy the file again from where it was written, or capture again.";

struct JsonInput::Document {
  std::string file;
  dom::document tree;
};

// Few values are ever cited, so a pointer is spelled out only on demand.
struct JsonInput::Node {
  std::shared_ptr<const Document> document;  ///< The root's alone.
  std::shared_ptr<const Node> parent;
  std::optional<dom::element> element;
  std::variant<size_t, std::string> step;

  const std::string& file() const { return parent ? parent->file() : document->file; }

  std::string pointer() const {
    if (!parent) return "";
    std::string path = parent->pointer() + '/';
    if (const auto* index = std::get_if<size_t>(&step)) return path + std::to_string(*index);
    for (const char letter : std::get<std::string>(step)) {
      if (letter == '~' || letter == '/') {
        path += letter == '~' ? "~0" : "~1";
      } else {
        path += letter;
      }
    }
    return path;
  }

  static JsonInput child(const JsonInput& of, std::optional<dom::element> value,
                         std::variant<size_t, std::string> step) {
    return JsonInput(std::make_shared<Node>(nullptr, of.node_, value, std::move(step)));
  }
};

Error json_syntax_error(const std::string& file, std::string_view text, int simdjson_code) {
  const auto code = static_cast<simdjson::error_code>(simdjson_code);
  if (code == simdjson::DEPTH_ERROR) {
    return {ErrorCode::kPastLimit,
            fmt::format("{}: nested past the limit of {} levels", file, limits::kJsonDepth),
            "No profiler writes this; check that it is the file you meant."};
  }
  const std::string_view content = trim(text);
  std::string cause = fmt::format("it is not valid JSON ({})", simdjson::error_message(code));
  if (content.empty()) {
    cause = "the file is empty";
  } else if (starts_with_any(content, {"\xFF\xFE", "\xFE\xFF"})) {
    cause = "it is saved as UTF-16; save it as UTF-8";
  } else if (content.front() == '{' && content.back() != '}') {
    cause = fmt::format("the JSON is cut off after {}", count_of(std::ssize(text), "byte"));
  }
  return {ErrorCode::kMalformedInput, fmt::format("{}: {}", file, cause), kCopyAgain};
}

JsonInput JsonInput::read(const Path& file) { return parse(read_file(file), file.string()); }

JsonInput JsonInput::parse(std::string_view text, std::string file) {
  text = without_byte_order_mark(text);
  auto document = std::make_shared<Document>();
  document->file = std::move(file);
  dom::parser parser;
  dom::element root;
  simdjson::error_code code = parser.allocate(text.size(), limits::kJsonDepth);
  if (code == simdjson::SUCCESS) {
    code = parser.parse_into_document(document->tree, text.data(), text.size()).get(root);
  }
  if (code != simdjson::SUCCESS) throw json_syntax_error(document->file, text, code);
  return JsonInput(std::make_shared<Node>(Node{std::move(document), nullptr, root}));
}

JsonInput JsonInput::operator[](std::string_view key) const {
  if (is_null()) return Node::child(*this, std::nullopt, std::string(key));
  if (!is_map()) throw malformed("expected an object");
  dom::element value;
  const bool found = node_->element->at_key(key).get(value) == simdjson::SUCCESS;
  return Node::child(*this, found ? std::optional(value) : std::nullopt, std::string(key));
}

std::vector<JsonInput> JsonInput::items() const {
  std::vector<JsonInput> result;
  if (is_null()) return result;
  if (!is_list()) throw malformed("expected a list");
  const dom::array list = node_->element->get_array().value_unsafe();
  result.reserve(list.size());
  for (const dom::element item : list) {
    result.push_back(Node::child(*this, item, result.size()));
  }
  return result;
}

std::vector<std::pair<std::string, JsonInput>> JsonInput::members() const {
  std::vector<std::pair<std::string, JsonInput>> result;
  if (is_null()) return result;
  if (!is_map()) throw malformed("expected an object");
  const dom::object map = node_->element->get_object().value_unsafe();
  for (const dom::key_value_pair member : map) {
    result.emplace_back(member.key, Node::child(*this, member.value, std::string(member.key)));
  }
  return result;
}

bool JsonInput::is_present() const { return node_->element.has_value(); }
bool JsonInput::is_boolean() const { return node_->element && node_->element->is_bool(); }
bool JsonInput::is_null() const { return !node_->element || node_->element->is_null(); }
bool JsonInput::is_list() const { return node_->element && node_->element->is_array(); }
bool JsonInput::is_map() const { return node_->element && node_->element->is_object(); }
bool JsonInput::is_text() const { return node_->element && node_->element->is_string(); }
bool JsonInput::is_number() const { return node_->element && node_->element->is_number(); }

std::string JsonInput::text() const {
  if (!is_text()) throw malformed("expected text");
  return std::string(node_->element->get_string().value_unsafe());
}

std::string JsonInput::text_or(std::string_view otherwise) const {
  return is_null() ? std::string(otherwise) : text();
}

double JsonInput::number() const {
  if (!is_number()) throw malformed("expected a number");
  return node_->element->get_double().value_unsafe();
}

bool JsonInput::boolean() const {
  if (is_null() || !node_->element->is_bool()) throw malformed("expected true or false");
  return node_->element->get_bool().value_unsafe();
}

int64_t JsonInput::integer(int64_t least, int64_t most) const {
  const double approximate = number();
  if (approximate >= static_cast<double>(least) && approximate <= static_cast<double>(most)) {
    if (node_->element->is_int64()) return node_->element->get_int64().value_unsafe();
    if (approximate == std::floor(approximate)) return static_cast<int64_t>(approximate);
  }
  throw malformed(fmt::format("{} is not a whole number from {} to {}", approximate, least, most));
}

std::optional<int64_t> JsonInput::optional_integer() const {
  return is_null() ? std::nullopt : std::optional(integer());
}

std::optional<double> JsonInput::optional_number() const {
  return is_null() ? std::nullopt : std::optional(number());
}

std::optional<uint64_t> JsonInput::if_unsigned() const {
  uint64_t value = 0;
  if (is_null() || node_->element->get_uint64().get(value) != simdjson::SUCCESS)
    return std::nullopt;
  return value;
}

std::string JsonInput::serialized() const {
  return is_null() ? "null" : simdjson::minify(*node_->element);
}

Citation JsonInput::cite() const { return {node_->file(), node_->pointer()}; }

Error JsonInput::malformed(std::string_view cause) const {
  const std::string place = node_->parent ? node_->pointer() : "the top level";
  return {ErrorCode::kMalformedInput,
          fmt::format("{}: at {}: {}{}", node_->file(), place, cause,
                      node_->element ? "" : ", but it is missing"),
          kCopyAgain};
}

}  // namespace kerf
