#pragma once

#include <string>
#include <vector>

#include "kerf/toolchain/compile.h"

// Each vendor's compiler, and what they share.
namespace kerf::toolchain {

CompilerOutput compile_for_amd(const CompileJob& job, const std::string& arch);
CompilerOutput compile_for_nvidia(const CompileJob& job, const std::string& arch);

struct CompilerTool {
  const char* variable;            ///< Names it outright.
  std::vector<std::string> names;  ///< Best first.
  std::vector<Path> last_resorts;
  const char* how_to_get;
};
/// Throws `kCannotRun`.
Path find_compiler(const CompilerTool& tool);

/// The job's -D and -I, and then the words of `variable`.
std::vector<std::string> user_flags(const CompileJob& job, const char* variable);

/// Gives the file that holds what the compiler printed. Throws if it fails or takes too long.
Path run_compiler(const CompileJob& job, const std::vector<std::string>& words,
                  const std::string& help);

}  // namespace kerf::toolchain
