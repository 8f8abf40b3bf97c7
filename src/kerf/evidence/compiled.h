#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kerf/base/fact.h"
#include "kerf/evidence/code.h"
#include "kerf/evidence/inputs.h"
#include "kerf/evidence/uncounted_calls.h"

namespace kerf {

struct LoomReport;

/// What a compiler made of one kernel for one GPU. What its output does not say stays unknown.
struct CompiledKernel {
  std::string name;    ///< As people write it.
  std::string symbol;  ///< As the linker does.
  std::string arch;    ///< "gfx950" or "sm_90", without target features.
  std::string target;  ///< With them: "gfx90a:xnack-", "sm_90a".
  Citation cite;

  Fact<int64_t> code_bytes;
  Fact<int64_t> scalar_registers;
  Fact<int64_t> vector_registers;  ///< With the accumulators, where they share the file.
  /// What the kernel descriptor reserves, where that is more and costs waves.
  std::optional<int64_t> reserved_vector_registers;
  Fact<int64_t> accum_registers;
  Fact<int64_t> local_bytes;  ///< Static LDS or shared memory, without what the driver reserves.
  Fact<int64_t> private_bytes;
  Fact<int64_t> spills;
  UncountedCalls calls;
  Fact<int64_t> barriers;  ///< NVIDIA's named barriers.

  Fact<int64_t> wave_size;
  Fact<int64_t> block_size;      ///< If the kernel is built for only one.
  Fact<int64_t> max_block_size;  ///< A bound, and not what it is launched with.
  /// LDS that a launcher is known to add, as Triton's does.
  Fact<int64_t> dynamic_local_bytes;
  bool cu_mode = false;  ///< On RDNA, a workgroup must fit in one CU and not in a pair.
  /// Waves per SIMD by the compiler's own count, where it prints one.
  Fact<int64_t> compiler_waves_per_simd;

  /// Decodes the instructions, on demand because a library holds millions. Empty if there are none
  /// to read. Safe to call from several threads, for different kernels.
  std::function<Code()> read_code;
};

/// One input of `kerf inspect`.
struct Compiled {
  std::string file;
  std::string format;
  Fact<std::string> compiler = Unknown{"the file does not name its compiler"};
  std::vector<CompiledKernel> kernels;
  std::vector<Skipped> skipped;
  std::shared_ptr<const LoomReport> loom;  ///< What only a Loom report says.
};

}  // namespace kerf
