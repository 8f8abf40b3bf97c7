#include "kerf/read/dwarf_lines.h"

#include <fmt/format.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Support/Endian.h>
#include <algorithm>

#include "kerf/read/unpack_budget.h"

namespace kerf::read {
namespace {

using PathKind = llvm::DILineInfoSpecifier::FileLineInfoKind;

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

std::string frames_at(llvm::DWARFContext& context, llvm::object::SectionedAddress address) {
  const llvm::DIInliningInfo frames =
      context.getInliningInfoForAddress(address, {PathKind::AbsoluteFilePath});
  std::string source;
  for (uint32_t i = 0; i < frames.getNumberOfFrames(); ++i) {
    const llvm::DILineInfo& frame = frames.getFrame(i);
    if (frame.FileName == llvm::DILineInfo::BadString) continue;
    source += fmt::format("{}{}:{}", source.empty() ? "" : " -> ", frame.FileName, frame.Line);
  }
  return source;
}

}  // namespace

DwarfLines::DwarfLines(const ElfFile& file) {
  if (file.section(".debug_line") == nullptr) return;
  check_compressed_sections(file);
  context_ = llvm::DWARFContext::create(file.object(),
                                        llvm::DWARFContext::ProcessDebugRelocations::Process,
                                        nullptr, "", llvm::consumeError, llvm::consumeError);
}

void DwarfLines::annotate(size_t section, std::vector<CodeRow>& rows) const {
  if (!context_ || rows.empty()) return;
  const std::scoped_lock lock(mutex_);
  const auto first = static_cast<uint64_t>(rows.front().address);
  const auto last = static_cast<uint64_t>(rows.back().address);
  // Frames are slow to find, and change only where the line table has a row.
  const llvm::DILineInfoTable table = context_->getLineInfoForAddressRange(
      {first, section}, last - first + 1, {PathKind::RawValue});
  const auto* change = table.begin();
  std::string source;
  for (CodeRow& row : rows) {
    const auto address = static_cast<uint64_t>(row.address);
    const auto* next =
        std::find_if(change, table.end(), [&](const auto& line) { return line.first > address; });
    if (next != change) source = frames_at(*context_, {address, section});
    change = next;
    row.source = source;
  }
}

}  // namespace kerf::read
