#include "kerf/simt/lower/call.h"

#include <fmt/format.h>
#include <numeric>

#include "kerf/base/text.h"
#include "kerf/simt/lower/memory_ops.h"
#include "kerf/simt/lower/names.h"
#include "kerf/simt/lower/sync_ops.h"

namespace kerf::simt::lower {
namespace {

bool prints(std::string_view name) {
  return is_among(name, "printf vprintf __printf_alloc") ||
         starts_with_any(name, {"__ockl_printf_", "__ockl_fprintf_"});
}

bool allocates(std::string_view name) {
  return is_among(name, "malloc free __ockl_dm_alloc __ockl_dm_dealloc");
}

Lowered lower_hint(const Call& call) {
  const std::string& name = call.callee.name;
  if (starts_with_any(
          name, {"llvm.expect", "llvm.ssa.copy", "llvm.launder.", "llvm.strip.", "llvm.annotation",
                 "llvm.ptr.annotation", "llvm.arithmetic.fence", "llvm.threadlocal."}))
    return call.arguments.at(0).parts;
  if (name == "llvm.ptrmask") return Parts{call[0] & call[1].resized(64, true)};
  if (name == "llvm.is.constant") return Parts{call.builder.constant(1, 0)};
  if (starts_with_any(
          name, {"llvm.assume", "llvm.lifetime.", "llvm.invariant.", "llvm.dbg.", "llvm.donothing",
                 "llvm.sideeffect", "llvm.experimental.noalias.", "llvm.experimental.convergence.",
                 "llvm.prefetch", "llvm.var.annotation", "llvm.stack", "llvm.fake.use",
                 "llvm.debugtrap", "llvm.readcyclecounter", "llvm.readsteadycounter"}))
    return Parts{};
  return std::nullopt;
}

Lowered lower_runtime_function(const Call& call) {
  const std::string& name = call.callee.name;
  Builder& builder = call.builder;
  // The code is for whichever math mode; neither has barriers.
  if (is_among(name, "__nvvm_reflect llvm.nvvm.reflect")) return call.pure_result();
  if (!prints(name) && !allocates(name)) return std::nullopt;
  const Value memory = builder.hidden_buffer(prints(name) ? "printf's output" : "the heap");
  effect(builder, prints(name) ? "printf" : name, {memory}, call.operands());
  if (name != "__printf_alloc") return Parts{};
  return Parts{builder.offset(memory, builder.unknown(Scope::kLane, 64))};
}

// What cannot wait for other threads is told by what it does to memory.
Parts lower_by_memory_use(const Call& call) {
  const Parts pointers = call.pointers();
  const bool is_math = is_math_library(call.callee) && pointers.empty();
  if (is_math || (!call.reads_memory && !call.writes_memory))
    return call.arguments.empty() ? Parts{} : call.pure_result();
  if (!call.writes_memory && pointers.size() == 1)
    return load_somewhere(pointers[0], call.operands(), call.result);
  effect(call.builder, call.callee.name, pointers, call.operands());
  return {};
}

Parts lower_by_name(const Call& call) {
  const Callee& callee = call.callee;
  if (ending_of(callee) != Ending::kReturns) return {};
  if (synchronises_in_software(callee)) {
    return not_analysed(call.builder, contains(callee.name, "warps")
                                          ? "a barrier for a tile of several warps"
                                          : "a barrier for the whole grid");
  }
  if (callee.scope.empty()) {
    for (const auto lower :
         {lower_hint, lower_arithmetic, lower_runtime_function, lower_nvvm_intrinsic,
          lower_amd_intrinsic, lower_hip_function, lower_opencl_function}) {
      if (Lowered parts = lower(call)) return *parts;
    }
  }
  const bool is_arithmetic =
      !call.writes_memory &&
      (!call.is_convergent || call.builder.program().dialect == Dialect::kOpenCl);
  if (callee.name.starts_with("llvm.") || is_math_library(callee) || is_arithmetic)
    return lower_by_memory_use(call);
  return not_analysed(call.builder, "the call to " + callee.name);
}

}  // namespace

Parts Call::operands(size_t first) const {
  Parts all;
  for (size_t i = first; i < arguments.size(); ++i)
    all.insert(all.end(), arguments[i].parts.begin(), arguments[i].parts.end());
  return all;
}

Parts Call::pointers() const {
  Parts all;
  for (const CallArgument& argument : arguments) {
    if (argument.is_pointer) all.insert(all.end(), argument.parts.begin(), argument.parts.end());
  }
  return all;
}

int64_t Call::result_bytes() const {
  return (std::accumulate(result.begin(), result.end(), 0) + 7) / 8;
}

Parts Call::unknown_result(Scope scope) const {
  Parts parts;
  for (const int bits : result) parts.push_back(builder.unknown(scope, bits));
  return parts;
}

Parts Call::pure_result() const {
  Parts inputs = operands();
  // One op for all the inputs keeps a wide call from costing their product with its results.
  if (result.size() > 1) inputs = {builder.pure(callee.symbol, inputs, 64)};
  Parts parts;
  for (const int bits : result)
    parts.push_back(builder.pure(fmt::format("{} {}", callee.symbol, parts.size()), inputs, bits));
  return parts;
}

Parts lower_call(const Call& call) {
  Parts parts;
  try {
    parts = lower_by_name(call);
  } catch (const std::out_of_range&) {
    not_analysed(call.builder, "the call to " + call.callee.name);
  }
  if (parts.empty()) return call.unknown_result(Scope::kLane);
  if (parts.size() != call.result.size()) return recut(parts, call.result);
  for (size_t i = 0; i < parts.size(); ++i) parts[i] = parts[i].resized(call.result[i]);
  return parts;
}

bool is_math_library(const Callee& callee) {
  // Names that end in _impl are the toolkit's hooks for the compiler, barriers among them.
  return starts_with_any(callee.symbol, {"__nv_", "__ocml_"}) && !callee.symbol.ends_with("_impl");
}

bool synchronises_in_software(const Callee& callee) {
  if (is_among(callee.name, "__ockl_grid_sync __ockl_multi_grid_sync")) return true;
  // Not grid_group::sync, which calls these: a group that is passed to a call stays in memory.
  return callee.scope.starts_with("cooperative_groups") &&
         starts_with_any(callee.name, {"sync_grids", "sync_warps"});
}

bool is_known_by_name(const Callee& callee, Dialect dialect) {
  if (is_math_library(callee)) return true;
  if (!callee.scope.empty()) return false;
  return prints(callee.name) || allocates(callee.name) || ending_of(callee) != Ending::kReturns ||
         (dialect != Dialect::kCuda && is_hip_function(callee.name));
}

Ending ending_of(const Callee& callee) {
  if (!callee.scope.empty()) return Ending::kReturns;
  if (is_among(callee.name, "llvm.nvvm.exit llvm.amdgcn.endpgm")) return Ending::kExits;
  return is_among(callee.name, "llvm.trap llvm.ubsantrap __assertfail __assert_fail abort")
             ? Ending::kAborts
             : Ending::kReturns;
}

}  // namespace kerf::simt::lower
