#include "kerf/read/cubin.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "kerf/base/text.h"
#include "kerf/read/bytes.h"
#include "kerf/read/cubin_elf.h"
#include "kerf/read/cubin_records.h"
#include "kerf/read/elf_file.h"
#include "kerf/read/nvidia_kernel.h"

namespace kerf::read {
namespace {

using namespace nvidia;

/// What the cubin says once for all of its kernels.
struct Module {
  CubinElf elf;
  uint32_t sm = 0;
  std::string target;
  std::map<std::pair<uint32_t, Attribute>, uint32_t> by_symbol;
  std::set<uint32_t> callers;

  std::optional<uint32_t> find(uint32_t symbol, Attribute attribute) const {
    const auto found = by_symbol.find({symbol, attribute});
    return found == by_symbol.end() ? std::nullopt : std::optional(found->second);
  }
};

std::string_view target_suffix(const CubinElf& elf, uint32_t sm) {
  constexpr Attribute kArchSpecific{0x09};
  if ((elf.flags & (elf.old_abi ? 0x800 : 0x8)) != 0) return "a";
  for (const Record& record : records_in(elf.section(".nv.compat").bytes))
    if (record.attribute == kArchSpecific && field<uint8_t>(record.value, 0) != 0) return "a";
  // Only the recorded command line shows a family target.
  return contains(elf.section(".note.nv.tkinfo").bytes, fmt::format("sm_{}f", sm)) ? "f" : "";
}

std::string compiler_of(const CubinElf& elf) {
  // The note has "Cuda compilation tools, release 13.0, V13.0.88".
  const std::string_view note = elf.section(".note.nv.tkinfo").bytes;
  if (const size_t at = note.find(", V"); at != std::string_view::npos) {
    const std::string_view rest = note.substr(at + 3, 16);
    return fmt::format("ptxas {}", rest.substr(0, rest.find_first_not_of("0123456789.")));
  }
  if (elf.old_abi && elf.version >= 50 && elf.version < 130)
    return fmt::format("ptxas {}.{}", elf.version / 10, elf.version % 10);
  return {};
}

Module read_module(std::string_view bytes) {
  Module module;
  module.elf = parse_cubin_elf(bytes);
  const CubinElf& elf = module.elf;
  module.sm = (elf.old_abi ? elf.flags : elf.flags >> 8) & 0xff;
  module.target = fmt::format("sm_{}{}", module.sm, target_suffix(elf, module.sm));
  for (const auto& [attribute, value] : records_in(elf.section(".nv.info").bytes)) {
    if (attribute == Attribute::kRegisterCount || attribute == Attribute::kFrameSize ||
        attribute == Attribute::kMinStackSize) {
      module.by_symbol[{field<uint32_t>(value, 0), attribute}] = field<uint32_t>(value, 4);
    }
  }
  // Pairs of symbols. A negative callee starts the next list, and the first holds direct calls.
  const std::string_view calls = elf.section(".nv.callgraph").bytes;
  for (size_t at = 0; at + 8 <= calls.size() && field<int32_t>(calls, at + 4) >= -1; at += 8)
    module.callers.insert(field<uint32_t>(calls, at));
  return module;
}

int64_t memory_bytes(const CubinElf::Section& section) {
  if (section.size > UINT32_MAX) throw Corrupt("a kernel's memory has an impossible size");
  return static_cast<int64_t>(section.size);
}

int64_t threads_in(std::string_view dimensions) {
  int64_t threads = 1;
  for (const size_t at : {0, 4, 8}) {
    const auto extent = field<uint32_t>(dimensions, at);
    if (extent == 0 || extent > UINT16_MAX) throw Corrupt("a kernel has impossible launch bounds");
    threads *= extent;
  }
  return threads;
}

/// The annotations point at every spill and refill, and each instruction has its width.
Fact<int64_t> count_spills(const std::vector<Record>& records, std::string_view code,
                           const Citation& cite) {
  constexpr uint32_t kSpillOrRefill = 1;
  constexpr int kLoadLocal = 0x183;
  constexpr int kLoadShared = 0x184;
  constexpr int kStoreLocal = 0x187;
  constexpr int kStoreShared = 0x188;
  const Unknown unreadable{"the cubin marks its spills in a way that kerf does not know"};
  int64_t stored_bytes = 0;
  for (const auto& [attribute, value] : records) {
    if (attribute != Attribute::kAnnotations) continue;
    for (size_t at = 0; at < value.size(); at += 8) {
      if (field<uint32_t>(value, at) != kSpillOrRefill) return unreadable;
      const uint64_t offset = field<uint32_t>(value, at + 4);
      const int opcode = field<uint16_t>(code, offset) & 0x1ff;
      if (opcode == kLoadLocal || opcode == kLoadShared) continue;
      if (opcode != kStoreLocal && opcode != kStoreShared) return unreadable;
      // 0 and 1 are 8 bits, 2 and 3 are 16, and then it doubles.
      const int width = (field<uint8_t>(code, offset + 9) >> 1) & 7;
      stored_bytes += int64_t{1} << (width < 4 ? width / 2 : width - 2);
    }
  }
  return stated(spills_of(stored_bytes), cite);
}

/// The most that one instruction takes from the stack pointer, R1.
int64_t largest_frame(std::string_view code) {
  constexpr size_t kInstructionBytes = 16;
  constexpr int kAddThree = 0x810;
  constexpr int kAdd = 0x836;
  constexpr uint16_t kFromAndToR1 = 0x0101;
  int64_t frame = 0;
  for (size_t at = 0; at + kInstructionBytes <= code.size(); at += kInstructionBytes) {
    const int opcode = field<uint16_t>(code, at) & 0xfff;
    if ((opcode == kAddThree || opcode == kAdd) && field<uint16_t>(code, at + 2) == kFromAndToR1)
      frame = std::max(frame, -int64_t{field<int32_t>(code, at + 4)});
  }
  return frame;
}

/// ptxas folds a callee's frame into the kernel's, unless it is recursive or called by pointer.
/// It then marks none of its spills, and for recursion states the kernel's stack without it.
void add_callee_frames(const CubinElf& elf, std::string_view code, CompiledKernel& kernel) {
  const auto first = elf.first_callee.find(kernel.symbol);
  if (first == elf.first_callee.end() || first->second > code.size()) return;
  const int64_t called = largest_frame(code.substr(first->second));
  if (called == 0) return;
  kernel.calls.may_spill = true;
  const int64_t least = largest_frame(code.substr(0, first->second)) + called;
  if (kernel.private_bytes && *kernel.private_bytes < least)
    kernel.private_bytes = unbounded_stack();
}

void add_registers_and_stack(const Module& module, const CubinElf::Entry& entry,
                             CompiledKernel& kernel) {
  const CubinElf& elf = module.elf;
  if (!elf.linked && module.callers.contains(entry.symbol_index)) {
    kernel.vector_registers = kernel.private_bytes =
        Unknown{"it calls other functions and is not yet linked: inspect the linked program"};
    return;
  }
  // Older cubins have the count only in the header of the code's section.
  const uint32_t registers = module.find(entry.symbol_index, Attribute::kRegisterCount)
                                 .value_or(elf.section(".text.", entry.name).info >> 24);
  if (registers > 256) throw Corrupt("a kernel has an impossible number of registers");
  if (registers > 0) kernel.vector_registers = stated(registers, kernel.cite);

  const std::optional<uint32_t> stack = module.find(
      entry.symbol_index, elf.linked ? Attribute::kMinStackSize : Attribute::kFrameSize);
  if (stack == UINT32_MAX) {
    kernel.private_bytes = unbounded_stack();
  } else if (stack) {
    kernel.private_bytes =
        stated(*stack + memory_bytes(elf.section(".nv.local.", entry.name)), kernel.cite);
  }
}

Fact<int64_t> shared_bytes(const CubinElf& elf, const CompiledKernel& kernel) {
  const int64_t own = memory_bytes(elf.section(".nv.shared.", kernel.symbol));
  if (elf.linked) return stated(without_reserve(own, kernel.arch), kernel.cite);
  // Until linking, the arrays of templates and of device functions lie in one section for all.
  const bool refers_outside = elf.section(".rela.text.", kernel.symbol).size > 0 ||
                              elf.section(".rel.text.", kernel.symbol).size > 0;
  if (refers_outside && elf.section(".nv_debug.shared").size > 0)
    return Unknown{"its shared memory is not laid out until linking: inspect the linked program"};
  return stated(own, kernel.cite);
}

CompiledKernel read_kernel(const Module& module, const CubinElf::Entry& entry, Citation cite) {
  constexpr uint32_t kFirstCudaToMarkSpills = 128;
  const CubinElf& elf = module.elf;
  const CubinElf::Section code = elf.section(".text.", entry.name);
  if (code.bytes.empty())
    throw Corrupt(fmt::format("kernel {} has no code", shortened(entry.name, 80)));
  // Every kernel's address is 0 in its own section, so the offset in the cubin stands for it.
  cite.address = static_cast<int64_t>(code.offset);
  CompiledKernel kernel = new_kernel(entry.name, module.target, cite);
  kernel.code_bytes = stated(static_cast<int64_t>(code.size), cite);
  add_registers_and_stack(module, entry, kernel);
  kernel.local_bytes = shared_bytes(elf, kernel);

  auto barriers = static_cast<int64_t>(elf.old_abi ? (code.flags >> 20) & 0x1f : 0);
  bool marks_spills = false;
  const std::vector<Record> records = records_in(elf.section(".nv.info.", entry.name).bytes);
  for (const auto& [attribute, value] : records) {
    if (attribute == Attribute::kBarriers) barriers = field<uint8_t>(value, 0);
    if (attribute == Attribute::kMaxThreads)
      kernel.max_block_size = stated(threads_in(value), cite);
    if (attribute == Attribute::kRequiredThreads)
      kernel.block_size = stated(threads_in(value), cite);
    if (attribute == Attribute::kCudaVersion)
      marks_spills = field<uint32_t>(value, 0) >= kFirstCudaToMarkSpills;
  }
  kernel.barriers = stated(barriers, cite);
  kernel.calls.may_spill = module.callers.contains(entry.symbol_index);
  add_callee_frames(elf, code.bytes, kernel);

  if (marks_spills) {
    kernel.spills = count_spills(records, code.bytes, cite);
  } else if (kernel.private_bytes.value_or(1) == 0) {
    kernel.spills = stated(0, cite);
  } else {
    kernel.spills = Unknown{
        "cubins before CUDA 12.8 do not tell spills from other uses of the stack: "
        "inspect the log of `nvcc -Xptxas -v`"};
  }
  return kernel;
}

}  // namespace

bool is_cubin(std::string_view head) { return elf_machine(head) == kElfMachineCuda; }

Cubin parse_cubin(std::string_view bytes, const Citation& place) {
  const Bytes aligned = aligned_for_elf({bytes});
  try {
    const Module module = read_module(aligned.view);
    Cubin cubin{compiler_of(module.elf), {}};
    for (const CubinElf::Entry& entry : module.elf.kernels)
      cubin.kernels.push_back(read_kernel(module, entry, place));
    return cubin;
  } catch (const Corrupt& corrupt) {
    throw corrupt_binary(place.member.empty() ? place.file : place.file + ": " + place.member,
                         corrupt.what());
  }
}

Compiled read_cubin(const Path& path) {
  Compiled compiled;
  compiled.file = path.string();
  compiled.format = "cubin";
  const Citation place{.file = compiled.file};
  Cubin cubin = parse_cubin(map_bytes(path).view, place);
  if (!cubin.compiler.empty()) compiled.compiler = {cubin.compiler, Kind::kStatic, {place}};
  compiled.kernels = std::move(cubin.kernels);
  return compiled;
}

}  // namespace kerf::read
