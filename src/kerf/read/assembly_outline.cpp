#include "kerf/read/assembly_outline.h"

#include <fmt/format.h>
#include <optional>
#include <set>

#include "kerf/base/error.h"
#include "kerf/base/text.h"
#include "kerf/read/assembly_text.h"

namespace kerf::read {
namespace {

std::string_view first_operand(const AssemblyLine& line) {
  return unquoted(trim(line.operands.substr(0, line.operands.find(','))));
}

// A label starts a function if it is declared as one, which may happen after it.
std::set<std::string_view> function_names(std::string_view text) {
  std::set<std::string_view> names;
  AssemblyLines lines(text, 1);
  for (AssemblyLine line; lines.next(line);) {
    if (line.word == ".amdhsa_kernel" || line.word == ".globl" || line.word == ".global" ||
        (line.word == ".type" && line.operands.ends_with("function")))
      names.insert(first_operand(line));
  }
  return names;
}

class Outliner {
 public:
  Outliner(std::string_view text, const std::string& file)
      : file_(file), lines_(text, 1), function_names_(function_names(text)) {}

  std::vector<AssemblyOutline> run() {
    for (AssemblyLine line; lines_.next(line);) {
      if (function_names_.contains(line.label)) {
        function_ = &(outline().functions[line.label] = {line.whole, line.number});
        comments_are_kernels_ = false;
      }
      if (contains(line.comment, "-- Begin function")) outline().is_from_compiler = true;
      if (line.word.starts_with('.')) {
        read_directive(line);
      } else if (function_ != nullptr && is_instruction(line)) {
        function_->text = {function_->text.begin(), line.whole.end()};
        ++function_->instructions;
        if (macros_.contains(line.word) || depth_ > 0) function_->is_expanded = false;
      } else if (comments_are_kernels_) {
        read_comment(line);
      }
    }
    return std::move(outlines_);
  }

 private:
  AssemblyOutline& outline() { return outlines_.back(); }

  /// Visits each line up to `end`, and gives the text before that.
  template <class Visit>
  std::string_view read_block(const AssemblyLine& start, std::string_view end, Visit visit) {
    for (AssemblyLine line; lines_.next(line); visit(line)) {
      if (line.word.starts_with(end)) return {start.whole.end(), line.whole.begin()};
    }
    throw Error(ErrorCode::kMalformedInput,
                fmt::format("{}:{}: truncated: {} has no {}", file_, start.number, start.word, end),
                "Copy or write the listing again.");
  }

  void read_directive(const AssemblyLine& line) {
    const auto ignore = [](const AssemblyLine&) {};
    const std::string_view word = line.word;
    if (word == ".amdgcn_target") {
      function_ = nullptr;
      comments_are_kernels_ = false;
      if (!outline().target.empty()) outlines_.emplace_back();
      outline().target = amd_target_in(line.operands);
    } else if (word == ".file") {
      outline().files.add(line.operands);
    } else if (word == ".ident" && outline().compiler.empty()) {
      outline().compiler = printable(unquoted(line.operands));
      outline().compiler_line = line.number;
    } else if (word == ".amdhsa_kernel") {
      read_descriptor(line);
    } else if (word == ".amdgpu_metadata") {
      const std::string_view yaml = read_block(line, ".end_amdgpu_metadata", ignore);
      AmdMetadata more = parse_yaml_metadata(yaml, file_, line.number);
      outline().has_metadata = true;
      outline().metadata.target = more.target;
      for (AmdKernelEntry& entry : more.kernels)
        outline().metadata.kernels.push_back(std::move(entry));
    } else if (word == ".macro") {
      macros_.insert(line.operands.substr(0, line.operands.find_first_of(" \t,")));
      read_block(line, ".endm", ignore);
    } else if (word == ".size" && outline().functions.contains(first_operand(line))) {
      function_ = nullptr;
    } else {
      follow_expansion(word);
    }
  }

  void follow_expansion(std::string_view word) {
    if (starts_with_any(word, {".if", ".rept", ".irp"})) ++depth_;
    if (depth_ > 0 && (word == ".endif" || word == ".endr")) --depth_;
    if (function_ != nullptr && (word == ".include" || macros_.contains(word)))
      function_->is_expanded = false;
  }

  void read_descriptor(const AssemblyLine& start) {
    AmdKernelEntry entry{.symbol = std::string(first_operand(start))};
    std::set<std::string_view> left_out(kSizeDirectives.begin(), kSizeDirectives.end());
    read_block(start, ".end_amdhsa_kernel", [&](const AssemblyLine& line) {
      left_out.erase(line.word);
      // A macro may give any of them.
      if (!line.word.empty() && !line.word.starts_with(".amdhsa_")) left_out.clear();
      if (const std::optional<int64_t> value = parse_integer(line.operands))
        entry.add(line.word, *value, line.number);
    });
    for (const std::string_view directive : left_out) entry.add(directive, 0, start.number);
    outline().descriptors.push_back(std::move(entry));
    comments_are_kernels_ = true;
  }

  // ; codeLenInByte = 144    ; Occupancy: 8
  void read_comment(const AssemblyLine& line) {
    const size_t end = line.comment.find_first_of(":=");
    if (end == std::string_view::npos) return;
    if (const std::optional<int64_t> value = parse_integer(trim(line.comment.substr(end + 1))))
      outline().descriptors.back().add(trim(line.comment.substr(0, end)), *value, line.number);
  }

  const std::string& file_;
  AssemblyLines lines_;
  std::set<std::string_view> function_names_;
  std::set<std::string_view> macros_;
  std::vector<AssemblyOutline> outlines_{1};
  AssemblyOutline::Function* function_ = nullptr;
  int64_t depth_ = 0;  ///< Of conditions and repeats.
  bool comments_are_kernels_ = false;
};

}  // namespace

std::vector<AssemblyOutline> outline_assembly(std::string_view text, const std::string& file) {
  return Outliner(text, file).run();
}

}  // namespace kerf::read
