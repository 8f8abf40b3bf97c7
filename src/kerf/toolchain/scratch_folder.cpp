#include "kerf/toolchain/scratch_folder.h"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "kerf/base/error.h"
#include "kerf/toolchain/find_tool.h"

namespace kerf::toolchain {

ScratchFolder::ScratchFolder() {
  const Path parent = normal_path(environment_variable("TMPDIR").value_or("/tmp"));
  std::string name = (parent / "kerf-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) {
    const std::string cause = std::generic_category().message(errno);
    throw Error(ErrorCode::kCannotWrite, parent.string() + ": cannot make a folder in it: " + cause,
                "Set TMPDIR to a folder that you can write to.");
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace kerf::toolchain
