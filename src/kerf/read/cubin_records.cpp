#include "kerf/read/cubin_records.h"

namespace kerf::read::nvidia {

std::vector<Record> records_in(std::string_view section) {
  // A record is a format, an attribute and 16 bits: the value, or the length of one that follows.
  constexpr size_t kHeaderBytes = 4;
  constexpr uint8_t kSizedFormat = 4;
  constexpr size_t kMaxSectionBytes = size_t{16} << 20;
  if (section.size() > kMaxSectionBytes) throw Corrupt("a section of attributes is over 16 MiB");
  std::vector<Record> records;
  while (!section.empty()) {
    if (section.size() < kHeaderBytes) throw Corrupt("an attribute record is cut short");
    const auto format = field<uint8_t>(section, 0);
    if (format == 0 || format > kSizedFormat)
      throw Corrupt("an attribute record has no known format");
    const size_t length = format == kSizedFormat ? field<uint16_t>(section, 2) : 0;
    if (length > section.size() - kHeaderBytes) throw Corrupt("an attribute record is cut short");
    records.push_back({field<Attribute>(section, 1), format == kSizedFormat
                                                         ? section.substr(kHeaderBytes, length)
                                                         : section.substr(2, 2)});
    section.remove_prefix(kHeaderBytes + length);
  }
  return records;
}

}  // namespace kerf::read::nvidia
