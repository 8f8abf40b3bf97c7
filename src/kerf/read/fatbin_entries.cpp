#include "kerf/read/fatbin_entries.h"

#include <algorithm>

#include "kerf/read/cubin_records.h"

namespace kerf::read::nvidia {
namespace {

/// Fatbins and their entries are both a header and a payload, with the payload's size at byte 8.
std::string_view take_payload(std::string_view& bytes, uint64_t header_bytes, size_t least_header) {
  const auto payload_bytes = field<uint64_t>(bytes, 8);
  if (header_bytes < least_header) throw Corrupt("a header is too short");
  if (header_bytes > bytes.size() || payload_bytes > bytes.size() - header_bytes)
    throw Corrupt("it states more bytes than there are");
  const std::string_view payload = bytes.substr(header_bytes, payload_bytes);
  bytes.remove_prefix(header_bytes + payload_bytes);
  return payload;
}

FatbinEntry take_entry(std::string_view& bytes) {
  constexpr uint16_t kCubin = 2;
  constexpr uint64_t kLz4Flag = 0x2000;
  constexpr uint64_t kZstdFlag = 0x8000;
  const std::string_view header = bytes;
  FatbinEntry entry;
  entry.payload = take_payload(bytes, field<uint32_t>(header, 4), 64);
  entry.unpacked_bytes = entry.payload.size();
  entry.is_cubin = field<uint16_t>(header, 0) == kCubin;
  entry.sm = field<uint32_t>(header, 28);
  const auto flags = field<uint64_t>(header, 40);
  if ((flags & (kLz4Flag | kZstdFlag)) == 0) return entry;

  entry.packing =
      (flags & kZstdFlag) != 0 ? FatbinEntry::Packing::kZstd : FatbinEntry::Packing::kLz4;
  const auto packed_bytes = field<uint32_t>(header, 16);
  if (packed_bytes > entry.payload.size()) throw Corrupt("compressed code overruns its entry");
  entry.payload = entry.payload.substr(0, packed_bytes);
  entry.unpacked_bytes = field<uint64_t>(header, 56);
  return entry;
}

}  // namespace

std::vector<FatbinEntry> take_fatbin(std::string_view& bytes) {
  if (!bytes.starts_with(kFatbinMagic)) throw Corrupt("it does not start as a fatbin does");
  std::string_view payload = take_payload(bytes, field<uint16_t>(bytes, 6), 16);
  std::vector<FatbinEntry> entries;
  while (!payload.empty()) entries.push_back(take_entry(payload));
  bytes.remove_prefix(std::min(bytes.find_first_not_of('\0'), bytes.size()));
  return entries;
}

}  // namespace kerf::read::nvidia
