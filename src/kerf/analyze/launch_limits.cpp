#include "kerf/analyze/launch_limits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <set>

#include "kerf/base/limits.h"
#include "kerf/base/text.h"
#include "kerf/simt/wording.h"
#include "kerf/target/nvidia.h"
#include "kerf/target/occupancy.h"

namespace kerf::analyze {
namespace {

using target::Sm;

constexpr std::string_view kAxes = "xyz";
/// What every AMD GPU since gfx7 gives a workgroup, at least.
constexpr int64_t kLeastLdsBytes = 64 << 10;

bool is_nvidia(std::string_view arch) { return arch.starts_with("sm_"); }

GateRule refusal(const char* rule, Span span, std::string reason, std::string witness) {
  return {rule, std::move(span), std::move(reason), std::move(witness), true};
}

// NVIDIA counts a grid in blocks. An HSA dispatch counts it in threads, in 32 bits.
int64_t most_blocks_along(std::string_view arch, const LaunchShape& shape, size_t axis) {
  if (is_nvidia(arch)) return axis == 0 ? INT32_MAX : UINT16_MAX;
  return UINT32_MAX / shape.block.at(axis);
}

// With the opt-in, on NVIDIA. Unknown for a GPU that is not in the tables.
std::optional<int64_t> most_shared_bytes(std::string_view arch) {
  if (const Sm* sm = target::find_sm(arch)) return target::shared_to_fit(*sm, 1);
  if (const target::Arch* amd = target::find_arch(arch)) return target::lds_to_fit(*amd, 1);
  return std::nullopt;
}

std::string shared_text(const SharedUse& use, const LaunchShape& shape) {
  std::vector<std::string> parts;
  if (use.bytes > 0) {
    parts.push_back(fmt::format("its variables take {} bytes (the largest is {})",
                                with_commas(use.bytes), use.largest));
  }
  if (shape.dynamic_local_bytes > 0)
    parts.push_back(
        fmt::format("the launch adds {} bytes", with_commas(shape.dynamic_local_bytes)));
  return join(parts, " and ");
}

}  // namespace

std::optional<GateRule> check_hardware(std::string_view arch, const LaunchShape& shape,
                                       const Span& kernel) {
  constexpr int64_t kNvidiaDepth = 64;
  const auto too_large = [&](std::string_view what, std::string witness) {
    return refusal(kHardwareRule, kernel, fmt::format("the {} is larger than the GPU runs", what),
                   std::move(witness));
  };
  if (volume(shape.block) > Sm::kMaxBlockSize) {
    return too_large("block", fmt::format("it has {} threads, and the limit is 1,024",
                                          with_commas(volume(shape.block))));
  }
  if (is_nvidia(arch) && shape.block[2] > kNvidiaDepth) {
    return too_large("block", fmt::format("it has {} threads along z, and the limit is {}",
                                          shape.block[2], kNvidiaDepth));
  }
  for (size_t axis = 0; shape.grid && axis < kAxes.size(); ++axis) {
    const int64_t most = most_blocks_along(arch, shape, axis);
    if (shape.grid->at(axis) <= most) continue;
    return too_large(
        "grid", fmt::format("it has {} blocks along {}, and the limit is {}",
                            with_commas(shape.grid->at(axis)), kAxes[axis], with_commas(most)));
  }
  return std::nullopt;
}

std::optional<GateRule> check_launch_bounds(const simt::Program& program,
                                            const LaunchShape& shape) {
  const Span kernel = span_at(program, program.span);
  if (program.required_block && *program.required_block != shape.block) {
    return refusal(
        kLaunchBoundsRule, kernel, "the kernel requires a block of another shape",
        fmt::format("it requires {}, and the block is {}", fmt::join(*program.required_block, ","),
                    fmt::join(shape.block, ",")));
  }
  if (volume(shape.block) < program.min_block_size) {
    return refusal(kLaunchBoundsRule, kernel, "the block is smaller than the kernel is built for",
                   fmt::format("it takes at least {}, and the block has {}",
                               count_of(program.min_block_size, "thread"), volume(shape.block)));
  }
  if (program.max_block_size && volume(shape.block) > *program.max_block_size) {
    return refusal(
        kLaunchBoundsRule, kernel, "the block is past the kernel's launch bounds",
        fmt::format("they allow {}, and the block has {}",
                    count_of(*program.max_block_size, "thread"), with_commas(volume(shape.block))));
  }
  return std::nullopt;
}

// Both back ends spill until the largest block that a kernel allows will fit. AMD's assumes a bound
// where the source has none, and ptxas does not. An OpenCL driver compiles the kernel for itself.
bool registers_can_matter(const simt::Program& program, std::string_view arch,
                          const LaunchShape& shape) {
  return is_nvidia(arch) && program.dialect != simt::Dialect::kOpenCl && !program.max_block_size &&
         !program.required_block &&
         target::registers_to_fit({.threads = volume(shape.block)}, 1) < Sm::kMaxThreadRegisters;
}

std::optional<GateRule> check_registers(const Fact<int64_t>& registers, const LaunchShape& shape,
                                        const Span& kernel) {
  const int64_t most = target::registers_to_fit({.threads = volume(shape.block)}, 1);
  const std::string limit = fmt::format("a block of {} threads can have {} registers for each",
                                        with_commas(volume(shape.block)), most);
  if (!registers) {
    return GateRule{kRegisterRule, kernel,
                    limit + ", and the kernel's count is unknown: " + registers.why()};
  }
  if (*registers <= most) return std::nullopt;
  return refusal(kRegisterRule, kernel,
                 "the block does not fit in the register file; __launch_bounds__ would make it",
                 fmt::format("{}, and the kernel compiles to {}", limit, *registers));
}

std::optional<std::string> opencl_block_warning(const simt::Program& program,
                                                const LaunchShape& shape) {
  constexpr int64_t kAmdDefault = 256;
  if (program.dialect != simt::Dialect::kOpenCl || volume(shape.block) <= kAmdDefault ||
      program.required_block || program.max_block_size) {
    return std::nullopt;
  }
  return "An OpenCL driver sets its own limit on a work-group (CL_KERNEL_WORK_GROUP_SIZE). For AMD "
         "GPUs, clang builds for at most 256 work-items unless the kernel has "
         "reqd_work_group_size.";
}

SharedUse static_shared_use(const simt::Program& program) {
  std::set<int64_t> named;
  for (const simt::Block& block : program.blocks) {
    for (const simt::OpId id : block.ops) {
      if (program.ops[id].opcode == simt::Opcode::kBuffer) named.insert(program.ops[id].immediate);
    }
  }
  SharedUse use{.span = span_at(program, program.span)};
  int64_t largest = 0;
  for (const int64_t index : named) {
    const simt::Buffer& buffer = program.buffers.at(index);
    if (buffer.space != simt::Space::kShared) continue;
    const int64_t bytes = std::min(buffer.bytes.value_or(0), limits::kCount);
    use.bytes += bytes;
    if (bytes <= largest) continue;
    largest = bytes;
    use.largest = buffer.name;
    if (buffer.span != simt::kNone) use.span = span_at(program, buffer.span);
  }
  return use;
}

std::optional<GateRule> check_shared_memory(const SharedUse& use, std::string_view arch,
                                            const LaunchShape& shape) {
  const auto over = [&](std::string reason, int64_t limit) {
    return refusal(
        kSharedMemoryRule, use.span, std::move(reason),
        fmt::format("{}; {} allows {}", shared_text(use, shape), arch, with_commas(limit)));
  };
  const std::optional<int64_t> most = most_shared_bytes(arch);
  const int64_t total = use.bytes + shape.dynamic_local_bytes;
  // ptxas lifts the limit on static memory for sm_90a and its like.
  if (is_nvidia(arch) && !arch.ends_with('a') && use.bytes > Sm::kDefaultSharedBytes) {
    return over("static shared memory is over the limit; only dynamic memory can be larger",
                Sm::kDefaultSharedBytes);
  }
  if (most && total > *most)
    return over(is_nvidia(arch) ? "shared memory is over the limit" : "LDS is over the limit",
                *most);
  if (most || total <= (is_nvidia(arch) ? Sm::kDefaultSharedBytes : kLeastLdsBytes))
    return std::nullopt;
  return GateRule{kSharedMemoryRule, use.span,
                  fmt::format("{}, and kerf does not know how much shared memory {} allows",
                              shared_text(use, shape), arch)};
}

std::optional<GateRule> check_device_limits(const DeviceLimits& device, const SharedUse& use,
                                            const LaunchShape& shape, const Span& kernel) {
  if (device.block_threads && volume(shape.block) > *device.block_threads) {
    return refusal(
        kHardwareRule, kernel, "the block is larger than the device runs",
        fmt::format("it has {} threads, and the limit is {}", with_commas(volume(shape.block)),
                    with_commas(*device.block_threads)));
  }
  if (!device.local_bytes || use.bytes + shape.dynamic_local_bytes <= *device.local_bytes)
    return std::nullopt;
  return refusal(kSharedMemoryRule, use.span, "local memory is over the limit",
                 fmt::format("{}; the device allows {}", shared_text(use, shape),
                             with_commas(*device.local_bytes)));
}

std::optional<std::string> opt_in_warning(const SharedUse& use, std::string_view arch,
                                          const LaunchShape& shape) {
  if (!is_nvidia(arch) || shape.dynamic_local_bytes == 0 ||
      use.bytes + shape.dynamic_local_bytes <= Sm::kDefaultSharedBytes) {
    return std::nullopt;
  }
  return "To launch with over 48 KiB of shared memory, the host must first set "
         "cudaFuncAttributeMaxDynamicSharedMemorySize.";
}

}  // namespace kerf::analyze
