#include "kerf/validate/test_definitions.h"

#include <llvm/ADT/StringExtras.h>
#include <algorithm>
#include <map>

#include "kerf/base/files.h"
#include "kerf/base/text.h"
#include "kerf/review/change.h"

namespace kerf::validate {
namespace {

using review::Statement;
using review::Token;
using Bodies = std::map<std::pair<std::string_view, std::string_view>, std::string>;

std::string python_body(const Statement& function) {
  std::string body;
  for (const Statement& statement : function.body()) {
    const bool is_docstring =
        statement.tokens.size() == 1 && statement.tokens[0].kind == Token::Kind::kString;
    if (!is_docstring) body += spelling_of(statement.tokens);
  }
  return body;
}

bool is_test_macro(const Token& token) {
  return review::is_one_of(token.text, {"TEST", "TEST_F", "TEST_P", "TYPED_TEST"});
}

// The next test ends a body whose braces do not match.
std::string braced_body(const Statement& head) {
  const Token* const first = std::to_address(head.tokens.end());
  const Token* const last = std::to_address(head.source->tokens.end());
  const Token* end = first;
  for (int depth = 0; end != last && !is_test_macro(*end); ++end) {
    if (end->opens()) ++depth;
    if (end->closes() && --depth == 0) break;
  }
  return review::spelling_of({first, end});
}

// By scope and name.
Bodies bodies_in(const review::Source& source) {
  constexpr size_t kMacroTokens = 6;
  Bodies bodies;
  for (const Statement& statement : source.statements) {
    const review::Tokens tokens = statement.tokens;
    if (statement.keyword == "def" && statement.name().starts_with("test") &&
        statement.function == nullptr) {
      const Statement* around = statement.enclosing("class");
      bodies[{around != nullptr ? around->name() : "", statement.name()}] = python_body(statement);
    } else if (tokens.size() == kMacroTokens && is_test_macro(tokens[0])) {
      bodies[{tokens[2].text, tokens[4].text}] = braced_body(statement);
    }
  }
  return bodies;
}

void add_only_in(const Bodies& side, const Bodies& other, const std::vector<std::string>& modules,
                 std::vector<TestDefinition>& into) {
  for (const auto& [key, body] : side) {
    if (!other.contains(key))
      into.push_back({modules, std::string(key.first), std::string(key.second), body});
  }
}

}  // namespace

std::string_view function_of(std::string_view test) {
  test = split(test.substr(0, test.find('[')), "::").back();
  test = split(test.substr(0, test.find(" (")), ".").back();
  return test.substr(0, test.find('/'));
}

bool TestDefinition::defines(std::string_view test) const {
  if (function_of(test) != name) return false;
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::SplitString(test.substr(0, test.find('[')), parts, "/.:()");
  const auto is_part = [&](llvm::StringRef part) { return llvm::is_contained(parts, part); };
  return (scope.empty() || is_part(scope)) &&
         (modules.empty() || is_part("__main__") || std::ranges::any_of(modules, is_part));
}

ChangedDefinitions changed_definitions(const Patch& patch) {
  const review::Change change(patch, std::nullopt, [](const std::string& path) {
    return review::is_test_path(path) && review::language_of(path) != review::Language::kOther;
  });
  ChangedDefinitions changed;
  for (const review::ChangedFile& file : change.files()) {
    std::vector<std::string> modules;
    if (file.after->language == review::Language::kPython)
      modules = {Path(file.before->path).stem(), Path(file.after->path).stem()};
    const Bodies before = bodies_in(*file.before);
    const Bodies after = bodies_in(*file.after);
    add_only_in(before, after, modules, changed.removed);
    add_only_in(after, before, modules, changed.added);
  }
  return changed;
}

}  // namespace kerf::validate
