#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/text.h"
#include "kerf/review/rules.h"

namespace kerf::review {
namespace {

using Kind = Expr::Kind;

bool is_test_function(const Statement& function) {
  return function.keyword == "def" && function.name().starts_with("test_") &&
         function.function == nullptr && function.source->is_test &&
         std::ranges::none_of(function.decorators(), [](const Statement& decorator) {
           return mentions(decorator.tokens, {"fixture"});
         });
}

/// Weakest first.
enum class Checks { kNothing, kPerhaps, kYes };

Checks checks_of(const Statement& function, Scan& scan, int depth = 0);

constexpr int kDeepest = 3;

// A function named as a check may only return its verdict.
Checks checks_of_checker(const Expr& call, const Statement& caller, Scan& scan, int depth) {
  if (call.receiver() != nullptr || depth >= kDeepest) return Checks::kYes;
  const Statement* callee = caller.source->function(call.text);
  if (callee == nullptr) callee = scan.imports.find(*caller.source, call.text);
  if (callee == nullptr || callee->keyword != "def" || !callee->is_complete()) {
    return mentions(call.tokens, {"atol", "rtol"}) ? Checks::kPerhaps : Checks::kYes;
  }
  const bool returns = std::ranges::any_of(own_statements(*callee), [](const Statement* one) {
    return one->keyword == "return" && !one->root().tokens.empty();
  });
  return returns ? checks_of(*callee, scan, depth + 1) : Checks::kYes;
}

Checks checks_of_call(const Expr& call, const Statement& caller, Scan& scan, int depth) {
  if (has_word(call.text, {"assert", "expect", "raises", "warns", "fail", "exit", "filecheck"})) {
    return Checks::kYes;
  }
  if (has_word(call.text, {"check", "verify", "validate", "compare"})) {
    return checks_of_checker(call, caller, scan, depth);
  }
  // A fixture, or what it gives, may check for the test.
  if (caller.parameter(call.leftmost().text) != nullptr && !call.leftmost().is_name({"self"})) {
    return Checks::kPerhaps;
  }
  if (call.receiver() != nullptr && !call.receiver()->is_name({"self"})) return Checks::kNothing;
  const Statement* callee = caller.source->function(call.text);
  if (callee == nullptr || !callee->is_complete()) {
    if (has_word(call.text, {"perftest", "perf", "bench", "timeit"})) return Checks::kPerhaps;
    const bool is_helper =
        starts_with_any(call.text, {"_", "run_", "test_"}) || has_word(call.text, {"test"});
    return is_helper ? Checks::kYes : Checks::kNothing;
  }
  if (caller.contains(*callee) || callee->is_device_function) return Checks::kNothing;
  return depth < kDeepest ? checks_of(*callee, scan, depth + 1) : Checks::kPerhaps;
}

Checks checks_of(const Statement& function, Scan& scan, int depth) {
  const Tokens tokens = function.all_tokens();
  if (has_name(tokens, {"assert", "raise"})) return Checks::kYes;
  // A test that compiles a kernel, or says that it only has to run, fails by an exception.
  const bool is_smoke_test = mentions(tokens, {"jit", "compile", "benchmark"});
  Checks most =
      is_smoke_test || has_word(function.name(),
                                {"import", "imports", "compile", "compiles", "builds", "accepts",
                                 "accepted", "allowed", "valid", "ok", "no", "not", "noop", "runs"})
          ? Checks::kPerhaps
          : Checks::kNothing;
  std::set<std::string_view> seen;
  for (const Expr& node : function.all_nodes()) {
    if (most == Checks::kYes || node.kind != Kind::kCall || !seen.insert(node.text).second)
      continue;
    most = std::max(most, checks_of_call(node, function, scan, depth));
  }
  return most;
}

// FileCheck reads the test's output against its `# CHECK:` comments.
bool is_file_checked(const Statement& test) {
  constexpr ptrdiff_t kLinesAround = 5;
  const std::vector<Line>& lines = test.source->lines;
  const ptrdiff_t first = &test.line() - lines.data() - kLinesAround;
  const ptrdiff_t last = test.all_tokens().back().line - lines.data() + kLinesAround;
  return std::any_of(lines.begin() + std::max<ptrdiff_t>(first, 0),
                     lines.begin() + std::min(last, std::ssize(lines)),
                     [](const Line& line) { return contains(line.text, "# CHECK"); });
}

// Its name, docstring or comments say that all it asks for is no exception.
bool is_meant_only_to_run(const Statement& test) {
  return std::any_of(&test.line(), test.all_tokens().back().line + 1, [](const Line& line) {
    std::string text = to_lower(line.text);
    std::ranges::replace(text, '_', ' ');
    return contains_any(text, {"smoke", "no exception", "no error", "no crash", "not raise",
                               "n't raise", "not crash", "n't crash", "not throw", "without error",
                               "without raising", "without crash"});
  });
}

// Reports a new test that took over the rest of an old one's body.
bool is_cut_in_two(const Statement& test, const ChangedFile& file, Scan& scan) {
  if (!test.is_changed || file.before->function(test.name()) != nullptr) return false;
  const auto is_old = [](const Statement& statement) { return !statement.line().is_changed; };
  const auto taken = std::ranges::find_if(test.body(), is_old);
  if (taken == test.body().end()) return false;
  const Statement* was = file.before->statement_at(taken->line().other_number);
  if (was == nullptr || was->function == nullptr || !is_test_function(*was->function)) return false;
  const std::string_view old_name = was->function->name();
  const Statement* cut = file.after->statement_at(was->function->line().other_number);
  if (was->function->is_changed || cut == nullptr) cut = file.after->function(old_name);
  if (cut == nullptr || cut->name() != old_name) return false;
  // After a rename, the name may live on in another class.
  if (was->function->is_changed && cut->parent != test.parent) return false;
  // A diff can pair the old test's last lines with a new test that ends the same way.
  const auto is_still_there = [&](const Statement& statement) {
    return !is_old(statement) ||
           contains(spelling_of(cut->all_tokens()), spelling_of(statement.tokens));
  };
  const auto lost = std::ranges::find_if_not(test.body(), is_still_there);
  if (lost == test.body().end()) return false;
  const bool was_reworked = std::ranges::any_of(cut->body(), &Statement::is_changed);
  scan.add(test, {was_reworked && checks_of(*cut, scan) == Checks::kYes ? kNote : kShouldFix,
                  fmt::format("{} is inserted in the middle of {}, whose body from line {} on now "
                              "runs under the new name. Move the new test below it.",
                              test.name(), old_name, lost->line().number)});
  return true;
}

}  // namespace

void test_cannot_fail(const Statement& function, const ChangedFile& file, Scan& scan) {
  if (!is_test_function(function) || is_cut_in_two(function, file, scan)) return;
  if (!function.is_complete()) return;
  const Checks checks = checks_of(function, scan);
  const Statement* before = file.before->function(function.name());
  if (checks == Checks::kYes || is_file_checked(function) || is_meant_only_to_run(function) ||
      (before != nullptr && checks_of(*before, scan) == checks))
    return;
  scan.add(
      function,
      {checks == Checks::kNothing ? kShouldFix : kNote,
       fmt::format("{} has no assert and calls no check that {}, so it {} whatever the result is. "
                   "Assert on the result.",
                   function.name(), checks == Checks::kNothing ? "raises" : "is seen to raise",
                   checks == Checks::kNothing ? "passes" : "may pass"),
       std::string(function.name())});
}

void test_returns_result(const Statement& function, const ChangedFile& /*file*/, Scan& scan) {
  if (!is_test_function(function)) return;
  for (const Statement* at : own_statements(function)) {
    const Expr& value = at->root();
    if (at->keyword != "return" || !at->is_changed || value.tokens.empty()) continue;
    if (value.is_name({"None", "True"})) continue;
    if (value.kind == Kind::kCall && checks_of_call(value, function, scan, 0) == Checks::kYes)
      continue;
    const bool is_verdict =
        value.is_comparison() || value.is_name({"False"}) || value.is_call({"allclose"});
    const bool checks = !function.is_complete() || checks_of(function, scan) == Checks::kYes;
    if (checks && !is_verdict) continue;
    scan.add(*at, {kShouldFix,
                   fmt::format(
                       "{} returns `{}`, and pytest passes a test whatever it returns. Assert it.",
                       function.name(), value.excerpt()),
                   std::string(function.name())});
    return;
  }
}

}  // namespace kerf::review
