#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "kerf/evidence/code.h"
#include "kerf/read/elf_file.h"

namespace llvm {
class DWARFContext;
}

namespace kerf::read {

/// The source lines of an ELF file, which must outlive this. Damaged tables give no lines, or an
/// error.
class DwarfLines {
 public:
  explicit DwarfLines(const ElfFile& file);

  /// Sets the `source` of rows that lie in order in one section. Threads may share it.
  void annotate(size_t section, std::vector<CodeRow>& rows) const;

 private:
  void look_up(size_t section, std::vector<CodeRow>& rows) const;

  std::string place_;
  mutable bool faulted_ = false;
  mutable std::mutex mutex_;
  std::shared_ptr<llvm::DWARFContext> context_;
};

}  // namespace kerf::read
