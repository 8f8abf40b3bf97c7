#include "kerf/analyze/sample_timeline.h"

#include "kerf/analyze/listing_replay.h"

namespace kerf::analyze {

Timeline timeline_of_samples(const Code& code, target::Generation generation) {
  const size_t rows = code.rows.size();
  // Any instruction may have run, and any cycle may be a loop.
  Timeline timeline{.from_samples = true,
                    .cites = {code.cite_all()},
                    .executions = std::vector<int64_t>(rows, 1),
                    .repeats = std::vector<bool>(rows),
                    .critical_executions = std::vector<int64_t>(rows, 1)};
  for (const isa::Cycle& cycle : isa::find_cycles(isa::build_flow_graph(code.placed()))) {
    for (const uint32_t row : cycle.members) timeline.repeats[row] = true;
  }
  const std::vector<uint32_t> producers = find_producers(code, generation);
  for (uint32_t index = 0; index < rows; ++index) {
    const CodeRow& row = code.rows[index];
    add_summed_cost(timeline, index, Cause::kExecuting, row.latency - row.stall);
    add_summed_cost(timeline, index, Cause::kIdle, row.idle);
    add_summed_cost(timeline, index, waiting_cause(code, index, producers[index]), row.stall,
                    producers[index]);
  }
  timeline.critical_simd_cycles = timeline.lifetime_cycles;
  timeline.census.all.count = 1;
  return timeline;
}

}  // namespace kerf::analyze
