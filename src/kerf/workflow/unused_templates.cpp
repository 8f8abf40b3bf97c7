#include "kerf/workflow/unused_templates.h"

#include <algorithm>
#include <optional>
#include <set>

#include "kerf/base/kernel_name.h"
#include "kerf/base/text.h"
#include "kerf/review/tokens.h"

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

}  // namespace

std::vector<std::string> unused_templates(const Path& source,
                                          const std::vector<simt::Program>& kernels) {
  const std::string text = read_file(source);
  if (!contains(text, "template")) return {};
  std::vector<review::Line> lines;
  for (const std::string_view line : split(text, "\n")) lines.push_back({line});
  const std::vector<Token> tokens = review::tokenize(lines, review::Language::kCpp);
  std::set<std::string> unused;
  auto start = tokens.begin();
  for (auto at = start; at != tokens.end(); ++at) {
    if (!review::is_one_of(at->text, {"{", "}", ";"})) continue;
    if (const auto name = at->text == "{" ? template_kernel_in({start, at}) : std::nullopt)
      unused.emplace(*name);
    start = std::next(at);
  }
  for (const simt::Program& kernel : kernels) {
    const std::string name = bare_kernel_name(kernel.name);
    unused.erase(name.substr(name.rfind(':') + 1));
  }
  return {unused.begin(), unused.end()};
}

}  // namespace kerf::workflow
