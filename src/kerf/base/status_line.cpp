#include "kerf/base/status_line.h"

#include <unistd.h>

#include <cstdio>

#include "kerf/base/text.h"

namespace kerf {
namespace {

constexpr const char* kEraseLine = "\r\x1B[K";
// A line that wraps cannot be written over.
constexpr size_t kColumns = 79;

}  // namespace

StatusLine::StatusLine(bool quiet) : enabled_(!quiet && ::isatty(STDERR_FILENO) != 0) {}

StatusLine::~StatusLine() {
  if (!shown_.empty()) std::fputs(kEraseLine, stderr);
}

void StatusLine::show(std::string_view text) {
  if (!enabled_ || text == shown_) return;
  shown_ = text;
  std::fputs((kEraseLine + shortened(text, kColumns)).c_str(), stderr);
}

}  // namespace kerf
