#include "kerf/base/subprocess.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <thread>

#include "kerf/base/error.h"
#include "kerf/base/text.h"

namespace kerf {
namespace {

using Clock = std::chrono::steady_clock;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

constexpr std::chrono::milliseconds kPollInterval{5};
constexpr std::chrono::seconds kTimeToCleanUp{2};
constexpr off_t kOutputBytes = 1 << 20;

volatile std::sig_atomic_t received_signal = 0;

// The terminal signals only kerf's own process group, so kerf has to pass signals on.
class SignalCatcher {
 public:
  SignalCatcher() {
    received_signal = 0;
    struct sigaction note{};
    note.sa_handler = [](int signal) { received_signal = signal; };
    for (size_t i = 0; i < kSignals.size(); ++i) {
      ::sigaction(kSignals[i], nullptr, &before_[i]);
      if (before_[i].sa_handler != SIG_IGN) ::sigaction(kSignals[i], &note, nullptr);
    }
  }
  ~SignalCatcher() {
    for (size_t i = 0; i < kSignals.size(); ++i) ::sigaction(kSignals[i], &before_[i], nullptr);
  }

 private:
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};
  std::array<struct sigaction, kSignals.size()> before_{};
};

// A file and not a pipe, which a process left behind could hold open for ever.
File open_output(const Path& log) {
  File file(log.empty() ? std::tmpfile() : std::fopen(log.c_str(), "w+"), std::fclose);
  if (!file) {
    throw Error(ErrorCode::kCannotWrite,
                fmt::format("{}: cannot write it: {}",
                            log.empty() ? "a temporary file" : log.string(), std::strerror(errno)),
                "Check that you can write to its folder, and that the disk has room.");
  }
  ::fcntl(::fileno(file.get()), F_SETFD, FD_CLOEXEC);
  return file;
}

std::string read_tail(int file) {
  const off_t size = std::max<off_t>(::lseek(file, 0, SEEK_END), 0);
  const off_t wanted = std::min(size, kOutputBytes);
  std::string tail(wanted, '\0');
  tail.resize(std::max<ssize_t>(::pread(file, tail.data(), tail.size(), size - wanted), 0));
  return tail;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!changes.contains({*entry, std::strcspn(*entry, "=")})) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : changes) entries.push_back(name + "=" + value);
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

pid_t start(const Subprocess& subprocess, int output) {
  std::vector<std::string> words = subprocess.words;
  std::vector<std::string> environment = environment_with(subprocess.environment);
  const std::string& program = words.at(0);
  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
  ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const int failure =
      ::posix_spawnp(&child, program.c_str(), &files, &attributes, null_terminated(words).data(),
                     null_terminated(environment).data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  if (failure != 0) {
    throw Error(ErrorCode::kCannotRun,
                fmt::format("{}: cannot run it: {}", program, std::strerror(failure)),
                "Check that it is installed and executable, and on PATH or given by its path.");
  }
  return child;
}

// Returns the leader's wait status.
int end_group(pid_t leader, int signal) {
  ::kill(-leader, signal);
  int status = 0;
  bool reaped = false;
  for (const auto limit = Clock::now() + kTimeToCleanUp; Clock::now() < limit;) {
    reaped = reaped || ::waitpid(leader, &status, WNOHANG) == leader;
    if (reaped && ::kill(-leader, 0) != 0) return status;
    std::this_thread::sleep_for(kPollInterval);
  }
  ::kill(-leader, SIGKILL);
  while (!reaped) reaped = ::waitpid(leader, &status, 0) == leader || errno != EINTR;
  return status;
}

}  // namespace

std::string SubprocessResult::ending() const {
  if (timed_out) return fmt::format("timed out after {:.1f} s", seconds);
  if (signal) return fmt::format("was ended by signal {} ({})", *signal, ::strsignal(*signal));
  return fmt::format("exited with status {}", exit_status.value_or(0));
}

SubprocessResult run_subprocess(const Subprocess& subprocess) {
  const File output = open_output(subprocess.log);
  // If kerf's parent ignores SIGCHLD, exit statuses would be thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  const SignalCatcher catcher;
  const Clock::time_point started = Clock::now();
  const pid_t child = start(subprocess, ::fileno(output.get()));
  SubprocessResult result;
  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    result.seconds = std::chrono::duration<double>(Clock::now() - started).count();
    result.timed_out = subprocess.timeout_seconds && result.seconds >= *subprocess.timeout_seconds;
    if (result.timed_out || received_signal != 0) {
      status = end_group(child, result.timed_out ? SIGTERM : received_signal);
      break;
    }
    if (subprocess.while_running) subprocess.while_running(result.seconds);
    std::this_thread::sleep_for(kPollInterval);
  }
  if (received_signal != 0) {
    throw Error(ErrorCode::kInterrupted, "interrupted while running " + subprocess.words.front(),
                "Run it again to start over.");
  }
  if (WIFEXITED(status)) result.exit_status = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) result.signal = WTERMSIG(status);
  result.output = read_tail(::fileno(output.get()));
  return result;
}

std::string shell_quoted(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=.,:/@%").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  // These would break the line, or reach the terminal as they are.
  const auto is_control = [](unsigned char letter) { return std::iscntrl(letter) != 0; };
  if (std::ranges::any_of(word, is_control)) {
    std::string escaped = "$'";
    for (const char letter : word) {
      if (letter == '\'' || letter == '\\') escaped += '\\';
      escaped += is_control(letter) ? fmt::format("\\{:03o}", int{letter}) : std::string(1, letter);
    }
    return escaped + "'";
  }
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}

std::string shell_line(const Subprocess& subprocess) {
  std::vector<std::string> parts;
  parts.reserve(subprocess.environment.size() + subprocess.words.size());
  for (const auto& [name, value] : subprocess.environment)
    parts.push_back(name + "=" + shell_quoted(value));
  for (const std::string& word : subprocess.words) parts.push_back(shell_quoted(word));
  return join(parts, " ");
}

}  // namespace kerf
