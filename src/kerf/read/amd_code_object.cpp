#include "kerf/read/amd_code_object.h"

#include <fmt/format.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Support/AMDHSAKernelDescriptor.h>
#include <llvm/Support/Endian.h>
#include <algorithm>
#include <cstring>
#include <set>
#include <unordered_map>

#include "kerf/base/text.h"
#include "kerf/evidence/launch.h"
#include "kerf/read/amd_descriptor.h"
#include "kerf/read/amd_elf_target.h"

namespace kerf::read {
namespace {

using Symbol = ElfFile::Symbol;

// Zeros, s_nop and s_code_end fill the space between kernels.
std::string_view without_padding(std::string_view code) {
  while (code.size() >= 4) {
    const uint32_t word = llvm::support::endian::read32le(&code[code.size() - 4]);
    if (word != 0 && word != 0xbf800000 && word != 0xbf9f0000) break;
    code.remove_suffix(4);
  }
  return code;
}

class KernelSymbols {
 public:
  explicit KernelSymbols(const ElfFile& file) : file_(file), all_(file.symbols()) {
    for (const Symbol& symbol : all_) by_name_.emplace(symbol.name, &symbol);
    for (const Symbol& symbol : all_) {
      if (symbol.is_function || find(std::string(symbol.name) + ".kd") != nullptr)
        starts_.emplace(symbol.section, symbol.offset);
    }
  }

  /// The kernels that have a descriptor, in the table's order.
  std::vector<std::string> described() const {
    std::vector<std::string> names;
    for (const Symbol& symbol : all_) {
      if (symbol.name.ends_with(".kd")) names.push_back(plain_kernel_name(symbol.name));
    }
    return names;
  }

  CodeRange code_of(const std::string& kernel) const {
    const Symbol* symbol = find(kernel);
    if (symbol == nullptr) throw missing("code", kernel);
    std::string_view code = bytes_at(*symbol, symbol->size);
    // Hand-written kernels often have no `.size`, and then run up to the next function.
    if (symbol->size == 0) {
      const auto next = starts_.upper_bound({symbol->section, symbol->offset});
      const bool is_last = next == starts_.end() || next->first != symbol->section;
      const uint64_t end =
          is_last ? file_.sections()[symbol->section].contents.size() : next->second;
      code = without_padding(bytes_at(*symbol, end - symbol->offset));
    }
    return {symbol->section, symbol->offset, code.size()};
  }

  /// The descriptor is what the GPU reads.
  void add_descriptor(const std::string& target, AmdKernelEntry& entry) const {
    namespace hsa = llvm::amdhsa;
    const Symbol* symbol = find(entry.symbol + ".kd");
    if (symbol == nullptr) return;
    hsa::kernel_descriptor_t descriptor{};
    const std::string_view bytes = bytes_at(*symbol, sizeof descriptor);
    std::memcpy(&descriptor, bytes.data(), bytes.size());
    entry.overrule(".group_segment_fixed_size", descriptor.group_segment_fixed_size);
    entry.overrule(".private_segment_fixed_size", descriptor.private_segment_fixed_size);
    const int properties = descriptor.kernel_code_properties;
    if ((properties & hsa::KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK) != 0)
      entry.overrule(".uses_dynamic_stack", 1);
    int64_t lanes = 64;
    if (target.starts_with("gfx125")) {
      lanes = 32;
    } else if (target.starts_with("gfx1")) {
      if ((properties & hsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32) != 0) lanes = 32;
      const uint32_t wgp =
          descriptor.compute_pgm_rsrc1 & hsa::COMPUTE_PGM_RSRC1_GFX10_PLUS_WGP_MODE;
      entry.add(".workgroup_processor_mode", wgp != 0 ? 1 : 0);
    }
    entry.add(".wavefront_size", lanes);
    const int64_t blocks =
        descriptor.compute_pgm_rsrc1 & hsa::COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT;
    entry.overrule(kDescriptorVgprs, (blocks + 1) * descriptor_vgpr_granule(target, lanes));
  }

 private:
  const Symbol* find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second;
  }

  Error missing(std::string_view what, std::string_view name) const {
    return corrupt_binary(file_.place(),
                          fmt::format("the {} of {} cannot be found", what, shortened(name, 80)));
  }

  std::string_view bytes_at(const Symbol& symbol, uint64_t size) const {
    const std::string_view contents = file_.sections()[symbol.section].contents;
    if (symbol.offset > contents.size() || size > contents.size() - symbol.offset)
      throw missing("bytes", symbol.name);
    return contents.substr(symbol.offset, size);
  }

  const ElfFile& file_;
  std::vector<Symbol> all_;
  std::unordered_map<std::string_view, const Symbol*> by_name_;
  std::set<std::pair<size_t, uint64_t>> starts_;
};

// The linker signs `.comment` too, and so does whatever built the device libraries.
std::string compiler_of(const ElfFile& file) {
  const ElfFile::Section* comment = file.section(".comment");
  if (comment == nullptr) return "";
  std::set<std::string> names;
  for (const std::string_view name : split(comment->contents, std::string_view("\0", 1))) {
    if (!name.empty() && !name.starts_with("Linker:")) names.insert(printable(name));
  }
  return join({names.begin(), names.end()}, "; ");
}

}  // namespace

AmdCodeObject parse_amd_code_object(const ElfFile& file) {
  AmdCodeObject object{.target = amd_target_of_elf(file.flags(), file.abi_version()),
                       .compiler = compiler_of(file)};
  // Linking several objects leaves a note for each.
  std::vector<AmdKernelEntry> entries;
  for (const std::string_view note : file.notes("AMDGPU", llvm::ELF::NT_AMDGPU_METADATA)) {
    AmdMetadata metadata = parse_msgpack_metadata(note, file.place());
    if (object.target.empty()) object.target = metadata.target;
    std::ranges::move(metadata.kernels, std::back_inserter(entries));
  }
  if (object.target.empty())
    throw corrupt_binary(file.place(), fmt::format("e_flags {:#x} names no GPU", file.flags()));

  const KernelSymbols symbols(file);
  for (std::string& name : symbols.described()) entries.push_back({.symbol = std::move(name)});
  std::set<std::string> seen;
  for (AmdKernelEntry& entry : entries) {
    if (!seen.insert(entry.symbol).second) continue;
    symbols.add_descriptor(object.target, entry);
    const CodeRange code = symbols.code_of(entry.symbol);
    object.kernels.push_back({std::move(entry), code});
  }
  return object;
}

}  // namespace kerf::read
