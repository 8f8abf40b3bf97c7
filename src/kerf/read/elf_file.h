#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/read/bytes.h"

namespace llvm::object {
class ObjectFile;
}

namespace kerf::read {

inline constexpr uint16_t kElfMachineCuda = 190;
inline constexpr uint16_t kElfMachineAmdGpu = 224;

/// The `e_machine` of a file that starts like ELF; 0 if it ends before that.
std::optional<uint16_t> elf_machine(std::string_view head);

/// A 64-bit little-endian ELF file, through LLVM. What does not hold together throws.
class ElfFile {
 public:
  struct Section {
    std::string_view name;
    uint64_t address = 0;
    std::string_view contents;
    bool is_compressed = false;
  };
  struct Symbol {
    std::string_view name;
    size_t section = 0;
    uint64_t offset = 0;  ///< In its section.
    uint64_t size = 0;
    bool is_function = false;
  };

  /// `place` is how errors name it.
  ElfFile(Bytes bytes, std::string place);

  const std::string& place() const { return place_; }
  const Bytes& bytes() const { return bytes_; }
  uint32_t flags() const;
  uint8_t abi_version() const;
  const std::vector<Section>& sections() const { return sections_; }
  const Section* section(std::string_view name) const;
  /// Those defined in a section, from both symbol tables.
  std::vector<Symbol> symbols() const;
  std::vector<std::string_view> notes(std::string_view owner, uint32_t type) const;
  /// For LLVM's DWARF reader, which aborts on a damaged relocation table, so those are checked.
  const llvm::object::ObjectFile& checked_object() const;

 private:
  Bytes bytes_;
  std::string place_;
  std::shared_ptr<const llvm::object::ObjectFile> object_;
  std::vector<Section> sections_;
};

}  // namespace kerf::read
