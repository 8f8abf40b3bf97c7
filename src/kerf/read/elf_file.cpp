#include "kerf/read/elf_file.h"

#include <llvm/Object/ELFObjectFile.h>
#include <algorithm>
#include <tuple>
#include <utility>

namespace kerf::read {
namespace {

namespace elf = llvm::ELF;
using Object = llvm::object::ELF64LEObjectFile;

template <class T>
T take(llvm::Expected<T> value, const std::string& place) {
  if (!value) throw corrupt_binary(place, llvm::toString(value.takeError()));
  return std::move(*value);
}

const llvm::object::ELF64LEFile& tables_of(const llvm::object::ObjectFile& object) {
  return llvm::cast<Object>(object).getELFFile();
}

}  // namespace

std::optional<uint16_t> elf_machine(std::string_view head) {
  constexpr size_t kAt = offsetof(elf::Elf64_Ehdr, e_machine);
  if (!head.starts_with(elf::ElfMagic)) return std::nullopt;
  return head.size() < kAt + 2 ? 0 : llvm::support::endian::read16le(&head[kAt]);
}

ElfFile::ElfFile(Bytes bytes, std::string place)
    : bytes_(aligned_for_elf(std::move(bytes))), place_(std::move(place)) {
  const std::string_view all = bytes_.view;
  if (all.size() < sizeof(elf::Elf64_Ehdr) || !elf_machine(all))
    throw corrupt_binary(place_, "it has no whole ELF header");
  if (all[elf::EI_CLASS] != elf::ELFCLASS64 || all[elf::EI_DATA] != elf::ELFDATA2LSB) {
    throw Error(
        ErrorCode::kMalformedInput, place_ + ": it is not 64-bit little-endian ELF",
        "GPU code and the programs that embed it are: check that it is the file you meant.");
  }
  object_ = std::make_shared<Object>(take(Object::create({all, ""}), place_));
  const auto& tables = tables_of(*object_);
  const auto headers = take(tables.sections(), place_);
  const llvm::StringRef names = take(tables.getSectionStringTable(headers), place_);
  for (const auto& header : headers) {
    const bool is_empty = header.sh_type == elf::SHT_NOBITS || header.sh_type == elf::SHT_NULL;
    sections_.push_back(
        {take(tables.getSectionName(header, names), place_), header.sh_addr,
         is_empty ? "" : llvm::toStringRef(take(tables.getSectionContents(header), place_)),
         (header.sh_flags & elf::SHF_COMPRESSED) != 0});
  }
}

uint32_t ElfFile::flags() const { return tables_of(*object_).getHeader().e_flags; }

uint8_t ElfFile::abi_version() const { return bytes_.view[elf::EI_ABIVERSION]; }

const ElfFile::Section* ElfFile::section(std::string_view name) const {
  const auto found = std::ranges::find(sections_, name, &Section::name);
  return found == sections_.end() ? nullptr : &*found;
}

const llvm::object::ObjectFile& ElfFile::checked_object() const {
  const auto& tables = tables_of(*object_);
  for (const auto& header : take(tables.sections(), place_)) {
    if (header.sh_type == elf::SHT_RELA) {
      std::ignore = take(tables.relas(header), place_);
    } else if (header.sh_type == elf::SHT_REL) {
      std::ignore = take(tables.rels(header), place_);
    } else if (header.sh_type != elf::SHT_CREL) {
      continue;
    }
    std::ignore = take(tables.getSection(header.sh_link), place_);
  }
  return *object_;
}

std::vector<ElfFile::Symbol> ElfFile::symbols() const {
  const auto& tables = tables_of(*object_);
  const auto headers = take(tables.sections(), place_);
  std::vector<Symbol> symbols;
  for (const uint32_t type : {elf::SHT_SYMTAB, elf::SHT_DYNSYM}) {
    const auto* table =
        std::ranges::find_if(headers, [&](const auto& header) { return header.sh_type == type; });
    if (table == headers.end()) continue;
    const llvm::StringRef names = take(tables.getStringTableForSymtab(*table), place_);
    for (const auto& symbol : take(tables.symbols(table), place_)) {
      const size_t index = symbol.st_shndx;
      if (symbol.isUndefined() || symbol.isReserved() || index >= sections_.size()) continue;
      symbols.push_back({take(symbol.getName(names), place_), index,
                         symbol.st_value - sections_[index].address, symbol.st_size,
                         symbol.getType() == elf::STT_FUNC});
    }
  }
  return symbols;
}

std::vector<std::string_view> ElfFile::notes(std::string_view owner, uint32_t type) const {
  constexpr uint64_t kAlignment = 4;
  const auto& tables = tables_of(*object_);
  std::vector<std::string_view> found;
  for (auto header : take(tables.sections(), place_)) {
    if (header.sh_type != elf::SHT_NOTE) continue;
    // AMD's notes are padded to 4 bytes, whatever their section says.
    header.sh_addralign = kAlignment;
    llvm::Error problem = llvm::Error::success();
    for (const auto& note : tables.notes(header, problem)) {
      if (std::string_view(note.getName()) == owner && note.getType() == type)
        found.push_back(note.getDescAsStringRef(kAlignment));
    }
    if (problem) throw corrupt_binary(place_, llvm::toString(std::move(problem)));
  }
  return found;
}

}  // namespace kerf::read
