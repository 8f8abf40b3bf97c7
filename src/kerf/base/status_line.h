#pragma once

#include <string>
#include <string_view>

namespace kerf {

/// One line of progress on standard error, written over in place and erased at the end. It shows
/// only on a terminal.
class StatusLine {
 public:
  explicit StatusLine(bool quiet);
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine();

  void show(std::string_view text);

 private:
  bool enabled_;
  std::string shown_;
};

}  // namespace kerf
