#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kerf/base/files.h"

namespace kerf::workflow {

/// The folder that a capture fills.
class Bundle {
 public:
  /// Writes nothing. Throws if `wanted` is in use; with none, takes the first free default name.
  explicit Bundle(const Path& wanted);

  /// Throws if another capture got there first.
  void create() const;

  const Path& root() const { return root_; }
  Path logs() const { return root_ / "logs"; }
  Path traces(const std::string& tag) const { return root_ / "att" / tag; }
  Path counters(size_t pass) const { return root_ / "pmc" / ("pass_" + std::to_string(pass)); }
  Path compile_cache() const { return root_ / ".cache"; }

  /// Moves a file or folder under `.unused/`, where a report does not look.
  void set_aside(const Path& path) const;
  /// Gives the discovery files of one process their usual names, and sets the others aside.
  /// Returns the new path of its kernel trace.
  Path keep_process_of(const Path& kernel_trace) const;

 private:
  Path root_;
};

/// The first of `name-1`, `name-2` and so on that does not exist. A number that ends `name` is
/// counted on from.
Path next_free_name(const Path& name);

/// The files in `folder` whose names end so, if it exists.
std::vector<Path> files_ending_with(const Path& folder, std::string_view ending);

}  // namespace kerf::workflow
