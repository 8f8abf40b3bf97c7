#include "kerf/read/assembly_code.h"

#include <fmt/format.h>
#include <algorithm>
#include <optional>

#include "kerf/base/files.h"
#include "kerf/base/text.h"
#include "kerf/evidence/listing_address.h"
#include "kerf/read/assembly_text.h"

namespace kerf::read {
namespace {

std::optional<int64_t> take_integer(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trim(text.substr(word.size()));
  return parse_integer(word);
}

// .loc 0 1 65 is_stmt 1 ; inner.h:1:65 @[ kernel.hip:2:152 @[ kernel.hip:9:3 ] ]
std::string source_of(const AssemblyLine& loc, const AssemblyFiles& files) {
  std::string_view operands = loc.operands;
  const auto file = files.by_number.find(take_integer(operands).value_or(-1));
  const std::optional<int64_t> line = take_integer(operands);
  if (file == files.by_number.end() || !line) return "";
  std::string source = fmt::format("{}:{}", file->second, *line);
  const std::vector<std::string_view> frames = split(loc.comment, "@[");
  for (size_t i = 1; i < frames.size(); ++i) {
    std::string_view frame = trim(frames[i].substr(0, frames[i].find(" ]")));
    // The column is left out when it is 0.
    if (const std::string_view shorter = frame.substr(0, frame.rfind(':'));
        parse_integer(shorter.substr(shorter.rfind(':') + 1)))
      frame = shorter;
    const std::string_view name = frame.substr(0, frame.rfind(':'));
    const auto known = files.by_name.find(name);
    source += fmt::format(" -> {}{}", known == files.by_name.end() ? name : known->second,
                          frame.substr(name.size()));
  }
  return source;
}

using Labels = std::map<std::string_view, std::vector<int64_t>>;

// `1b` and `1f` are the nearest `1:` before and after.
std::optional<int64_t> find_label(const Labels& labels, std::string_view name, int64_t from) {
  if (const auto named = labels.find(name); named != labels.end()) return named->second.front();
  const auto numbered = labels.find(name.substr(0, name.size() - 1));
  if (numbered == labels.end()) return std::nullopt;
  const std::vector<int64_t>& places = numbered->second;
  const auto after = std::ranges::upper_bound(places, from);
  if (name.ends_with('f') && after != places.end()) return *after;
  if (name.ends_with('b') && after != places.begin()) return *std::prev(after);
  return std::nullopt;
}

}  // namespace

// .file 1 "folder" "name" md5 0x...   or   .file 1 "path"
void AssemblyFiles::add(std::string_view operands) {
  const std::optional<int64_t> number = take_integer(operands);
  const std::vector<std::string> strings =
      quoted_strings(operands.substr(0, operands.find(" source \"")));
  if (!number || strings.empty()) return;
  const std::string path =
      strings.size() == 1 ? strings[0] : (Path(strings[0]) / strings[1]).string();
  by_number[*number] = path;
  by_name.emplace(strings.back(), path);
  by_name.emplace(Path(path).filename().string(), path);
}

std::vector<CodeRow> read_assembly_rows(std::string_view text, int64_t first_line,
                                        const AssemblyFiles& files) {
  std::vector<CodeRow> rows;
  Labels labels;
  std::string source;
  AssemblyLines lines(text, first_line);
  for (AssemblyLine line; lines.next(line);) {
    if (!line.label.empty()) labels[line.label].push_back(listing_address(line.number));
    if (line.word == ".loc") source = source_of(line, files);
    if (!is_instruction(line)) continue;
    rows.push_back({.instruction = isa::parse_instruction(line.statement),
                    .code_line = std::ssize(rows),
                    .address = listing_address(line.number),
                    .source = source,
                    .position = line.number,
                    .may_have_run = true});
  }
  for (CodeRow& row : rows) {
    isa::Instruction& branch = row.instruction;
    if (branch.op != isa::Op::kBranch) continue;
    const std::string_view operand =
        std::string_view(branch.text).substr(branch.text.find_last_of(" \t,") + 1);
    const std::optional<int64_t> target = find_label(labels, operand, row.address);
    const auto next =
        target ? std::ranges::lower_bound(rows, *target, {}, &CodeRow::address) : rows.end();
    branch.branch_offset =
        next == rows.end() ? std::nullopt : std::optional(next->address - row.address);
  }
  return rows;
}

}  // namespace kerf::read
