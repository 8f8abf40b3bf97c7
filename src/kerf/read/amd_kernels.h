#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "kerf/evidence/compiled.h"
#include "kerf/read/bytes.h"

namespace kerf::read {

class OpenCodeObjects;

/// Gathers the kernels of one file's AMD code objects, and leaves their code to be decoded later.
class AmdKernels {
 public:
  /// Gives a code object's bytes, each time that they are needed.
  using Load = std::function<Bytes()>;

  AmdKernels(Compiled& into, std::optional<std::string> arch);

  const std::string& file() const { return into_.file; }
  /// Whether `--arch` leaves this target in.
  bool wants(const std::string& target);
  /// `member` is empty if the code object is the whole file.
  void add(const std::string& member, Load load);
  void skip(const std::string& member, const std::string& why);
  /// Names the compiler. Throws if there is no kernel and it can tell why.
  void finish();

 private:
  Compiled& into_;
  std::optional<std::string> arch_;
  std::shared_ptr<OpenCodeObjects> open_;
  std::set<std::string> compilers_;
  Citations compiler_cites_;
  std::set<std::string> unwanted_;
};

}  // namespace kerf::read
