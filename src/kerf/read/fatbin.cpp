#include "kerf/read/fatbin.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/Error.h>

#include <algorithm>
#include <atomic>
#include <set>
#include <utility>

#include "kerf/base/error.h"
#include "kerf/base/parallel.h"
#include "kerf/base/text.h"
#include "kerf/read/bytes.h"
#include "kerf/read/cubin.h"
#include "kerf/read/cubin_records.h"
#include "kerf/read/fatbin_entries.h"
#include "kerf/read/lz4_block.h"
#include "kerf/read/nvidia_kernel.h"
#include "kerf/read/unpack_budget.h"

namespace kerf::read {
namespace {

using namespace nvidia;
using Packing = FatbinEntry::Packing;

/// With a cubin larger than this, they are unpacked one at a time.
constexpr uint64_t kHugeCubinBytes = uint64_t{128} << 20;
constexpr size_t kCubinsAtOnce = 4;
constexpr size_t kMaxKernels = 1'000'000;

struct Member {
  FatbinEntry entry;
  Citation place;
};

std::string name_of(const Citation& place) { return place.file + ": " + place.member; }

/// Says what was left out: fatbins that are not yet compiled, and all GPUs if none was `arch`.
void note_skips(int64_t uncompiled, const std::set<uint32_t>& only_sms,
                const std::optional<std::string>& arch, Compiled& into) {
  std::vector<std::string> reasons;
  if (!only_sms.empty()) {
    reasons.push_back(
        fmt::format("it has no cubin for {}, only for sm_{}", *arch, fmt::join(only_sms, ", sm_")));
  }
  if (uncompiled > 0) {
    reasons.push_back(fmt::format(
        "skipped {0} with PTX or LTO IR but no machine code{1}. Build with `-arch={2}`, or "
        "extract the PTX with `cuobjdump -xptx all` and inspect that with `--arch {2}`",
        count_of(uncompiled, "fatbin"), arch ? " for " + *arch : "", arch.value_or("sm_XX")));
  }
  if (!reasons.empty()) into.skipped.push_back({into.file, into.file + ": " + join(reasons, "; ")});
}

/// The cubins for `arch`, numbered as `cuobjdump --list-elf` numbers them.
std::vector<Member> list_cubins(std::string_view bytes, const std::optional<std::string>& arch,
                                Compiled& into) {
  std::vector<Member> members;
  std::set<uint32_t> sms;
  int64_t cubins = 0;
  int64_t uncompiled = 0;
  for (int64_t fatbin = 1; !bytes.empty(); ++fatbin) {
    std::vector<FatbinEntry> entries;
    try {
      entries = take_fatbin(bytes);
    } catch (const Corrupt& corrupt) {
      throw corrupt_binary(fmt::format("{}: fatbin {}", into.file, fatbin), corrupt.what());
    }
    const size_t before = members.size();
    for (const FatbinEntry& entry : entries) {
      if (!entry.is_cubin) continue;
      ++cubins;
      sms.insert(entry.sm);
      const std::string name = fmt::format("sm_{}", entry.sm);
      if (arch && arch_of(*arch) != name) continue;
      members.push_back(
          {entry, {.file = into.file, .member = fmt::format("cubin {} ({})", cubins, name)}});
    }
    if (members.size() == before && !std::ranges::all_of(entries, &FatbinEntry::is_cubin))
      ++uncompiled;
  }
  if (!arch || arch->starts_with("sm_"))
    note_skips(uncompiled, members.empty() ? sms : std::set<uint32_t>(), arch, into);
  return members;
}

Cubin read_member(const Member& member) {
  const auto& [entry, place] = member;
  if (entry.packing == Packing::kPlain) return parse_cubin(entry.payload, place);
  // Left uninitialized, so that a false size costs no memory.
  llvm::SmallVector<uint8_t, 0> buffer;
  buffer.resize_for_overwrite(entry.unpacked_bytes);
  if (entry.packing == Packing::kLz4) {
    if (!unpack_lz4_block(entry.payload, {reinterpret_cast<char*>(buffer.data()), buffer.size()}))
      throw corrupt_binary(name_of(place), "its LZ4 data does not unpack to the stated size");
  } else {
    size_t size = buffer.size();
    if (llvm::Error error = llvm::compression::zstd::decompress(
            llvm::arrayRefFromStringRef(entry.payload), buffer.data(), size)) {
      throw corrupt_binary(name_of(place), "zstd: " + llvm::toString(std::move(error)));
    }
    if (size != buffer.size())
      throw corrupt_binary(name_of(place), "its zstd data does not unpack to the stated size");
  }
  return parse_cubin(llvm::toStringRef(buffer), place);
}

}  // namespace

bool is_fatbin(std::string_view head) { return head.starts_with(kFatbinMagic); }

void read_fatbins(std::string_view bytes, const std::optional<std::string>& arch, Compiled& into) {
  const std::vector<Member> members = list_cubins(bytes, arch, into);
  UnpackBudget budget;
  for (const auto& [entry, place] : members) {
    if (entry.packing != Packing::kPlain)
      budget.spend(entry.payload.size(), entry.unpacked_bytes, name_of(place));
  }
  const bool any_huge = std::ranges::any_of(
      members, [](const Member& member) { return member.entry.unpacked_bytes > kHugeCubinBytes; });
  const size_t lanes = any_huge ? 1 : kCubinsAtOnce;
  std::vector<Cubin> cubins(members.size());
  std::atomic<size_t> kernels = into.kernels.size();
  parallel_for(lanes, [&](size_t lane) {
    for (size_t i = lane; i < members.size() && kernels <= kMaxKernels; i += lanes) {
      cubins[i] = read_member(members[i]);
      kernels += cubins[i].kernels.size();
    }
  });
  if (kernels > kMaxKernels) {
    throw Error(ErrorCode::kPastLimit,
                fmt::format("{}: it has over {} kernels", into.file, with_commas(kMaxKernels)),
                "Choose one GPU with --arch.");
  }

  into.kernels.reserve(kernels);
  std::set<std::string> compilers;
  for (Cubin& cubin : cubins) {
    if (!cubin.compiler.empty()) compilers.insert(cubin.compiler);
    std::ranges::move(std::exchange(cubin.kernels, {}), std::back_inserter(into.kernels));
  }
  if (!into.compiler && !compilers.empty()) {
    into.compiler = {join({compilers.begin(), compilers.end()}, "; "),
                     Kind::kStatic,
                     {Citation{.file = into.file}}};
  }
}

Compiled read_fatbin(const Path& path, const std::optional<std::string>& arch) {
  Compiled compiled;
  compiled.file = path.string();
  compiled.format = "fatbin";
  read_fatbins(map_bytes(path).view, arch, compiled);
  if (compiled.kernels.empty() && !compiled.skipped.empty()) {
    throw Error(ErrorCode::kNoArtifact, compiled.skipped.front().reason,
                "Give a fatbin that holds machine code for the GPU.");
  }
  return compiled;
}

}  // namespace kerf::read
