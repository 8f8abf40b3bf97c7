#include "kerf/workflow/unused_templates.h"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "kerf/base/kernel_name.h"
#include "kerf/base/text.h"
#include "kerf/review/tokens.h"
#include "kerf/simt/wording.h"

namespace kerf::workflow {
namespace {

using review::Token;

// `head` is all that comes before a body. Attributes have brackets too, but the parameters' are
// last.
std::optional<std::string_view> template_kernel_in(review::Tokens head) {
  if (!review::has_name(head, {"template"}) || !review::has_name(head, {"__global__"}))
    return std::nullopt;
  std::optional<std::string_view> name;
  int depth = 0;
  for (size_t i = 1; i < head.size(); ++i) {
    if (head[i].text == "(" && depth == 0 && head[i - 1].kind == Token::Kind::kName)
      name = head[i - 1].text;
    depth += static_cast<int>(head[i].opens()) - static_cast<int>(head[i].closes());
  }
  return name;
}

struct Definition {
  std::string_view name;
  int64_t first_line = 0;
  int64_t brace_line = 0;
};

std::vector<Definition> template_kernels_in(std::string_view text) {
  std::vector<review::Line> lines;
  bool is_continued = false;
  for (const std::string_view line : split(text, "\n")) {
    const bool is_directive = is_continued || trim(line).starts_with('#');
    is_continued = is_directive && trim(line).ends_with('\\');
    lines.push_back({is_directive ? "" : line, std::ssize(lines) + 1});
  }
  const std::vector<Token> tokens = review::tokenize(lines, review::Language::kCpp);
  std::vector<Definition> found;
  auto start = tokens.begin();
  for (auto at = start; at != tokens.end(); ++at) {
    if (!review::is_one_of(at->text, {"{", "}", ";"})) continue;
    if (const auto name = at->text == "{" ? template_kernel_in({start, at}) : std::nullopt)
      found.push_back({*name, start->line->number, at->line->number});
    start = std::next(at);
  }
  return found;
}

}  // namespace

std::vector<std::string> unused_templates(const Path& source,
                                          const std::vector<simt::Program>& kernels) {
  const std::string text = read_file(source);
  if (!contains(text, "template")) return {};
  std::map<std::string, std::set<int64_t>, std::less<>> instance_lines;
  for (const simt::Program& kernel : kernels) {
    const std::string name = bare_kernel_name(kernel.name);
    instance_lines[name.substr(name.rfind(':') + 1)].insert(
        simt::span_at(kernel, kernel.span).line);
  }
  std::vector<std::string> unused;
  for (const auto& [name, first_line, brace_line] : template_kernels_in(text)) {
    const auto instances = instance_lines.find(name);
    if (instances == instance_lines.end()) {
      if (std::ranges::count(unused, name) == 0) unused.emplace_back(name);
      continue;
    }
    // The instance may be of an overload, or of a namesake in another namespace.
    const auto line = instances->second.lower_bound(first_line);
    if (line == instances->second.end() || *line > brace_line)
      unused.push_back(fmt::format("{} on line {}", name, first_line));
  }
  return unused;
}

}  // namespace kerf::workflow
