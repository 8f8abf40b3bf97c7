#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/base/files.h"

namespace kerf {

struct Subprocess {
  /// The program, which is looked for on PATH, and its arguments. No shell reads them.
  std::vector<std::string> words;
  /// Set on top of kerf's own environment.
  std::map<std::string, std::string> environment;
  /// Keeps standard output and error, if not empty. Its folder must exist.
  Path log;
  std::optional<double> timeout_seconds;
  /// Called many times a second, with the seconds since the start.
  std::function<void(double)> while_running;
};

struct SubprocessResult {
  std::optional<int> exit_status;  ///< Absent if a signal ended it.
  std::optional<int> signal;
  bool timed_out = false;
  double seconds = 0;
  /// The last MiB of standard output and error together.
  std::string output;

  bool succeeded() const { return !timed_out && exit_status == 0; }
  /// "exited with status 1", "was ended by signal 11 (Segmentation fault)", "timed out after 5.0 s"
  std::string ending() const;
};

/// Runs it in a new process group, with no input. A timeout ends the whole group. So does SIGINT,
/// SIGTERM or SIGHUP to kerf, after which this throws `kInterrupted`. Throws `kCannotRun` if the
/// program cannot start. Signal handlers are shared, so run one at a time.
SubprocessResult run_subprocess(const Subprocess& subprocess);

/// As a POSIX shell would need it, and unchanged where that is safe.
std::string shell_quoted(std::string_view word);
/// One line that a shell would run the same way: `NAME=value program 'an argument'`.
std::string shell_line(const Subprocess& subprocess);

}  // namespace kerf
