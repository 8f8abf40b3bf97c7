#pragma once

#include <string>
#include <vector>

#include "kerf/base/error.h"
#include "kerf/toolchain/compile.h"

// Each vendor's compiler, and what they share.
namespace kerf::toolchain {

CompilerOutput compile_for_amd(const CompileJob& job, const std::string& arch);
CompilerOutput compile_for_nvidia(const CompileJob& job, const std::string& arch);

/// How clang compiles one language for one GPU.
struct ClangSetup {
  std::vector<std::string> flags;
  std::string libraries;
  std::vector<std::string> toolchain_folders;
  /// What to do if it fails.
  std::string help = "Fix the source, or give the macros and folders that it needs with -D and -I.";
  bool has_rocm_bitcode = false;
};
/// Writes kerf's own headers into the job's scratch folder.
ClangSetup amd_setup(const CompileJob& job, const Path& clang, const std::string& arch);

/// These throw `kCannotRun`.
Path find_clang();
Path find_lld();
Path find_nvcc();
Path cuda_toolkit_folder();

struct CompilerTool {
  const char* variable;            ///< Names it outright.
  std::vector<std::string> names;  ///< Best first.
  std::vector<Path> last_resorts;
  const char* how_to_get;
};
/// Throws `kCannotRun`.
Path find_compiler(const CompilerTool& tool);

/// KERF_COMPILE_TIMEOUT, or its default.
double compile_timeout_seconds();

/// The job's -D, -I and flags, and then the words of `variable`.
std::vector<std::string> user_flags(const CompileJob& job, const char* variable);

/// Gives the file that holds what the compiler printed. Throws if it fails or takes too long.
Path run_compiler(const CompileJob& job, const std::vector<std::string>& words,
                  const std::string& help);
/// If it fails and `is_worth_retrying`, runs it again with `flag`. Of two errors in the source, the
/// first is thrown.
void run_compiler_or_retry(const CompileJob& job, std::vector<std::string> words, const char* flag,
                           bool (*is_worth_retrying)(const Error&), const std::string& help);

}  // namespace kerf::toolchain
