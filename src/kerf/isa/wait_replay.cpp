#include "kerf/isa/wait_replay.h"

#include <limits>

#include "kerf/isa/in_flight.h"

namespace kerf::isa {
namespace {

using target::Generation;

// Round figures in cycles, for a cache hit or an unloaded unit. Only their ratios matter.
constexpr int32_t kVectorMemoryLatency = 500;
constexpr int32_t kScalarLatency = 200;
constexpr int32_t kLdsLatency = 64;

}  // namespace

/// Keeps the least overdue of the operations offered to it.
class WaitReplay::Holder {
 public:
  explicit Holder(int64_t end_time) : end_time_(end_time) {}

  void offer(const Pending& operation) {
    const double overdue =
        static_cast<double>(end_time_ - operation.time) / operation.usual_latency;
    if (overdue < least_overdue_) {
      least_overdue_ = overdue;
      id_ = operation.id;
    }
  }

  /// Retires all but the youngest `limit` operations, and offers the last to go.
  void drain(Queue& queue, uint32_t limit) {
    if (queue.size() <= limit) return;
    const uint32_t retired = queue.size() - limit;
    offer(queue.from_oldest(retired - 1));
    queue.retire(retired);
  }

  std::optional<uint32_t> id() const { return id_; }

 private:
  int64_t end_time_;
  double least_overdue_ = std::numeric_limits<double>::infinity();
  std::optional<uint32_t> id_;
};

void WaitReplay::Queue::push(const Pending& operation) {
  if (size() == kSlots) retire(1);
  slots_[tail_++ % kSlots] = operation;
}

void WaitReplay::reset() {
  for (Queue& pending : queues_) pending.retire(pending.size());
}

void WaitReplay::issue(const Instruction& instruction, uint32_t id, int64_t time) {
  switch (instruction.op) {
    case Op::kLoad:
    case Op::kStore: {
      const Pending operation{time, id, kVectorMemoryLatency,
                              instruction.op == Op::kStore || instruction.atomic};
      queue(vector_memory_counter(instruction, generation_)).push(operation);
      // A flat address may turn out to be in LDS, so it counts on both.
      if (instruction.space == Space::kFlat) queue(Counter::kLds).push(operation);
      break;
    }
    case Op::kLds:
    case Op::kShuffle: queue(Counter::kLds).push({time, id, kLdsLatency, false}); break;
    case Op::kScalarMemory:
    case Op::kMessage: queue(Counter::kScalar).push({time, id, kScalarLatency, false}); break;
    case Op::kExport: queue(Counter::kExport).push({time, id, kLdsLatency, false}); break;
    default: break;
  }
}

// lgkmcnt counts LDS and scalar operations together. Above zero, it proves nothing of the scalar
// ones, though one of them may be what let the wave go.
void WaitReplay::wait_on_shared_counter(uint32_t limit, Holder& holder) {
  Queue& lds = queue(Counter::kLds);
  Queue& scalar = queue(Counter::kScalar);
  if (limit == 0) {
    holder.drain(scalar, 0);
  } else if (lds.size() <= limit && lds.size() + scalar.size() > limit) {
    holder.offer(lds.size() > 0 ? lds.from_oldest(0) : scalar.from_oldest(0));
  }
  holder.drain(lds, limit);
}

std::optional<uint32_t> WaitReplay::wait(const WaitLimits& limits, int64_t end_time) {
  Holder holder(end_time);
  for (size_t counter = 0; counter < kCounterCount; ++counter) {
    const std::optional<uint8_t> limit = limits[counter];
    if (!limit) continue;
    if (static_cast<Counter>(counter) == Counter::kLds && generation_ != Generation::kGfx12) {
      wait_on_shared_counter(*limit, holder);
    } else {
      holder.drain(queues_[counter], *limit);
    }
  }
  return holder.id();
}

std::optional<uint32_t> WaitReplay::pending_store() const {
  for (const Counter counter :
       {Counter::kStore, Counter::kLoad, Counter::kAsync, Counter::kTensor}) {
    const Queue& pending = queues_[static_cast<size_t>(counter)];
    for (uint32_t index = pending.size(); index-- > 0;) {
      if (pending.from_oldest(index).is_store) return pending.from_oldest(index).id;
    }
  }
  return std::nullopt;
}

}  // namespace kerf::isa
