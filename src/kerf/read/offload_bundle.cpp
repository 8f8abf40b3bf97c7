// LLVM has a reader for these, but it copies each bundle and trusts the sizes in it.

#include "kerf/read/offload_bundle.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MD5.h>
#include <llvm/Support/MemoryBuffer.h>
#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "kerf/read/amd_metadata.h"
#include "kerf/read/elf_file.h"
#include "kerf/read/unpack_budget.h"

namespace kerf::read {
namespace {

constexpr std::string_view kCompressedMagic = "CCOB";

/// Takes a header's fields in turn, and never reads past the end.
struct Fields {
  std::string_view rest;
  const std::string& place;

  std::string_view bytes(uint64_t count) {
    if (count > rest.size()) throw corrupt_binary(place, "it ends before its header says");
    return std::exchange(rest, rest.substr(count)).substr(0, count);
  }

  template <class T>
  T number() {
    const std::string_view field = bytes(sizeof(T));
    return llvm::support::endian::read<T>(&field.front(), llvm::endianness::little);
  }
};

/// Decompresses when asked, and keeps the result only while someone else holds it.
class CompressedBundle {
 public:
  // "CCOB", u16 version, u16 method, total size (not in version 1), raw size, u64 hash. The sizes
  // have 32 bits before version 3.
  CompressedBundle(const Bytes& bytes, std::string place, UnpackBudget& budget)
      : place_(std::move(place)) {
    Fields fields{bytes.view.substr(kCompressedMagic.size()), place_};
    const auto version = fields.number<uint16_t>();
    const auto method = fields.number<uint16_t>();
    if (version < 1 || version > 3 || method > 1) {
      throw corrupt_binary(place_, fmt::format("it has version {} and method {}, and kerf reads "
                                               "versions 1 to 3 with zlib (0) or zstd (1)",
                                               version, method));
    }
    const auto size = [&]() -> uint64_t {
      return version == 3 ? fields.number<uint64_t>() : fields.number<uint32_t>();
    };
    is_zstd_ = method == 1;
    size_ = version == 1 ? bytes.view.size() : size();
    raw_size_ = size();
    hash_ = fields.number<uint64_t>();
    const size_t header_size = bytes.view.size() - fields.rest.size();
    if (size_ < header_size) throw corrupt_binary(place_, "it is smaller than its own header");
    packed_ = {fields.bytes(size_ - header_size), bytes.owner};
    budget.spend(packed_.view.size(), raw_size_, place_);
  }

  uint64_t size() const { return size_; }

  Bytes unpack() {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const llvm::MemoryBuffer> raw = raw_.lock();
    if (!raw) raw_ = raw = decompress();
    return {raw->getBuffer(), raw, raw_size_};
  }

  /// Damage to a zstd frame often goes unnoticed, as the bundler writes no checksum into it.
  void check_hash(const Bytes& raw) const {
    if (hash_ != llvm::MD5::hash(llvm::arrayRefFromStringRef(raw.view)).low())
      throw corrupt_binary(place_, "its contents do not match its hash");
  }

 private:
  std::unique_ptr<llvm::MemoryBuffer> decompress() const {
    namespace compression = llvm::compression;
    if (const char* why = compression::getReasonIfUnsupported(is_zstd_ ? compression::Format::Zstd
                                                                       : compression::Format::Zlib))
      throw Error(ErrorCode::kInternal, place_ + ": " + why, "Build kerf with another LLVM.");
    auto raw = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(raw_size_);
    if (!raw) throw Error(ErrorCode::kPastLimit, place_ + ": out of memory", "Free some memory.");
    const auto packed = llvm::arrayRefFromStringRef(packed_.view);
    auto* out = reinterpret_cast<uint8_t*>(raw->getBufferStart());
    size_t size = raw_size_;
    if (llvm::Error problem = is_zstd_ ? compression::zstd::decompress(packed, out, size)
                                       : compression::zlib::decompress(packed, out, size))
      throw corrupt_binary(place_, "it does not decompress: " + llvm::toString(std::move(problem)));
    if (size != raw_size_) throw corrupt_binary(place_, "it holds less than its header says");
    return raw;
  }

  std::string place_;
  Bytes packed_;
  bool is_zstd_ = false;
  uint64_t size_ = 0;
  uint64_t raw_size_ = 0;
  uint64_t hash_ = 0;
  std::mutex mutex_;
  std::weak_ptr<const llvm::MemoryBuffer> raw_;
};

// The magic, a u64 count, and for each entry a u64 offset, size and length of id, then the id.
// Gives the bundle's size.
uint64_t read_entries(const AmdKernels::Load& load, uint64_t file_offset, const std::string& place,
                      AmdKernels& kernels) {
  const Bytes bundle = load();
  const uint64_t available = bundle.view.size();
  Fields fields{bundle.view, place};
  if (fields.bytes(kBundleMagic.size()) != kBundleMagic)
    throw corrupt_binary(place, "it holds no offload bundle");
  uint64_t end = 0;
  uint64_t total = 0;
  for (auto left = fields.number<uint64_t>(); left > 0; --left) {
    const auto offset = fields.number<uint64_t>();
    const auto size = fields.number<uint64_t>();
    const std::string_view id = fields.bytes(fields.number<uint64_t>());
    if (size == 0) continue;
    if (offset > available || size > available - offset)
      throw corrupt_binary(place, "an entry lies past its end");
    // Otherwise a small file could list one large object a million times.
    total += size;
    end = std::max(end, offset + size);
    if (total > available) throw corrupt_binary(place, "its entries overlap");

    const std::string target = amd_target_in(id);
    if (id.starts_with("host-") || (!target.empty() && !kernels.wants(target))) continue;
    const std::string member = fmt::format("{}@{:#x}", target, file_offset);
    const std::string_view contents = bundle.view.substr(offset, size);
    if (target.empty() || contents.starts_with("BC\xc0\xde")) {
      kernels.skip(member, "it holds bitcode or SPIR-V, and no machine code yet");
    } else if (elf_machine(contents) != kElfMachineAmdGpu) {
      throw corrupt_binary(place, "its entry for " + target + " is no AMD code object");
    } else {
      kernels.add(member, [load, offset, size] { return load().part(offset, size); });
    }
  }
  return std::max(end, available - fields.rest.size());
}

}  // namespace

bool starts_offload_bundle(std::string_view bytes) {
  return bytes.starts_with(kBundleMagic) || bytes.starts_with(kCompressedMagic);
}

void read_offload_bundles(const Bytes& bytes, uint64_t file_offset, AmdKernels& kernels) {
  UnpackBudget budget;
  // The linker pads between bundles with zeros.
  for (size_t at = 0; (at = bytes.view.find_first_not_of('\0', at)) != std::string_view::npos;) {
    const Bytes rest = bytes.part(at, std::string_view::npos);
    const uint64_t offset = file_offset + at;
    const std::string place = fmt::format("{}, bundle at {:#x}", kernels.file(), offset);
    if (!rest.view.starts_with(kCompressedMagic)) {
      at += read_entries([rest] { return Bytes(rest); }, offset, place, kernels);
      continue;
    }
    const auto bundle = std::make_shared<CompressedBundle>(rest, place, budget);
    const Bytes raw = bundle->unpack();
    bundle->check_hash(raw);
    read_entries([bundle] { return bundle->unpack(); }, offset, place, kernels);
    at += bundle->size();
  }
}

}  // namespace kerf::read
