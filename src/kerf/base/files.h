#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/base/limits.h"

namespace kerf {

using Path = std::filesystem::path;

/// Reads a regular file into `buffer`, reusing its storage, and leaves `padding` spare capacity.
void read_file_into(const Path& path, std::string& buffer, size_t padding,
                    int64_t max_bytes = limits::kFileBytes);
std::string read_file(const Path& path, int64_t max_bytes = limits::kFileBytes);
/// At most the first `bytes` of a file.
std::string read_head(const Path& path, size_t bytes);

/// Writes through a temporary file and a rename, making the folder if needed.
void write_file(const Path& path, std::string_view content);

struct FolderEntry {
  std::string name;
  bool is_folder = false;
};
/// Sorted by name.
std::vector<FolderEntry> list_folder(const Path& folder);

/// Absolute, with no `.`, `..` or trailing separator.
Path normal_path(const Path& path);
bool is_file(const Path& path);
bool is_folder(const Path& path);
bool is_inside(const Path& path, const Path& folder);

}  // namespace kerf
