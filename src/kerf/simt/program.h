#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kerf/results/gate_rule.h"

// A kernel as the lane evaluator sees it: LLVM IR with its calls inlined, lowered to a few scalar
// operations in SSA form. It holds nothing of LLVM's, so many threads can evaluate it at once.
namespace kerf::simt {

using OpId = int32_t;
using BlockId = int32_t;
inline constexpr int32_t kNone = -1;

/// The widest group of threads in which a value is the same. `kOf8` is each aligned run of 8.
enum class Scope : uint8_t { kBlock, kWave, kOf32, kOf16, kOf8, kOf4, kOf2, kLane };

/// Whose rules for barriers and masks apply.
enum class Dialect { kCuda, kHip, kOpenCl };

enum class Opcode : uint8_t {
  kConstant,  ///< `immediate`, sign-extended; a float's bits.
  kArgument,  ///< `Program::arguments[immediate]`. A pointer argument is a `kBuffer`.
  kBuffer,    ///< The address of `Program::buffers[immediate]`.
  kThreadId,  ///< These four are along axis `immediate`.
  kBlockId,
  kBlockSize,
  kGridSize,  ///< In blocks.
  kLinearThreadId,
  kPhi,  ///< Takes its value from `Edge::moves`.

  // Integers and addresses, as in LLVM. Width 1 is a condition.
  kAdd,
  kSub,
  kMul,
  kUnsignedDiv,
  kSignedDiv,
  kUnsignedRem,
  kSignedRem,
  kShiftLeft,
  kLogicalShiftRight,
  kArithmeticShiftRight,
  kAnd,
  kOr,
  kXor,
  kPopCount,
  kLeadingZeros,
  kTrailingZeros,
  kEqual,
  kSignedLess,
  kUnsignedLess,
  kSelect,  ///< Condition, then, else.
  kTruncate,
  kZeroExtend,
  kSignExtend,

  // Floats of width 32 and 64, held as their bits.
  kFloatAdd,
  kFloatSub,
  kFloatMul,
  kFloatDiv,
  kFloatFloor,
  kFloatSqrt,
  kFloatLess,  ///< These two are false if either operand is NaN.
  kFloatEqual,
  kFloatResize,
  kFloatToSigned,
  kFloatToUnsigned,
  kSignedToFloat,
  kUnsignedToFloat,

  /// Some function of the operands alone. Two with the same `immediate` are the same function.
  kPure,
  /// A value that only the running kernel knows, alike within `Op::scope`. It may differ each time.
  kUnknown,

  // Memory. The first operand is the address, and the rest are what is written.
  kLoad,  ///< One of more than 8 bytes is too wide to follow; `kPure`s of it give its parts.
  kStore,
  kAtomic,
  /// A call or assembly that may read and write `Op::buffers`, but cannot wait for other threads.
  /// Its first `immediate` operands are addresses. With no operands and private buffers, it marks
  /// where their addresses escape.
  kEffect,

  /// A barrier for the whole block. Its result, as of `__syncthreads_or`, is the same for all.
  kBarrier,
  /// The first operand of these is the mask of lanes, 64 bits wide, or `kNone` if they have none.
  kBallot,      ///< Mask, condition. Gives the calling lanes for which it holds.
  kShuffle,     ///< Mask, value, and the lane of the wave to read it from.
  kCollective,  ///< Mask, then any others. Its result is unknown, and alike within `Op::scope`.
  kActiveMask,
  kReadFirstLane,
  /// May synchronise in a way that kerf does not follow. `Op::name` says what it is.
  kNotAnalysed,
};

struct Op {
  Opcode opcode = Opcode::kUnknown;
  /// Of the result, 1 to 64. Addresses have 64, and so has any value too wide to follow.
  uint8_t bits = 64;
  bool no_signed_wrap = false;
  bool needs_every_lane = false;  ///< A collective for which no lane may have exited or be absent.
  Scope scope = Scope::kLane;
  std::vector<OpId> operands;
  int64_t immediate = 0;

  /// For memory operations: the buffers that the address can lie in. Empty if it could be any.
  std::vector<int32_t> buffers;
  int64_t bytes = 0;
  int64_t alignment = 1;
  bool is_volatile = false;  ///< Or an atomic load.

  /// What users call it, for calls: "__shfl_down_sync", "a named barrier", "the call to helper".
  std::string name;
  int32_t span = kNone;  ///< In `Program::spans`: the innermost frame in the user's own code.
};

struct Edge {
  BlockId target = kNone;
  /// A thread takes the first edge whose condition holds. The last has none.
  OpId condition = kNone;
  struct Move {
    OpId phi;
    OpId value;
  };
  std::vector<Move> moves;
};

struct Block {
  std::vector<OpId> ops;    ///< Without the phis.
  std::vector<Edge> edges;  ///< None if the thread ends here.
  bool aborts = false;      ///< It ends the whole kernel, as a failed assertion does.
  int32_t loop = kNone;     ///< The innermost.
  int32_t span = kNone;     ///< Of its branch.
};

/// The blocks from `header` to `last`. A value that is used after its loop leaves through a phi.
struct Loop {
  BlockId header = kNone;
  BlockId last = kNone;
  int32_t parent = kNone;
};

enum class Space { kGlobal, kShared, kPrivate, kConstant };

/// A pointer argument, a variable, or a private array that did not become registers.
struct Buffer {
  std::string name;
  Space space = Space::kGlobal;
  std::optional<int64_t> bytes;  ///< Unknown for arguments and for dynamic shared memory.
  int64_t alignment = 1;
  /// Of an array, outermost first: `float tile[32][33]` is {32, 33} and 4.
  std::vector<int64_t> dimensions;
  int64_t element_bytes = 0;
  std::vector<uint8_t> contents;  ///< If it is a constant.
  int32_t span = kNone;
};

/// A scalar that is the same for the whole launch. A member of a struct is "name.member".
struct Argument {
  std::string name;
  int32_t position = 0;  ///< Of its parameter.
  int bits = 32;
  bool is_float = false;
};

struct Program {
  std::string name;    ///< As people write it.
  std::string symbol;  ///< As the linker does.
  Dialect dialect = Dialect::kCuda;
  int64_t wave_size = 32;
  int32_t span = kNone;
  int64_t min_block_size = 1;
  std::optional<int64_t> max_block_size;  ///< From launch bounds that the source states.
  std::optional<std::array<int64_t, 3>> required_block;

  std::vector<Op> ops;
  /// The entry is first. Every edge goes forward, or back to the header of a loop that holds it.
  std::vector<Block> blocks;
  std::vector<Loop> loops;
  std::vector<Buffer> buffers;
  std::vector<Argument> arguments;
  std::vector<Span> spans;

  /// Why it could not be lowered, if it could not. It then has no blocks.
  std::optional<std::string> failure;
};

}  // namespace kerf::simt
