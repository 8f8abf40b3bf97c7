#include "kerf/read/compiled.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "kerf/base/error.h"
#include "kerf/read/amd_listing.h"
#include "kerf/read/compiler_folder.h"
#include "kerf/read/cubin.h"
#include "kerf/read/fatbin.h"
#include "kerf/read/gpu_binary.h"
#include "kerf/read/loom.h"
#include "kerf/read/ptxas_log.h"

namespace kerf::read {
namespace {

struct Reader {
  /// `head` is the start of the file, and is empty for a folder.
  bool (*accepts)(const Path& path, std::string_view head);
  Compiled (*read)(const Path& path, const std::optional<std::string>& arch);
};

const Reader* reader_for(const Path& path) {
  constexpr size_t kHeadBytes = size_t{64} << 10;
  // The first that accepts wins.
  static const std::vector<Reader> kReaders = {
      // Loom
      {is_loom_report, read_loom_report},

      // NVIDIA
      {[](const Path&, std::string_view head) { return is_cubin(head); },
       [](const Path& file, const std::optional<std::string>&) { return read_cubin(file); }},
      {[](const Path&, std::string_view head) { return is_fatbin(head); }, read_fatbin},
      {is_ptxas_log,
       [](const Path& file, const std::optional<std::string>&) { return read_ptxas_log(file); }},

      // AMD, and host programs that embed either vendor's code
      {is_compiler_folder, read_compiler_folder},
      {is_triton_file, read_triton_file},
      {is_gpu_binary, read_gpu_binary},
      {is_amd_listing, read_amd_listing},

  };
  const std::string head = is_folder(path) ? "" : read_head(path, kHeadBytes);
  const auto found = std::ranges::find_if(
      kReaders, [&](const Reader& reader) { return reader.accepts(path, head); });
  return found == kReaders.end() ? nullptr : &*found;
}

}  // namespace

bool is_compiled(const Path& path) {
  return (is_file(path) || is_folder(path)) && reader_for(path) != nullptr;
}

Compiled read_compiled(const Path& path, const std::optional<std::string>& arch) {
  if (const Reader* reader = reader_for(path)) return reader->read(path, arch);
  throw Error(
      ErrorCode::kMalformedInput, path.string() + ": it is no compiler output that kerf reads",
      "Give a code object, a program or library, an assembly listing, a cubin, a ptxas log, source "
      "code or a Loom report: see docs/inspect.md.");
}

}  // namespace kerf::read
