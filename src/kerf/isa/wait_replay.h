#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "kerf/isa/instruction.h"

namespace kerf::isa {

/// Follows one wave's wait counters, to tell which operation a wait was held by.
///
/// A wait for N blocks until at most N operations are outstanding on its counter. Operations of
/// one kind finish in order, so of those that the wait retires, the youngest held it. Scalar loads
/// finish in any order, and so do operations of different kinds. Between those, and between the
/// counters of a combined wait, the trace does not say which came last. The replay then picks the
/// least overdue: the one whose age at the wait's end is smallest against its kind's usual latency.
///
///              gfx9      gfx10, gfx11   gfx12
///   loads      vmcnt     vmcnt          loadcnt
///   stores     vmcnt     vscnt          storecnt
///   LDS        lgkmcnt   lgkmcnt        dscnt
///   scalar     lgkmcnt   lgkmcnt        kmcnt
class WaitReplay {
 public:
  explicit WaitReplay(target::Generation generation) : generation_(generation) {}

  /// Forgets everything, for the next wave.
  void reset();
  /// Notes an issued instruction, which the caller knows as `id`.
  void issue(const Instruction& instruction, uint32_t id, int64_t time);
  /// Retires what a wait ending at `end_time` retires, and gives the id of what held it.
  std::optional<uint32_t> wait(const WaitLimits& limits, int64_t end_time);
  /// The youngest store or atomic that no wait has retired.
  std::optional<uint32_t> pending_store() const;

 private:
  struct Pending {
    int64_t time;
    uint32_t id;
    int32_t usual_latency;
    bool is_store;
  };

  /// The outstanding operations of one kind. No counter counts past 63.
  class Queue {
   public:
    uint32_t size() const { return tail_ - head_; }
    const Pending& from_oldest(uint32_t index) const { return slots_[(head_ + index) % kSlots]; }
    void push(const Pending& operation);
    void retire(uint32_t count) { head_ += count; }

   private:
    static constexpr uint32_t kSlots = 64;
    std::array<Pending, kSlots> slots_{};
    uint32_t head_ = 0;
    uint32_t tail_ = 0;
  };

  class Holder;
  Queue& queue(Counter counter) { return queues_[static_cast<size_t>(counter)]; }
  void wait_on_shared_counter(uint32_t limit, Holder& holder);

  target::Generation generation_;
  std::array<Queue, kCounterCount> queues_;
};

}  // namespace kerf::isa
