#include "kerf/read/fatbin.h"

#include <fmt/format.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/Error.h>

#include <algorithm>
#include <set>

#include "kerf/base/error.h"
#include "kerf/base/parallel.h"
#include "kerf/base/text.h"
#include "kerf/read/cubin.h"
#include "kerf/read/cubin_records.h"
#include "kerf/read/fatbin_entries.h"
#include "kerf/read/lz4_block.h"
#include "kerf/read/nvidia_kernel.h"

namespace kerf::read {
namespace {

using namespace nvidia;
using Packing = FatbinEntry::Packing;

constexpr uint64_t kMiB = uint64_t{1} << 20;
constexpr uint64_t kMaxCubinBytes = 512 * kMiB;
/// All cubins together may unpack to `kFreeBytes`, and this many times their packed size.
constexpr uint64_t kMaxRatio = 200;
constexpr uint64_t kFreeBytes = 256 * kMiB;
constexpr size_t kCubinsAtOnce = 4;

struct Member {
  FatbinEntry entry;
  Citation place;
};

Error corrupt_error(const std::string& file, std::string_view part, std::string_view cause) {
  return {ErrorCode::kMalformedInput,
          fmt::format("{}: {} is truncated or corrupt: {}", file, part, cause),
          "Build or copy the file again."};
}

/// The cubins for `arch`, numbered as `cuobjdump --list-elf` numbers them.
std::vector<Member> list_cubins(std::string_view bytes, const std::optional<std::string>& arch,
                                Compiled& into) {
  std::vector<Member> members;
  int64_t cubins = 0;
  int64_t uncompiled = 0;
  for (int64_t fatbin = 1; !bytes.empty(); ++fatbin) {
    std::vector<FatbinEntry> entries;
    try {
      entries = take_fatbin(bytes);
    } catch (const Corrupt& corrupt) {
      throw corrupt_error(into.file, fmt::format("fatbin {}", fatbin), corrupt.what());
    }
    const size_t before = members.size();
    for (const FatbinEntry& entry : entries) {
      if (!entry.is_cubin) continue;
      ++cubins;
      const std::string name = fmt::format("sm_{}", entry.sm);
      if (arch && arch_of(*arch) != name) continue;
      members.push_back(
          {entry, {.file = into.file, .member = fmt::format("cubin {} ({})", cubins, name)}});
    }
    const bool for_nvidia = !arch || arch->starts_with("sm_");
    if (for_nvidia && members.size() == before &&
        !std::ranges::all_of(entries, &FatbinEntry::is_cubin))
      ++uncompiled;
  }
  if (uncompiled > 0) {
    into.skipped.push_back(
        {into.file,
         fmt::format(
             "{0}: {1} with PTX or LTO IR but no machine code{2}. Build with `-arch={3}`, or "
             "extract the PTX with `cuobjdump -xptx all` and inspect that with `--arch {3}`",
             into.file, count_of(uncompiled, "fatbin"), arch ? " for " + *arch : "",
             arch.value_or("sm_XX"))});
  }
  return members;
}

/// Refuses a compression bomb by its stated sizes, before anything is unpacked.
void check_sizes(const std::vector<Member>& members) {
  uint64_t allowed = kFreeBytes;
  for (const Member& member : members) allowed += kMaxRatio * member.entry.payload.size();
  for (const auto& [entry, place] : members) {
    if (entry.packing == Packing::kPlain) continue;
    if (entry.unpacked_bytes > std::min(allowed, kMaxCubinBytes)) {
      throw Error(
          ErrorCode::kPastLimit,
          fmt::format("{}: {} would unpack from {} to {} bytes, past the limit of {} MiB for "
                      "one cubin, or of {} MiB and {} times their packed size for all",
                      place.file, place.member, entry.payload.size(), entry.unpacked_bytes,
                      kMaxCubinBytes / kMiB, kFreeBytes / kMiB, kMaxRatio),
          "If the file is sound, extract the cubin with `cuobjdump -xelf all` and inspect that.");
    }
    allowed -= entry.unpacked_bytes;
  }
}

Cubin read_member(const Member& member) {
  const auto& [entry, place] = member;
  if (entry.packing == Packing::kPlain) return parse_cubin(entry.payload, place);
  // Left uninitialized, so that a false size costs no memory.
  llvm::SmallVector<uint8_t, 0> buffer;
  buffer.resize_for_overwrite(entry.unpacked_bytes);
  if (entry.packing == Packing::kLz4) {
    if (!unpack_lz4_block(entry.payload, {reinterpret_cast<char*>(buffer.data()), buffer.size()}))
      throw corrupt_error(place.file, place.member,
                          "its LZ4 data does not unpack to the stated size");
  } else {
    size_t size = buffer.size();
    if (llvm::Error error = llvm::compression::zstd::decompress(
            llvm::arrayRefFromStringRef(entry.payload), buffer.data(), size)) {
      throw corrupt_error(place.file, place.member, "zstd: " + llvm::toString(std::move(error)));
    }
    if (size != buffer.size())
      throw corrupt_error(place.file, place.member,
                          "its zstd data does not unpack to the stated size");
  }
  return parse_cubin(llvm::toStringRef(buffer), place);
}

}  // namespace

bool is_fatbin(std::string_view head) { return head.starts_with(kFatbinMagic); }

void read_fatbins(std::string_view bytes, const std::optional<std::string>& arch, Compiled& into) {
  const std::vector<Member> members = list_cubins(bytes, arch, into);
  check_sizes(members);
  const bool any_huge = std::ranges::any_of(members, [](const Member& member) {
    return member.entry.unpacked_bytes > kMaxCubinBytes / kCubinsAtOnce;
  });
  const size_t lanes = any_huge ? 1 : kCubinsAtOnce;
  std::vector<Cubin> cubins(members.size());
  parallel_for(lanes, [&](size_t lane) {
    for (size_t i = lane; i < members.size(); i += lanes) cubins[i] = read_member(members[i]);
  });

  size_t kernels = into.kernels.size();
  for (const Cubin& cubin : cubins) kernels += cubin.kernels.size();
  into.kernels.reserve(kernels);
  std::set<std::string> compilers;
  for (Cubin& cubin : cubins) {
    if (!cubin.compiler.empty()) compilers.insert(cubin.compiler);
    std::ranges::move(std::exchange(cubin.kernels, {}), std::back_inserter(into.kernels));
  }
  if (!into.compiler && !compilers.empty()) {
    into.compiler = {join({compilers.begin(), compilers.end()}, ", "),
                     Kind::kStatic,
                     {Citation{.file = into.file}}};
  }
}

Compiled read_fatbin(const Path& path, const std::optional<std::string>& arch) {
  Compiled compiled;
  compiled.file = path.string();
  compiled.format = "fatbin";
  read_fatbins(read_file(path), arch, compiled);
  return compiled;
}

}  // namespace kerf::read
