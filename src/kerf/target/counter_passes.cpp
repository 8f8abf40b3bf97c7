#include "kerf/target/counter_passes.h"

namespace kerf::target {
namespace {

// CDNA has 8 SQ slots, 4 TCC slots and 2 GRBM slots a pass (rocprofiler-compute's perfmon limits).
std::vector<CounterPass> cdna_passes(std::string_view arch) {
  const std::string fabric = arch == "gfx90a" ? "TCC_EA_" : "TCC_EA0_";
  CounterPass reads = {"GRBM_GUI_ACTIVE",
                       "SQ_WAVES",
                       "SQ_INSTS_VALU",
                       "SQ_INSTS_MFMA",
                       "SQ_VALU_MFMA_BUSY_CYCLES",
                       "SQ_ACTIVE_INST_VALU",
                       "SQ_LDS_BANK_CONFLICT",
                       "SQ_LDS_IDX_ACTIVE",
                       fabric + "RDREQ_sum",
                       fabric + "RDREQ_32B_sum"};
  CounterPass writes = {"GRBM_GUI_ACTIVE", "TCC_HIT_sum", "TCC_MISS_sum", fabric + "WRREQ_sum",
                        fabric + "WRREQ_64B_sum"};
  std::vector<std::string> matrix_types = {"F64", "F32", "F16", "BF16", "I8"};
  if (arch == "gfx950") {
    reads.insert(reads.end(), {fabric + "RDREQ_64B_sum", fabric + "RDREQ_128B_sum"});
    matrix_types.insert(matrix_types.end(), {"F8", "F6F4"});
  } else if (arch != "gfx90a") {
    reads.emplace_back("TCC_BUBBLE_sum");  // CDNA3 counts its 128-byte reads here.
    matrix_types.emplace_back("F8");
  }
  for (const std::string& type : matrix_types) writes.push_back("SQ_INSTS_VALU_MFMA_MOPS_" + type);
  return {reads, writes};
}

// FETCH_SIZE and WRITE_SIZE are each derived from several GL2C counters, so each has its own pass.
std::vector<CounterPass> rdna_passes() {
  return {{"FETCH_SIZE"},
          {"WRITE_SIZE"},
          {"GRBM_GUI_ACTIVE", "SQ_WAVES", "SQC_LDS_BANK_CONFLICT", "SQC_LDS_IDX_ACTIVE",
           "GL2C_HIT_sum", "GL2C_MISS_sum"}};
}

}  // namespace

std::vector<CounterPass> counter_passes(const Arch& arch) {
  return arch.generation == Generation::kGfx9 ? cdna_passes(arch.name) : rdna_passes();
}

}  // namespace kerf::target
