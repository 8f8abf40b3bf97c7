#include "kerf/base/error.h"

#include <utility>

namespace kerf {
namespace {

struct CodeInfo {
  std::string_view name;
  int exit_status;
};

CodeInfo info(ErrorCode code) {
  switch (code) {
    case ErrorCode::kUsage: return {"BAD_ARGS", 2};
    case ErrorCode::kCannotWrite: return {"CANNOT_WRITE", 2};
    case ErrorCode::kMalformedInput: return {"MALFORMED_INPUT", 65};
    case ErrorCode::kPastLimit: return {"PAST_LIMIT", 65};
    case ErrorCode::kNoArtifact: return {"NO_ARTIFACT", 66};
    case ErrorCode::kEmptyTrace: return {"EMPTY_ATT", 66};
    case ErrorCode::kKernelNotFound: return {"KERNEL_NOT_FOUND", 66};
    case ErrorCode::kDispatchNotFound: return {"DISPATCH_OUT_OF_RANGE", 66};
    case ErrorCode::kCaptureFailed: return {"CAPTURE_FAILED", 66};
    case ErrorCode::kCannotRun: return {"CANNOT_RUN", 69};
    case ErrorCode::kRocprofMissing: return {"ROCPROFV3_MISSING", 69};
    case ErrorCode::kDecoderMissing: return {"ATT_DECODER_MISSING", 69};
    case ErrorCode::kNoGpu: return {"NO_GPU", 69};
    case ErrorCode::kTimeout: return {"TIMEOUT", 75};
    case ErrorCode::kCaptureTimeout: return {"CAPTURE_TIMEOUT", 75};
    case ErrorCode::kInterrupted: return {"INTERRUPTED", 130};
    case ErrorCode::kInternal: break;
  }
  return {"INTERNAL", 70};
}

}  // namespace

std::string_view code_name(ErrorCode code) { return info(code).name; }
int exit_status(ErrorCode code) { return info(code).exit_status; }

Error::Error(ErrorCode code, const std::string& message, std::string help)
    : std::runtime_error(message), code_(code), help_(std::move(help)) {}

}  // namespace kerf
