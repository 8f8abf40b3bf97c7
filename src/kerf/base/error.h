#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace kerf {

enum class ErrorCode {
  kUsage,
  kCannotWrite,
  kMalformedInput,
  kPastLimit,
  kNoArtifact,
  kEmptyTrace,
  kKernelNotFound,
  kDispatchNotFound,
  kCaptureFailed,
  kCannotRun,
  kRocprofMissing,
  kDecoderMissing,
  kNoGpu,
  kTimeout,
  kCaptureTimeout,
  kInterrupted,
  kInternal,
};

/// The `error.code` of the JSON envelope.
std::string_view code_name(ErrorCode code);
int exit_status(ErrorCode code);

/// Unusable input or usage. `what()` names the file, the place and the cause.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message, std::string help);

  ErrorCode code() const { return code_; }
  /// What to do next.
  const std::string& help() const { return help_; }

 private:
  ErrorCode code_;
  std::string help_;
};

}  // namespace kerf
