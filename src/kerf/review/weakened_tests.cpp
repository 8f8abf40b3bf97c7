#include "kerf/review/weakened_tests.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <algorithm>

#include "kerf/base/text.h"
#include "kerf/review/change.h"

namespace kerf::review {
namespace {

using Kind = WeakenedTest::Kind;

std::string squeezed(std::string_view text) {
  std::string result(text);
  std::erase_if(result, llvm::isSpace);
  return result;
}

// `(7, 33)`, from `(7, 33),  # too slow`; other code up to its comment.
std::string_view first_item(std::string_view code) {
  code = trim(code.substr(0, code.find('#')));
  if (!starts_with_any(code, {"(", "[", "{", "pytest.param(", "dict("})) return code;
  int depth = 0;
  for (size_t i = 0; i < code.size(); ++i) {
    if (contains("([{", code.substr(i, 1))) ++depth;
    if (contains(")]}", code.substr(i, 1)) && --depth == 0) return code.substr(0, i + 1);
  }
  return code;
}

std::optional<Kind> kind_of_comment(std::string_view item) {
  if (starts_with_any(item, {"def test", "TEST(", "TEST_F(", "TEST_P("}))
    return Kind::kDisabledTest;
  const bool is_row = std::ranges::any_of(item, llvm::isDigit) && contains(item, ",") &&
                      !contains(item.substr(0, item.find('(')), "=");
  const bool is_check = starts_with_any(
      item,
      {"assert", "torch.testing.assert", "np.testing.assert", "self.assert", "EXPECT_", "ASSERT_"});
  const bool is_call =
      item.ends_with(')') && !starts_with_any(item, {"(", "pytest.param(", "dict("});
  return (is_row && !is_call) || is_check ? std::optional(Kind::kDisabledRow) : std::nullopt;
}

std::string changed_code(const Source& source) {
  std::string code;
  for (const Line& line : source.lines) {
    if (line.is_changed) code += squeezed(line.code()) + '\n';
  }
  return code;
}

void find_commented_out(const ChangedFile& file, std::vector<WeakenedTest>& found) {
  const std::string removed = changed_code(*file.before);
  const std::string added = changed_code(*file.after);
  for (const Line& line : file.after->lines) {
    if (!line.is_changed || line.comment_at == std::string_view::npos) continue;
    const std::string_view item =
        first_item(llvm::StringRef(line.text.substr(line.comment_at)).ltrim("#/ "));
    const std::optional<Kind> kind = kind_of_comment(item);
    if (!kind || !contains(removed, squeezed(item)) || contains(added, squeezed(item))) continue;
    found.push_back(
        {*kind, file.after->path, line.number,
         fmt::format("`{}` is commented out, and no longer runs", shortened(item, 70))});
  }
}

bool always_skips(const Statement& statement) {
  const Expr& root = statement.root();
  if (statement.keyword != "@") {
    return root.is_call({"skip", "xfail", "skipTest"}) && statement.parent == statement.function;
  }
  if (is_one_of(root.text, {"skip", "expectedFailure"})) return true;
  const std::vector<const Expr*> arguments =
      root.kind == Expr::Kind::kCall ? root.arguments() : std::vector<const Expr*>();
  const bool has_condition =
      !arguments.empty() && !arguments[0]->is("=") && !arguments[0]->is_name({"True"});
  return is_one_of(root.text, {"xfail", "skipif", "skipIf"}) && !has_condition;
}

bool is_skipped(const Statement& test) {
  return std::ranges::any_of(test.decorators(), always_skips) ||
         std::ranges::any_of(test.body(), [&](const Statement& one) {
           return one.parent == &test && always_skips(one);
         });
}

std::string_view class_of(const Statement& function) {
  const Statement* owner = function.enclosing("class");
  return owner != nullptr ? owner->name() : "";
}

const Statement* same_method_in(const Source& source, const Statement& method) {
  const auto found = std::ranges::find_if(source.statements, [&](const Statement& at) {
    return at.keyword == "def" && at.name() == method.name() && class_of(at) == class_of(method);
  });
  return found != source.statements.end() ? &*found : nullptr;
}

// Two classes may each have a test of one name. One in another class is this test only if it left.
const Statement* earlier_form_of(const Statement& test, const ChangedFile& file) {
  const Statement* namesake = file.before->function(test.name());
  if (namesake == nullptr || class_of(*namesake) == class_of(test)) return namesake;
  if (const Statement* same = same_method_in(*file.before, test)) return same;
  return same_method_in(*file.after, *namesake) == nullptr ? namesake : nullptr;
}

void find_skipped(const ChangedFile& file, std::vector<WeakenedTest>& found) {
  const auto report = [&](const Statement& at, std::string_view name) {
    found.push_back({Kind::kDisabledTest, file.after->path, at.line().number,
                     fmt::format("{} is now always skipped, or allowed to fail", name)});
  };
  for (const Statement& at : file.after->statements) {
    if (!at.is_changed) continue;
    const std::string_view unit_test =
        at.root().is_call({"TEST", "TEST_F", "TEST_P"}) ? at.root().last().text : "";
    if (unit_test.starts_with("DISABLED_") &&
        has_name(file.before->tokens, {unit_test.substr(9)})) {
      report(at, unit_test.substr(9));
    }
    if (!always_skips(at)) continue;
    const Statement* test = at.keyword == "@" ? &at : at.function;
    while (test != nullptr && test->keyword == "@" && test != &file.after->statements.back())
      ++test;
    if (test == nullptr || !has_word(test->name(), {"test"})) continue;
    const Statement* before = test->keyword == "def" ? earlier_form_of(*test, file) : nullptr;
    if (before != nullptr ? !is_skipped(*before) : !test->is_changed) report(at, test->name());
  }
}

// Elsewhere a tolerance is a setting of the code itself, such as a solver's.
bool checks_results(const Source& source) {
  return source.is_test ||
         has_word(file_name(source.path),
                  {"check", "checks", "verify", "tolerance", "tolerances"}) ||
         has_name(source.tokens, {"allclose", "assert_close", "assert_allclose", "approx",
                                  "EXPECT_NEAR", "ASSERT_NEAR"});
}

}  // namespace

std::vector<WeakenedTest> weakened_tests_in(const ChangedFile& file) {
  std::vector<WeakenedTest> found = loosened_tolerances(file);
  if (file.after->is_test) {
    find_commented_out(file, found);
    find_skipped(file, found);
  }
  return found;
}

std::vector<WeakenedTest> weakened_tests(const Patch& patch) {
  const Change change(patch, std::nullopt, [](const std::string&) { return true; });
  std::vector<WeakenedTest> found;
  for (const ChangedFile& file : change.files()) {
    if (!checks_results(*file.after)) continue;
    std::vector<WeakenedTest> in_file = weakened_tests_in(file);
    find_deleted_checks(file, in_file);
    std::ranges::move(in_file, std::back_inserter(found));
  }
  return found;
}

}  // namespace kerf::review
