#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kerf/base/files.h"
#include "kerf/evidence/inputs.h"
#include "kerf/read/format.h"

namespace kerf::read {

/// A trace folder, or a listing on its own.
struct TraceLocation {
  Path listing;
  Format format = Format::kCodeJson;
  std::optional<Path> folder;
  std::vector<std::string> wave_files;
  std::string tag;  ///< The folder under a bundle's `att/`, such as "big".
  std::optional<int64_t> agent_handle;
  std::optional<int64_t> dispatch;

  const Path& path() const { return folder ? *folder : listing; }
};

struct FoundFile {
  Path path;
  Format format;
  bool named_by_user = false;
};

struct Found {
  std::vector<TraceLocation> traces;  ///< In the order of their paths.
  std::vector<FoundFile> files;       ///< Everything else.
  std::vector<Path> folders;          ///< Those that the user named.
  std::vector<Skipped> unreadable;
};

/// The folder of the capture that a trace is part of.
Path home_of(const TraceLocation& trace);

/// Finds the profiler files in or under each path.
Found discover(const std::vector<Path>& paths);

/// `files`, and if none of them describes a GPU, those beside the first that do.
std::vector<FoundFile> with_agent_info(std::vector<FoundFile> files);

/// The files that belong with a trace: those of its bundle and those that the user added, and none
/// from another bundle. The most relevant come first.
std::vector<FoundFile> companions_of(const TraceLocation& trace, const Found& found);

}  // namespace kerf::read
