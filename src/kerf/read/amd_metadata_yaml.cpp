// LLVM's YAML parser is used directly, because its nodes know their lines.

#include <fmt/format.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>
#include <optional>

#include "kerf/base/error.h"
#include "kerf/base/limits.h"
#include "kerf/base/text.h"
#include "kerf/evidence/launch.h"
#include "kerf/read/amd_metadata.h"

namespace kerf::read {
namespace {

namespace yaml = llvm::yaml;

std::string text_of(yaml::Node* node) {
  const auto* scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(node);
  llvm::SmallString<64> storage;
  return scalar == nullptr ? "" : scalar->getValue(storage).str();
}

class BlockParser {
 public:
  BlockParser(const std::string& file, int64_t first_line) : file_(file), first_line_(first_line) {}

  // `text` is a string because the scanner may look at the terminator.
  AmdMetadata parse(const std::string& text) {
    sources_.setDiagHandler(
        [](const llvm::SMDiagnostic& problem, void* parser) {
          auto& first = static_cast<BlockParser*>(parser)->problem_;
          if (!first) first = problem;
        },
        this);
    yaml::Stream stream(text, sources_);
    AmdMetadata metadata;
    each_member(stream.begin()->getRoot(), [&](const std::string& key, yaml::Node* value) {
      if (key == "amdhsa.target") metadata.target = amd_target_in(text_of(value));
      if (key == "amdhsa.kernels") {
        each_item(value, [&](yaml::Node* item) { metadata.kernels.push_back(kernel(item)); });
      } else {
        skip(value, 0);
      }
    });
    if (problem_) throw malformed(nullptr, "");
    return metadata;
  }

 private:
  int64_t line_of(const yaml::Node* node) const {
    const bool placed = node != nullptr && node->getSourceRange().isValid();
    return first_line_ + (placed ? sources_.FindLineNumber(node->getSourceRange().Start) - 1 : 0);
  }

  // A syntax error comes first, as it is the cause of whatever follows it.
  Error malformed(const yaml::Node* node, const std::string& cause) const {
    return {ErrorCode::kMalformedInput,
            fmt::format("{}:{}: in .amdgpu_metadata: {}", file_,
                        problem_ ? first_line_ + problem_->getLineNo() - 1 : line_of(node),
                        problem_ ? problem_->getMessage().str() : cause),
            "Correct the listing's YAML, or write the listing again."};
  }

  template <class Visit>
  void each_member(yaml::Node* node, Visit visit) {
    auto* map = llvm::dyn_cast_or_null<yaml::MappingNode>(node);
    if (map == nullptr) throw malformed(node, "expected a map");
    for (yaml::KeyValueNode& member : *map) {
      const std::string key = text_of(member.getKey());
      if (key.empty()) throw malformed(member.getKey(), "expected a key");
      visit(key, member.getValue());
    }
  }

  template <class Visit>
  void each_item(yaml::Node* node, Visit visit) {
    auto* list = llvm::dyn_cast_or_null<yaml::SequenceNode>(node);
    if (list == nullptr) throw malformed(node, "expected a list");
    for (yaml::Node& item : *list) visit(&item);
  }

  // LLVM would skip it too, but with no limit on depth.
  void skip(yaml::Node* node, int depth) {
    if (depth > limits::kJsonDepth) throw malformed(node, "it is nested too deeply");
    if (llvm::isa_and_nonnull<yaml::SequenceNode>(node))
      each_item(node, [&](yaml::Node* item) { skip(item, depth + 1); });
    if (llvm::isa_and_nonnull<yaml::MappingNode>(node))
      each_member(node, [&](const std::string&, yaml::Node* value) { skip(value, depth + 1); });
  }

  int64_t block_size(yaml::Node* sides) {
    int64_t threads = 1;
    int axes = 0;
    each_item(sides, [&](yaml::Node* item) {
      const int64_t side = parse_integer(text_of(item)).value_or(-1);
      if (++axes > 3 || side < 0 || side > kLargestWorkgroupSide)
        throw malformed(item, "expected the 3 sides of a workgroup");
      threads *= side;
    });
    return threads;
  }

  AmdKernelEntry kernel(yaml::Node* node) {
    AmdKernelEntry entry;
    each_member(node, [&](const std::string& key, yaml::Node* value) {
      const std::string text = text_of(value);
      if (key == ".symbol") {
        entry.symbol = plain_kernel_name(text);
      } else if (key == ".reqd_workgroup_size") {
        entry.add(key, block_size(value), line_of(value));
      } else if (const std::optional<int64_t> count = parse_integer(text)) {
        entry.add(key, *count, line_of(value));
      } else if (text == "true" || text == "false") {
        entry.add(key, text == "true" ? 1 : 0, line_of(value));
      } else {
        skip(value, 0);
      }
    });
    if (entry.symbol.empty()) throw malformed(node, "a kernel has no .symbol");
    return entry;
  }

  const std::string& file_;
  int64_t first_line_;
  llvm::SourceMgr sources_;
  std::optional<llvm::SMDiagnostic> problem_;
};

}  // namespace

AmdMetadata parse_yaml_metadata(std::string_view text, const std::string& file,
                                int64_t first_line) {
  return BlockParser(file, first_line).parse(std::string(text));
}

}  // namespace kerf::read
