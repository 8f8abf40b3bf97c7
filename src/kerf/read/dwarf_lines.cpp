#include "kerf/read/dwarf_lines.h"

#include <fmt/format.h>
#include <llvm/DebugInfo/DWARF/DWARFCompileUnit.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/Endian.h>
#include <unordered_map>

#include "kerf/read/unpack_budget.h"

namespace kerf::read {
namespace {

using PathKind = llvm::DILineInfoSpecifier::FileLineInfoKind;
using LineTable = llvm::DWARFDebugLine::LineTable;

// LLVM allocates whatever size a compressed section claims.
void check_compressed_sections(const ElfFile& file) {
  constexpr size_t kSizeAt = 8;
  UnpackBudget budget;
  for (const ElfFile::Section& section : file.sections()) {
    if (!section.is_compressed || section.contents.size() < kSizeAt + 8) continue;
    budget.spend(section.contents.size(),
                 llvm::support::endian::read64le(&section.contents[kSizeAt]), file.place());
  }
}

/// LLVM's `getInliningInfoForAddress` gives the same frames, but builds every path anew for each
/// address, which takes longer than all else that kerf does with an instruction.
class Frames {
 public:
  Frames(llvm::DWARFUnit& unit, const LineTable& table) : unit_(unit), table_(table) {}

  std::string at(uint32_t row, uint64_t address) {
    const std::string& file = file_name(table_.Rows[row].File);
    if (file.empty()) return "";
    return fmt::format("{}:{}{}", file, table_.Rows[row].Line,
                       callers(unit_.getSubroutineForAddress(address)));
  }

 private:
  const std::string& file_name(uint64_t index) {
    const auto [name, is_new] = files_.try_emplace(index);
    if (is_new) {
      table_.getFileNameByIndex(index, unit_.getCompilationDir(), PathKind::AbsoluteFilePath,
                                name->second);
    }
    return name->second;
  }

  const std::string& callers(llvm::DWARFDie inner) {
    const auto [text, is_new] = callers_.try_emplace(inner.getDebugInfoEntry());
    for (; is_new && inner && !inner.isSubprogramDIE(); inner = inner.getParent()) {
      if (!inner.isSubroutineDIE()) continue;
      uint32_t file = 0;
      uint32_t line = 0;
      uint32_t unused = 0;
      inner.getCallerFrame(file, line, unused, unused);
      if (const std::string& name = file_name(file); !name.empty())
        text->second += fmt::format(" -> {}:{}", name, line);
    }
    return text->second;
  }

  llvm::DWARFUnit& unit_;
  const LineTable& table_;
  std::unordered_map<uint64_t, std::string> files_;
  std::unordered_map<const llvm::DWARFDebugInfoEntry*, std::string> callers_;
};

}  // namespace

DwarfLines::DwarfLines(const ElfFile& file) : place_(file.place()) {
  if (file.section(".debug_line") == nullptr) return;
  check_compressed_sections(file);
  context_ = llvm::DWARFContext::create(file.checked_object(),
                                        llvm::DWARFContext::ProcessDebugRelocations::Process,
                                        nullptr, "", llvm::consumeError, llvm::consumeError);
}

void DwarfLines::annotate(size_t section, std::vector<CodeRow>& rows) const {
  if (!context_ || rows.empty()) return;
  const std::scoped_lock lock(mutex_);
  // LLVM 22 does not check the forms in a line table's header, and faults on an unknown one.
  llvm::CrashRecoveryContext::Enable();
  faulted_ = faulted_ || !llvm::CrashRecoveryContext().RunSafely([&] { look_up(section, rows); });
  if (faulted_) throw corrupt_binary(place_, "its debug information is damaged");
}

void DwarfLines::look_up(size_t section, std::vector<CodeRow>& rows) const {
  llvm::DWARFUnit* unit = context_->getCompileUnitForCodeAddress(rows.front().address);
  const LineTable* table = unit == nullptr ? nullptr : context_->getLineTableForUnit(unit);
  if (table == nullptr) return;
  Frames frames(*unit, *table);
  uint32_t last = table->UnknownRowIndex;
  std::string source;
  for (CodeRow& row : rows) {
    const auto address = static_cast<uint64_t>(row.address);
    const uint32_t line = table->lookupAddress({address, section});
    if (line != last) source = line == table->UnknownRowIndex ? "" : frames.at(line, address);
    last = line;
    row.source = source;
  }
}

}  // namespace kerf::read
