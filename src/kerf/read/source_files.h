#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kerf/base/files.h"

namespace kerf::read {

/// Finds the source files that a trace names, which have often moved since.
class SourceFiles {
 public:
  struct File {
    Path path;
    std::vector<std::string> lines;
  };

  /// Looks under each of `roots`, then among the profiler's `copies`, then at the recorded path.
  SourceFiles(std::vector<Path> roots, std::map<std::string, std::string> copies);

  /// Null if there is no such file, or it cannot be read.
  const File* find(const std::string& recorded_path);

 private:
  std::optional<Path> locate(const Path& recorded) const;

  std::vector<Path> roots_;
  std::map<std::string, std::string> copies_;
  std::map<std::string, std::optional<File>> cache_;
};

}  // namespace kerf::read
