#include "kerf/isa/in_flight.h"

#include <algorithm>
#include <utility>

#include "kerf/base/text.h"

namespace kerf::isa {

using target::Generation;

Counter vector_memory_counter(const Instruction& instruction, Generation generation) {
  if (generation == Generation::kGfx9) return Counter::kLoad;
  if (generation == Generation::kGfx12) {
    const std::string_view mnemonic = instruction.mnemonic();
    if (mnemonic.starts_with("tensor_")) return Counter::kTensor;
    if (contains(mnemonic, "_async")) return Counter::kAsync;
    if (mnemonic.starts_with("image_bvh")) return Counter::kBvh;
    if (starts_with_any(mnemonic, {"image_sample", "image_gather"})) return Counter::kSample;
  }
  return instruction.op == Op::kStore ? Counter::kStore : Counter::kLoad;
}

void InFlight::push(Counter counter, uint32_t id) {
  constexpr uint8_t kCounterCapacity = 63;
  for (Operation& operation : operations_) {
    if (operation.counter == counter) ++operation.younger;
  }
  std::erase_if(operations_,
                [&](const Operation& operation) { return operation.younger >= kCounterCapacity; });
  operations_.push_back({id, counter, 0});
}

void InFlight::issue(const Instruction& instruction, uint32_t id) {
  switch (instruction.op) {
    case Op::kLoad:
    case Op::kStore:
      push(vector_memory_counter(instruction, generation_), id);
      // A flat address may turn out to be in LDS, so it counts on both.
      if (instruction.space == Space::kFlat) push(Counter::kLds, id);
      break;
    case Op::kLds:
    case Op::kShuffle: push(Counter::kLds, id); break;
    case Op::kScalarMemory:
    case Op::kMessage: push(Counter::kScalar, id); break;
    case Op::kExport: push(Counter::kExport, id); break;
    default: break;
  }
}

InFlight::Retired InFlight::wait(Counter counter, uint8_t limit) {
  const bool with_scalar = counter == Counter::kLds && generation_ != Generation::kGfx12;
  Retired retired;
  int own = 0;
  int scalar = 0;
  std::erase_if(operations_, [&](const Operation& operation) {
    const bool is_scalar = operation.counter == Counter::kScalar;
    if (operation.counter != counter && !(with_scalar && is_scalar)) return false;
    int& depth = is_scalar ? scalar : own;
    depth = std::max(depth, operation.younger + 1);
    // Scalar loads finish in any order, so only a wait for 0 retires one.
    const bool done = is_scalar ? limit == 0 : operation.younger >= limit;
    if (done) retired.ids.push_back(operation.id);
    return done;
  });
  std::ranges::sort(retired.ids);
  retired.outstanding = own + scalar;
  return retired;
}

bool InFlight::merge(const InFlight& other) {
  // Stores that nothing waits for pile up over many branches, and would make this quadratic.
  constexpr ptrdiff_t kMostKept = 256;
  if (other.operations_.empty()) return false;
  std::vector<Operation> joined = operations_;
  joined.insert(joined.end(), other.operations_.begin(), other.operations_.end());
  std::ranges::sort(joined);
  const auto repeats = std::ranges::unique(joined, {}, [](const Operation& operation) {
    return std::pair(operation.id, operation.counter);
  });
  joined.erase(repeats.begin(), repeats.end());
  if (std::ssize(joined) > kMostKept) joined.erase(joined.begin(), joined.end() - kMostKept);
  if (joined == operations_) return false;
  operations_ = std::move(joined);
  return true;
}

}  // namespace kerf::isa
