#include "kerf/render/json_file.h"

#include <unistd.h>

#include <fstream>
#include <system_error>

#include "kerf/base/error.h"

namespace kerf::render {

void write_json_file(const Path& path, const Json& json) {
  const Path partial = path.string() + ".partial" + std::to_string(::getpid());
  std::error_code problem;
  std::filesystem::create_directories(path.parent_path(), problem);
  std::ofstream out(partial, std::ios::binary);
  if (out) json.write([&](std::string_view piece) { out << piece; });
  out.close();
  if (out) std::filesystem::rename(partial, path, problem);
  if (out && !problem) return;
  std::filesystem::remove(partial, problem);
  throw Error(ErrorCode::kCannotWrite, "cannot write " + path.string(),
              "Check the folder's permissions, and that the disk has room.");
}

}  // namespace kerf::render
