#include "kerf/base/pattern.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>
#include <utility>

#include "kerf/base/text.h"

namespace kerf {

struct NamePattern::Compiled {
  explicit Compiled(const std::string& text) : regex(text) {}
  llvm::Regex regex;
};

NamePattern::NamePattern(std::string text)
    : text_(std::move(text)), compiled_(std::make_shared<Compiled>(text_)) {
  compiled_->regex.isValid(regex_problem_);
}

bool NamePattern::matches(std::string_view name) const {
  return contains(name, text_) || (regex_problem_.empty() && compiled_->regex.match(name));
}

}  // namespace kerf
