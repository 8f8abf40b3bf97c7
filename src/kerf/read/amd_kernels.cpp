#include "kerf/read/amd_kernels.h"

#include <fmt/format.h>
#include <algorithm>
#include <list>
#include <mutex>
#include <utility>

#include "kerf/base/text.h"
#include "kerf/evidence/shared_citation.h"
#include "kerf/read/amd_code_object.h"
#include "kerf/read/amd_disassembler.h"
#include "kerf/read/dwarf_lines.h"

namespace kerf::read {
namespace {

struct Source {
  std::string file;
  std::string member;
  AmdKernels::Load load;

  std::string place() const { return member.empty() ? file : fmt::format("{}({})", file, member); }
};

struct Opened {
  explicit Opened(const Source& from) : source(&from), elf(from.load(), from.place()), lines(elf) {}

  const Source* source;
  ElfFile elf;
  DwarfLines lines;
};

}  // namespace

/// The code objects last decoded from. Only these keep decompressed bytes and DWARF in memory.
class OpenCodeObjects {
 public:
  std::shared_ptr<const Opened> open(const Source& source) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(
        recent_, [&](const auto& opened) { return opened->source == &source; });
    if (found == recent_.end()) {
      while (recent_.size() >= kMostOpen || heap_bytes() > kMostHeapBytes) recent_.pop_back();
      recent_.push_front(std::make_shared<const Opened>(source));
    } else {
      recent_.splice(recent_.begin(), recent_, found);
    }
    return recent_.front();
  }

 private:
  static constexpr size_t kMostOpen = 4;
  static constexpr size_t kMostHeapBytes = size_t{256} << 20;

  // The newest is left out, so that its bundle is still there for the next object in it.
  size_t heap_bytes() const {
    size_t total = 0;
    for (const auto& opened : recent_) {
      if (opened != recent_.front()) total += opened->elf.bytes().heap_bytes;
    }
    return total;
  }

  std::mutex mutex_;
  std::list<std::shared_ptr<const Opened>> recent_;
};

namespace {

// A kernel with preloaded arguments opens with a stub for older firmware, which jumps to byte 256.
// The s_nop between them never run.
void drop_preload_padding(std::vector<CodeRow>& rows) {
  constexpr int64_t kEntryOffset = 256;
  const auto entry = std::ranges::find_if(
      rows, [&](const CodeRow& row) { return row.address - rows.front().address >= kEntryOffset; });
  if (entry == rows.end() || entry->address - rows.front().address != kEntryOffset) return;
  auto padding = entry;
  while (padding != rows.begin() && std::prev(padding)->instruction.text == "s_nop 0") --padding;
  if (padding == rows.begin()) return;
  if (std::prev(padding)->instruction.text == fmt::format("s_branch {}", entry - padding))
    rows.erase(padding, entry);
}

struct ReadCode {
  std::shared_ptr<OpenCodeObjects> objects;
  std::shared_ptr<const Source> source;
  CodeRange range;
  std::string symbol;
  std::string arch;
  int64_t wave_size;

  Code operator()() const {
    const std::shared_ptr<const Opened> opened = objects->open(*source);
    const ElfFile::Section& section = opened->elf.sections().at(range.section);
    Code code{
        .file = source->file,
        .form = Code::Form::kBinary,
        .member = source->member,
        .name = readable_kernel_name(symbol),
        .symbol = symbol,
        .rows = disassemble(section.contents.substr(range.offset, range.size),
                            static_cast<int64_t>(section.address + range.offset), arch, wave_size)};
    drop_preload_padding(code.rows);
    opened->lines.annotate(range.section, code.rows);
    return code;
  }
};

}  // namespace

AmdKernels::AmdKernels(Compiled& into, std::optional<std::string> arch)
    : into_(into), arch_(std::move(arch)), open_(std::make_shared<OpenCodeObjects>()) {}

bool AmdKernels::wants(const std::string& target) {
  if (!arch_ || amd_arch_of(*arch_) == amd_arch_of(target)) return true;
  unwanted_.insert(target);
  return false;
}

void AmdKernels::add(const std::string& member, Load load) {
  constexpr uint64_t kLargestKernel = 4 * limits::kCodeRows;
  const auto source = std::make_shared<const Source>(Source{file(), member, std::move(load)});
  const ElfFile elf(source->load(), source->place());
  if (elf.abi_version() == 0) {
    skip(member, "it is not an HSA code object of version 3 or later");
    return;
  }
  const AmdCodeObject object = parse_amd_code_object(elf);
  if (!object.kernels.empty() && !object.compiler.empty() &&
      compilers_.insert(object.compiler).second) {
    compiler_cites_.push_back({.file = file(), .member = member});
  }
  const bool decodes = can_disassemble(amd_arch_of(object.target));
  if (!decodes) skip(member, "LLVM cannot decode " + object.target + ", so only counts are read");
  for (const auto& [entry, range] : object.kernels) {
    const uint64_t address = elf.sections()[range.section].address + range.offset;
    if (address > limits::kClock) throw corrupt_binary(elf.place(), "an address is out of range");
    const Citation cite{.file = file(), .member = member, .address = address};
    CompiledKernel kernel = describe_amd_kernel(entry, object.target, cite);
    kernel.code_bytes = {static_cast<int64_t>(range.size), Kind::kStatic, {cite}};
    if (range.size > kLargestKernel) {
      skip(member, fmt::format("{} is past the limit of {} bytes of code, so only counts are read",
                               shortened(kernel.name, 80), with_commas(kLargestKernel)));
    } else if (decodes && range.size >= 4) {
      kernel.read_code =
          ReadCode{open_, source, range, kernel.symbol, kernel.arch, kernel.wave_size.value_or(0)};
    }
    if (into_.kernels.size() >= kMostKernelsCitedInFull) share_citation(kernel);
    into_.kernels.push_back(std::move(kernel));
  }
}

void AmdKernels::skip(const std::string& member, const std::string& why) {
  into_.skipped.push_back({file(), Source{file(), member}.place() + ": " + why});
}

void AmdKernels::finish() {
  if (!compilers_.empty()) {
    into_.compiler = {join({compilers_.begin(), compilers_.end()}, "; "), Kind::kStatic,
                      compiler_cites_};
  }
  if (!into_.kernels.empty()) return;
  if (!into_.skipped.empty()) {
    throw Error(ErrorCode::kNoArtifact, into_.skipped.front().reason,
                "Give a linked program or library, or a code object, that holds machine code.");
  }
  if (!unwanted_.empty()) {
    throw Error(ErrorCode::kNoArtifact, file() + ": it has no GPU kernel for " + *arch_,
                "It has code for " + join({unwanted_.begin(), unwanted_.end()}, ", ") + '.');
  }
}

}  // namespace kerf::read
