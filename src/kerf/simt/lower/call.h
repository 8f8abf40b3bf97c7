#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/simt/lower/builder.h"

// A call that was not inlined, with nothing of LLVM's in it, and the ops that stand for it.
namespace kerf::simt::lower {

struct Callee {
  std::string symbol;
  /// "llvm.smax" with no types, or "barrier" with no scope, template arguments or parameters.
  std::string name;
  std::string scope;         ///< Its namespaces and classes.
  bool is_unsigned = false;  ///< Its first parameter, if the symbol tells.
};

struct CallArgument {
  Parts parts;
  bool is_pointer = false;
  bool is_float = false;
};

struct Call {
  Builder& builder;
  Callee callee;
  std::vector<CallArgument> arguments;
  std::vector<int> result;  ///< The width of each part.
  bool reads_memory = true;
  bool writes_memory = true;
  bool is_convergent = true;
  bool is_wide = false;             ///< An argument has scalars of more than 64 bits.
  int64_t code_object_version = 0;  ///< AMD's.

  /// Throws `std::out_of_range` if the function was declared with too few.
  Value operator[](size_t index) const { return arguments.at(index).parts.at(0); }
  /// The parts of every argument from `first` on.
  Parts operands(size_t first = 0) const;
  Parts pointers() const;
  int64_t result_bytes() const;
  Parts unknown_result(Scope scope) const;
  Parts pure_result() const;
};

/// No value if it is not a call that the function knows. No parts if the result is unknown.
using Lowered = std::optional<Parts>;

/// Always gives as many parts as the result has.
Parts lower_call(const Call& call);

Lowered lower_arithmetic(const Call& call);
Lowered lower_nvvm_intrinsic(const Call& call);
Lowered lower_amd_intrinsic(const Call& call);
Lowered lower_hip_function(const Call& call);
Lowered lower_opencl_function(const Call& call);

/// The arithmetic that OpenCL or LLVM calls `name`, on scalars.
std::optional<Value> integer_function(std::string_view name, const Parts& x, bool is_signed);
/// "tid.x", "laneid". Those that kerf does not know are unknown values.
Value special_register(Builder& builder, std::string_view name, int bits);
/// get_local_id and its like.
std::optional<Value> work_item_value(const Call& call, std::string_view name);

/// Its body is block barriers around a spin on memory, which would pass for something safe.
bool synchronises_in_software(const Callee& callee);
/// Whether its name tells more than its body would, so that it is not to be inlined.
bool is_known_by_name(const Callee& callee, Dialect dialect);
bool is_hip_function(std::string_view name);
bool is_math_library(const Callee& callee);

enum class Ending { kReturns, kExits, kAborts };
Ending ending_of(const Callee& callee);

}  // namespace kerf::simt::lower
