#include "kerf/evidence/shared_citation.h"

namespace kerf {
namespace {

void replace_cites(CompiledKernel& kernel, const Citations& from, const Citations& to) {
  for (Fact<int64_t>* count :
       {&kernel.code_bytes, &kernel.scalar_registers, &kernel.vector_registers,
        &kernel.accum_registers, &kernel.local_bytes, &kernel.private_bytes, &kernel.spills,
        &kernel.barriers, &kernel.wave_size, &kernel.block_size, &kernel.max_block_size}) {
    if (*count && count->cites() == from) *count = {**count, count->kind(), to};
  }
}

}  // namespace

void share_citation(CompiledKernel& kernel) { replace_cites(kernel, {kernel.cite}, {}); }
void repeat_citation(CompiledKernel& kernel) { replace_cites(kernel, {}, {kernel.cite}); }

}  // namespace kerf
