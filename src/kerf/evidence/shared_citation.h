#pragma once

#include <cstddef>

#include "kerf/evidence/compiled.h"

// A copy of a kernel's citation in each of its counts would be most of a large library's heap.
namespace kerf {

/// With more kernels than this, a count that has no citation is covered by its kernel's.
inline constexpr size_t kMostKernelsCitedInFull = 4096;

/// Drops the counts' citations that only repeat the kernel's.
void share_citation(CompiledKernel& kernel);
/// Puts them back.
void repeat_citation(CompiledKernel& kernel);

}  // namespace kerf
