#include "kerf/advise/rule.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <utility>

#include "kerf/base/text.h"

namespace kerf::advise {

namespace {

// Advice counts the waves of the critical SIMDs, and the table of causes counts all.
std::string whose_life(const Tally& tally, const analyze::Timeline& timeline) {
  int64_t selected = 0;
  int64_t all = 0;
  for (const Cost* cost : tally.costs) selected += cost->cycles;
  for (const Cost& cost : timeline.costs) all += cost.cycles;
  const double of_all = stats::percent(selected, all);
  constexpr double kWorthSaying = 0.1;
  if (std::abs(tally.lifetime_pct - of_all) <= kWorthSaying * of_all) return "";
  return fmt::format(" The {} is on the SIMDs that run longest; over all traced waves it is {}.",
                     percent_text(tally.lifetime_pct), percent_text(of_all));
}

// Whether the waits before a batch of loads left at least as many in flight as the batch adds.
bool overlaps_earlier_loads(const Code& code, uint32_t last_wait, const Cost& wait) {
  if (code.rows[wait.producer].instruction.op != isa::Op::kLoad) return false;
  std::optional<int> left_in_flight;
  int batch = 0;
  for (uint32_t row = last_wait; row < wait.row; ++row) {
    const isa::Instruction& instruction = code.rows[row].instruction;
    if (!code.rows[row].ran()) continue;
    if (instruction.op == isa::Op::kLoad) ++batch;
    const std::optional<uint8_t> limit = instruction.wait[static_cast<size_t>(isa::Counter::kLoad)];
    if (limit && row < wait.producer)
      left_in_flight = std::min<int>(*limit, left_in_flight.value_or(*limit));
  }
  return left_in_flight >= batch;
}

}  // namespace

const Cost& Tally::largest() const {
  return **std::ranges::max_element(
      costs, {}, [](const Cost* cost) { return std::pair(cost->critical_exposed, cost->cycles); });
}

double Subject::executions_per_wave(uint32_t row) const {
  return stats::share(traced().timeline.executions[row], traced().timeline.waves());
}

double Subject::share_of_time(double critical_cycles) const {
  return stats::share(critical_cycles, traced().timeline.critical_simd_cycles) *
         measures.roofline.traced_share.value_or(1);
}

Tally Subject::tally(const std::function<bool(const Cost&)>& selected) const {
  const analyze::Timeline& timeline = traced().timeline;
  int64_t critical_lifetime = 0;
  for (const Cost& cost : timeline.costs) critical_lifetime += cost.critical_cycles;
  Tally result;
  for (const Cost& cost : timeline.costs) {
    if (!selected(cost)) continue;
    result.share += share_of_time(cost.critical_exposed);
    result.lifetime_pct += stats::percent(cost.critical_cycles, critical_lifetime);
    result.costs.push_back(&cost);
  }
  return result;
}

Tally Subject::tally(Cause cause) const {
  return tally([cause](const Cost& cost) { return cost.cause == cause; });
}

Finding Subject::finding(const Tally& tally, std::string why) const {
  const Cost& largest = tally.largest();
  Citations cites = {code().cite(largest.row)};
  if (largest.has_producer()) cites.push_back(code().cite(largest.producer));
  add_cites(cites, {traced().timeline.cites.front()});
  return {.cause = largest.cause,
          .signal = std::string(cause_name(largest.cause)) + "_lifetime_pct",
          .value = tally.lifetime_pct,
          .why = std::move(why),
          .at_stake = tally.share,
          .reachable = tally.share,
          .row = largest.row,
          .cites = std::move(cites)};
}

Finding Subject::lifetime_finding(const Tally& tally, const std::string& why) const {
  return finding(tally, why + whose_life(tally, traced().timeline));
}

int Subject::count_round_trips(const Tally& waits,
                               const std::function<bool(uint32_t producer)>& counts) const {
  // A wait far shorter than the longest found its data already there.
  constexpr int64_t kNegligible = 20;
  int64_t longest = 0;
  for (const Cost* wait : waits.costs) longest = std::max(longest, wait->cycles);
  int trips = 0;
  std::optional<uint32_t> last_wait;
  for (const Cost* wait : waits.costs) {
    if (!wait->has_producer() || wait->cycles * kNegligible < longest) continue;
    if (last_wait &&
        (wait->producer < *last_wait || overlaps_earlier_loads(code(), *last_wait, *wait)))
      continue;
    if (!last_wait || counts(wait->producer)) ++trips;
    last_wait = wait->row;
  }
  return trips;
}

}  // namespace kerf::advise
