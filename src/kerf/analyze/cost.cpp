#include "kerf/analyze/cost.h"

namespace kerf::analyze {

using isa::Op;

Cause stall_cause(Op op) {
  switch (op) {
    case Op::kVectorAlu: return Cause::kValuIssue;
    case Op::kMatrix: return Cause::kMfmaIssue;
    case Op::kScalarMemory: return Cause::kScalarLoad;
    case Op::kLoad:
    case Op::kStore: return Cause::kVmemIssue;
    case Op::kLds:
    case Op::kShuffle: return Cause::kLdsIssue;
    case Op::kBarrier: return Cause::kBarrier;
    case Op::kNop: return Cause::kHazardNop;
    default: return Cause::kOther;
  }
}

Cause producer_cause(Op op) {
  switch (op) {
    case Op::kLoad: return Cause::kGlobalLoad;
    case Op::kStore: return Cause::kGlobalStore;
    case Op::kScalarMemory: return Cause::kScalarLoad;
    case Op::kLds: return Cause::kLds;
    case Op::kShuffle: return Cause::kShuffle;
    default: return Cause::kOther;
  }
}

bool only_waits(Op op) {
  return op == Op::kWait || op == Op::kBarrier || op == Op::kNop || op == Op::kSleep ||
         op == Op::kEnd;
}

}  // namespace kerf::analyze
