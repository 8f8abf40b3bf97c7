#pragma once

#include <string>
#include <vector>

namespace kerf {

struct UsedFile {
  std::string file;
  std::string role;
};

/// A file that could not be used. `reason` names it too.
struct Skipped {
  std::string file;
  std::string reason;
};

struct InputLog {
  std::vector<UsedFile> used;
  std::vector<Skipped> skipped;
};

}  // namespace kerf
