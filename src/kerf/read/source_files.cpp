#include "kerf/read/source_files.h"

#include <algorithm>
#include <array>
#include <utility>

#include "kerf/base/error.h"
#include "kerf/base/text.h"

namespace kerf::read {
namespace {

// A trace can come from anyone, and names any path it likes. Only source code is ever shown.
bool is_source_code(const Path& file) {
  constexpr auto kExtensions = std::to_array<std::string_view>(
      {".py",  ".hip", ".cu", ".cuh",  ".cl",  ".c",    ".cc",  ".cpp",
       ".cxx", ".h",   ".hh", ".hpp",  ".hxx", ".inc",  ".inl", ".s",
       ".f",   ".f90", ".jl", ".mojo", ".rs",  ".mlir", ".ll"});
  std::error_code absent;
  const Path target = std::filesystem::canonical(file, absent);
  return is_file(target) &&
         std::ranges::find(kExtensions, to_lower(target.extension().string())) != kExtensions.end();
}

// Tries root/a/b/c.py, root/b/c.py and root/c.py.
std::optional<Path> under_root(const Path& root, const Path& recorded) {
  const Path relative = recorded.relative_path();
  for (auto start = relative.begin(); start != relative.end(); ++start) {
    Path candidate = root;
    for (auto part = start; part != relative.end(); ++part) candidate /= *part;
    if (*start != ".." && is_source_code(candidate)) return candidate;
  }
  return std::nullopt;
}

}  // namespace

SourceFiles::SourceFiles(std::vector<Path> roots, std::map<std::string, std::string> copies)
    : roots_(std::move(roots)), copies_(std::move(copies)) {}

std::optional<Path> SourceFiles::locate(const Path& recorded) const {
  for (const Path& root : roots_) {
    if (std::optional<Path> moved = under_root(root, recorded)) return moved;
  }
  const auto copy = copies_.find(recorded.string());
  if (copy != copies_.end() && is_source_code(copy->second)) return copy->second;
  if (is_source_code(recorded)) return recorded;
  return std::nullopt;
}

const SourceFiles::File* SourceFiles::find(const std::string& recorded_path) {
  const auto [entry, is_new] = cache_.try_emplace(recorded_path);
  std::optional<File>& file = entry->second;
  const std::optional<Path> path =
      is_new ? locate(Path(recorded_path).lexically_normal()) : std::nullopt;
  if (path) {
    try {
      const std::string text = read_file(*path, limits::kSourceFileBytes);
      file = File{.path = *path};
      for (std::string_view line : split(without_byte_order_mark(text), "\n")) {
        if (line.ends_with('\r')) line.remove_suffix(1);
        file->lines.emplace_back(line);
      }
      if (file->lines.back().empty()) file->lines.pop_back();
    } catch (const Error&) {
      return nullptr;
    }
  }
  return file ? &*file : nullptr;
}

}  // namespace kerf::read
