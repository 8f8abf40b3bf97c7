#include "kerf/simt/lower/inliner.h"

#include <fmt/format.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "kerf/base/text.h"
#include "kerf/simt/lower/passes.h"

namespace kerf::simt::lower {
namespace {

constexpr int64_t kMostInstructionsCopied = 500'000;
/// A call through a pointer can turn direct once variables are promoted.
constexpr int kMostRounds = 16;

Unlowerable too_large() {
  return Unlowerable(fmt::format("inlining its calls copies more than {} instructions",
                                 with_commas(kMostInstructionsCopied)));
}

std::vector<llvm::CallInst*> calls_in(llvm::Function& function) {
  std::vector<llvm::CallInst*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) calls.push_back(call);
  }
  return calls;
}

llvm::Function* target_of(llvm::CallInst& call) {
  auto* target =
      llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
  if (target == nullptr || target->getFunctionType() != call.getFunctionType()) return nullptr;
  call.setCalledOperand(target);
  return target;
}

bool has_plain_branches(const llvm::Function& function) {
  return llvm::all_of(function, [](const llvm::BasicBlock& block) {
    return !block.isEHPad() &&
           llvm::isa<llvm::BranchInst, llvm::SwitchInst, llvm::ReturnInst, llvm::UnreachableInst>(
               block.getTerminator());
  });
}

// The inliner would copy these, and take longer over them than over the code.
void drop_annotations(llvm::Function& function) {
  for (llvm::Argument& argument : function.args()) argument.removeAttr(llvm::Attribute::NoAlias);
  for (llvm::Instruction& instruction : llvm::instructions(function)) instruction.dropDbgRecords();
}

}  // namespace

bool Inliner::goes_by_name(const llvm::Function& function) {
  if (function.isDeclaration()) return true;
  const Callee& callee = source_.callee(function);
  // In any file, as a second copy of the toolkit's headers passes for the user's.
  if (synchronises_in_software(callee)) return true;
  return is_known_by_name(callee, dialect_) && !source_.is_users(function);
}

void Inliner::cut_after_endings(llvm::Function& function) {
  for (llvm::BasicBlock& block : function) {
    for (llvm::Instruction& instruction : block) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || source_.ending_of(*call) == Ending::kReturns) continue;
      llvm::changeToUnreachable(instruction.getNextNode());
      block.getTerminator()->setDebugLoc(instruction.getDebugLoc());
      break;
    }
  }
}

bool Inliner::inline_calls(llvm::Function& function) {
  bool has_inlined = false;
  const std::vector<llvm::CallInst*> calls = calls_in(function);
  // From the last, so that little of a block follows each call and has to be moved.
  for (llvm::CallInst* call : llvm::reverse(calls)) {
    llvm::Function* target = target_of(*call);
    if (target == nullptr || goes_by_name(*target)) continue;
    prepare(*target);
    if (states_[target] != State::kFlat) continue;
    instructions_copied_ += target->getInstructionCount();
    if (instructions_copied_ > kMostInstructionsCopied) throw too_large();
    llvm::InlineFunctionInfo info;
    has_inlined |= llvm::InlineFunction(*call, info, false, nullptr, false).isSuccess();
  }
  return has_inlined;
}

void Inliner::prepare(llvm::Function& function) {
  const auto [found, is_new] = states_.try_emplace(&function, State::kInProgress);
  State& state = found->second;
  if (!is_new) {
    if (state == State::kInProgress) state = State::kRecursive;
    return;
  }
  if (!has_plain_branches(function)) {
    states_.erase(found);
    throw Unlowerable("it has exception handling or a computed goto");
  }
  drop_annotations(function);
  cut_after_endings(function);
  try {
    for (int round = 0; round < kMostRounds; ++round) {
      if (!inline_calls(function) && round > 0) break;
      promote_variables(function);
    }
  } catch (const Unlowerable&) {
    states_.erase(found);
    throw;
  }
  if (state == State::kInProgress) state = State::kFlat;
}

void Inliner::flatten(llvm::Function& kernel) {
  instructions_copied_ = 0;
  copy_by_value_parameters(kernel);
  prepare(kernel);
  normalise_loops(kernel);
}

bool Inliner::can_synchronise(const llvm::Function& function) {
  std::set<const llvm::Function*> seen = {&function};
  std::vector<const llvm::Function*> pending = {&function};
  while (!pending.empty()) {
    const llvm::Function& next = *pending.back();
    pending.pop_back();
    if (goes_by_name(next)) {
      const Callee& callee = source_.callee(next);
      const bool is_opencl_arithmetic = dialect_ == Dialect::kOpenCl &&
                                        next.doesNotAccessMemory() && !next.isIntrinsic() &&
                                        !contains(callee.name, "group_");
      const bool is_quiet = (next.isIntrinsic() && !next.isConvergent()) || is_opencl_arithmetic ||
                            is_math_library(callee) || contains(callee.name, "printf") ||
                            ending_of(callee) == Ending::kAborts;
      if (!is_quiet) return true;
      continue;
    }
    for (const llvm::Instruction& instruction : llvm::instructions(next)) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr) continue;
      if (call->getCalledFunction() == nullptr) return true;
      if (seen.insert(call->getCalledFunction()).second)
        pending.push_back(call->getCalledFunction());
    }
  }
  return false;
}

}  // namespace kerf::simt::lower
