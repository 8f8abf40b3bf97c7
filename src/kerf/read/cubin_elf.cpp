#include "kerf/read/cubin_elf.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ELF.h>

#include <algorithm>
#include <set>
#include <string>

#include "kerf/read/cubin_records.h"

namespace kerf::read::nvidia {
namespace {

using Elf = llvm::object::ELFFile<llvm::object::ELF64LE>;

template <class T>
T checked(llvm::Expected<T> value) {
  if (!value) throw Corrupt(llvm::toString(value.takeError()));
  return std::move(*value);
}

/// Names and sections that overlap would let a small file stand for an enormous one.
class Budget {
 public:
  explicit Budget(size_t file_bytes) : left_(4 * file_bytes) {}

  std::string_view spend(std::string_view bytes) {
    if (bytes.size() > left_) throw Corrupt("its sections or names overlap");
    left_ -= bytes.size();
    return bytes;
  }

 private:
  size_t left_;
};

bool holds_bytes(std::string_view name) {
  return name.starts_with(".text.") || name.starts_with(".nv.info") || name == ".nv.compat" ||
         name == ".nv.callgraph" || name == ".note.nv.tkinfo";
}

// Its name is $KERNEL$FUNCTION.
void add_callee(std::string_view name, uint64_t offset, CubinElf& cubin) {
  if (!name.starts_with('$')) return;
  const std::string_view kernel = name.substr(1, name.find('$', 1) - 1);
  uint64_t& first = cubin.first_callee.try_emplace(kernel, offset).first->second;
  first = std::min(first, offset);
}

void add_kernels(const Elf& elf, const Elf::Elf_Shdr& table, Budget& budget, CubinElf& cubin) {
  constexpr uint8_t kEntryMark = 0x10;
  constexpr size_t kMaxKernels = 100'000;
  const llvm::StringRef names = checked(elf.getStringTableForSymtab(table));
  const auto symbols = checked(elf.symbols(&table));
  std::set<std::string_view> seen;
  for (uint32_t index = 0; index < symbols.size(); ++index) {
    const Elf::Elf_Sym& symbol = symbols[index];
    if (symbol.getType() != llvm::ELF::STT_FUNC) continue;
    const std::string_view name = budget.spend(checked(symbol.getName(names)));
    if ((symbol.st_other & kEntryMark) == 0) {
      add_callee(name, symbol.st_value, cubin);
      continue;
    }
    if (cubin.kernels.size() == kMaxKernels) throw Corrupt("it lists over 100,000 kernels");
    if (symbol.isDefined() && seen.insert(name).second) cubin.kernels.push_back({name, index});
  }
}

}  // namespace

CubinElf::Section CubinElf::section(std::string_view prefix, std::string_view kernel) const {
  const auto found = sections.find(std::string(prefix).append(kernel));
  return found == sections.end() ? Section{} : found->second;
}

CubinElf parse_cubin_elf(std::string_view bytes) {
  const Elf elf = checked(Elf::create(bytes));
  const Elf::Elf_Ehdr& header = elf.getHeader();
  if (!header.checkMagic() || header.e_machine != llvm::ELF::EM_CUDA)
    throw Corrupt("it is not an ELF file for an NVIDIA GPU");
  if (header.getFileClass() != llvm::ELF::ELFCLASS64) throw Corrupt("it is not a 64-bit ELF file");

  CubinElf cubin;
  cubin.old_abi = header.e_ident[llvm::ELF::EI_ABIVERSION] <= llvm::ELF::ELFABIVERSION_CUDA_V1;
  cubin.linked = header.e_type != llvm::ELF::ET_REL;
  cubin.version = header.e_version;
  cubin.flags = header.e_flags;

  // The program headers come last, so only they show a file that has lost its tail.
  static_cast<void>(checked(elf.program_headers()));
  Budget budget(bytes.size());
  const auto sections = checked(elf.sections());
  const llvm::StringRef names = checked(elf.getSectionStringTable(sections));
  for (const Elf::Elf_Shdr& section : sections) {
    const std::string_view name = budget.spend(checked(elf.getSectionName(section, names)));
    CubinElf::Section& kept = cubin.sections[name];
    kept = {section.sh_offset, section.sh_size, section.sh_flags, section.sh_info, {}};
    if (holds_bytes(name))
      kept.bytes = budget.spend(llvm::toStringRef(checked(elf.getSectionContents(section))));
  }
  const auto table = std::ranges::find_if(sections, [](const Elf::Elf_Shdr& section) {
    return section.sh_type == llvm::ELF::SHT_SYMTAB;
  });
  if (table == sections.end()) throw Corrupt("it has no symbol table");
  add_kernels(elf, *table, budget, cubin);
  return cubin;
}

}  // namespace kerf::read::nvidia
