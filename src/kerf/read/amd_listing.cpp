#include "kerf/read/amd_listing.h"

#include <fmt/format.h>
#include <array>
#include <memory>
#include <utility>

#include "kerf/base/text.h"
#include "kerf/read/amd_descriptor.h"
#include "kerf/read/assembly_outline.h"
#include "kerf/read/assembly_text.h"
#include "kerf/read/bytes.h"

namespace kerf::read {
namespace {

// What stands in for a key that the metadata lacks. The first that is there wins.
constexpr auto kKeyByDirective = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"TotalNumSgprs", ".sgpr_count"},
    {"TotalNumVgprs", ".vgpr_count"},
    {"NumAgprs", ".agpr_count"},
    {kDescriptorVgprs, kDescriptorVgprs},
    {"NumVGPRsForWavesPerEU", kDescriptorVgprs},
    {".amdhsa_workgroup_processor_mode", ".workgroup_processor_mode"},
    {"codeLenInByte", "codeLenInByte"},
    {"Occupancy", "Occupancy"},
});

void add_descriptor(const AmdKernelEntry& descriptor, const std::string& target,
                    AmdKernelEntry& entry) {
  for (const auto& [directive, key] : kKeyByDirective) {
    const auto found = descriptor.counts.find(directive);
    if (found != descriptor.counts.end()) entry.add(key, found->second.value, found->second.line);
  }
  for (const std::string_view directive : kSizeDirectives) {
    const auto found = descriptor.counts.find(directive);
    if (found == descriptor.counts.end()) continue;
    entry.overrule(fmt::format(".{}", directive.substr(directive.find('_') + 1)),
                   found->second.value, found->second.line);
  }
  if (const auto stack = descriptor.counts.find(".amdhsa_uses_dynamic_stack");
      stack != descriptor.counts.end() && stack->second.value != 0)
    entry.overrule(".uses_dynamic_stack", 1, stack->second.line);
  if (const auto wave32 = descriptor.counts.find(".amdhsa_wavefront_size32");
      wave32 != descriptor.counts.end())
    entry.add(".wavefront_size", wave32->second.value != 0 ? 32 : 64, wave32->second.line);
  entry.add(".wavefront_size", target.starts_with("gfx1") ? 32 : 64);
}

/// The metadata's kernels, then those that have only a descriptor.
std::vector<AmdKernelEntry> kernels_in(const AssemblyOutline& outline, const std::string& target) {
  std::vector<AmdKernelEntry> entries;
  std::map<std::string, size_t> places;
  for (const AmdKernelEntry& entry : outline.metadata.kernels) {
    if (places.emplace(entry.symbol, entries.size()).second) entries.push_back(entry);
  }
  for (const AmdKernelEntry& descriptor : outline.descriptors) {
    const auto [place, is_new] = places.emplace(descriptor.symbol, entries.size());
    if (is_new) entries.push_back({.symbol = descriptor.symbol});
    add_descriptor(descriptor, target, entries[place->second]);
  }
  return entries;
}

Fact<int64_t> from_comment(const AmdKernelEntry& entry, std::string_view key,
                           const std::string& file) {
  const auto found = entry.counts.find(key);
  if (found == entry.counts.end() || found->second.value < 0 ||
      found->second.value > limits::kCount)
    return Unknown{fmt::format("the listing has no `; {}` comment with a number", key)};
  return {found->second.value, Kind::kStatic, {{.file = file, .row = found->second.line}}};
}

std::string why_not_read(const AssemblyOutline::Function& function) {
  if (function.instructions == 0) return "has no instructions in the listing";
  if (function.instructions > limits::kCodeRows)
    return "is past the limit of " + count_of(limits::kCodeRows, "instruction");
  return function.is_expanded ? "" : "uses macros or conditions, which only assembling resolves";
}

void add_kernels(const Bytes& text, const AssemblyOutline& outline,
                 const std::optional<std::string>& arch, Compiled& compiled) {
  const std::string& file = compiled.file;
  std::string target = outline.target.empty() ? outline.metadata.target : outline.target;
  if (target.empty()) target = amd_target_in(arch.value_or(""));
  const auto files = std::make_shared<const AssemblyFiles>(outline.files);
  for (const AmdKernelEntry& entry : kernels_in(outline, target)) {
    if (target.empty()) {
      throw Error(ErrorCode::kUsage, file + ": the listing does not name its GPU",
                  "Give --arch, such as --arch gfx950, or add .amdgcn_target to it.");
    }
    const auto found = outline.functions.find(entry.symbol);
    const auto function =
        found == outline.functions.end() ? AssemblyOutline::Function{{}, 1} : found->second;
    CompiledKernel kernel =
        describe_amd_kernel(entry, target, {.file = file, .row = function.first_line});
    kernel.code_bytes = from_comment(entry, "codeLenInByte", file);
    kernel.compiler_waves_per_simd = from_comment(entry, "Occupancy", file);
    if (const std::string why = why_not_read(function); !why.empty()) {
      compiled.skipped.push_back({file, fmt::format("{}: {} {}, so only counts are read", file,
                                                    shortened(kernel.name, 80), why)});
    } else {
      const Code named{
          .file = file, .form = Code::Form::kLines, .name = kernel.name, .symbol = kernel.symbol};
      kernel.read_code = [named, function, files, keep_mapped = text.owner] {
        Code code = named;
        code.rows = read_assembly_rows(function.text, function.first_line, *files);
        return code;
      };
    }
    compiled.kernels.push_back(std::move(kernel));
  }
  if (outline.is_from_compiler && !outline.has_metadata) {
    compiled.skipped.push_back(
        {file, file + ": it seems cut short, so kernels may be missing: a compiler wrote it, but "
                      "it lacks the closing .amdgpu_metadata"});
  }
  if (!compiled.compiler && !outline.compiler.empty()) {
    compiled.compiler = {
        outline.compiler, Kind::kStatic, {{.file = file, .row = outline.compiler_line}}};
  }
}

}  // namespace

bool is_amd_listing(const Path& path, std::string_view head) {
  if (head.find('\0') != std::string_view::npos) return false;
  // By hand, the directives may all come after more code than `head` holds.
  const bool named_so = to_lower(path.extension().string()) == ".s" || path.extension() == ".asm";
  AssemblyLines lines(head, 1);
  for (AssemblyLine line; lines.next(line);) {
    if (starts_with_any(line.word, {".amdgcn_target", ".amdhsa_", ".amdgpu_metadata"}) ||
        (named_so && starts_with_any(line.word, {"s_endpgm", "s_load_", "s_wait", "v_mov_b32"})))
      return true;
  }
  return false;
}

Compiled read_amd_listing(const Path& path, const std::optional<std::string>& arch) {
  const Bytes text = map_bytes(path);
  Compiled compiled{.file = path.string(), .format = "assembly listing"};
  for (const AssemblyOutline& outline :
       outline_assembly(without_byte_order_mark(text.view), compiled.file))
    add_kernels(text, outline, arch, compiled);
  if (compiled.kernels.empty()) {
    throw Error(ErrorCode::kNoArtifact,
                compiled.file + ": it has no .amdhsa_kernel or .amdgpu_metadata, so no kernel",
                "Give the whole listing, as the compiler wrote it, or the code object.");
  }
  return compiled;
}

}  // namespace kerf::read
