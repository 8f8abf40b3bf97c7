#include "kerf/read/gpu_binary.h"

#include "kerf/base/text.h"
#include "kerf/read/amd_kernels.h"
#include "kerf/read/elf_file.h"
#include "kerf/read/fatbin.h"
#include "kerf/read/offload_bundle.h"

namespace kerf::read {
namespace {

void read_host_sections(const ElfFile& host, const std::optional<std::string>& arch,
                        AmdKernels& kernels, Compiled& compiled) {
  for (const ElfFile::Section& section : host.sections()) {
    if (section.contents.empty()) continue;
    const Bytes bytes{section.contents, host.bytes().owner};
    const auto offset = static_cast<uint64_t>(section.contents.data() - host.bytes().view.data());
    if (section.name == ".hip_fatbin") {
      read_offload_bundles(bytes, offset, kernels);
    } else if (section.name == ".nv_fatbin" ||
               (section.name == "__nv_relfatbin" && host.section(".nv_fatbin") == nullptr)) {
      // A program keeps its relocatable code beside the linked code, which is what runs.
      read_fatbins(section.contents, arch, compiled);
    } else if (section.name == ".llvm.offloading" ||
               (section.name.starts_with(kBundleMagic) && contains(section.name, "amdgcn"))) {
      kernels.skip(printable(section.name),
                   "kerf does not read OpenMP code, nor HIP code that is yet to be linked");
    }
  }
}

}  // namespace

bool is_gpu_binary(const Path& /*path*/, std::string_view head) {
  const std::optional<uint16_t> machine = elf_machine(head);
  return machine ? machine != kElfMachineCuda : starts_offload_bundle(head);
}

Compiled read_gpu_binary(const Path& path, const std::optional<std::string>& arch) {
  const Bytes bytes = map_bytes(path);
  Compiled compiled{.file = path.string()};
  AmdKernels kernels(compiled, arch);
  if (starts_offload_bundle(bytes.view)) {
    compiled.format = "offload bundle";
    read_offload_bundles(bytes, 0, kernels);
  } else if (elf_machine(bytes.view) == kElfMachineAmdGpu) {
    compiled.format = "code object";
    kernels.add("", [bytes] { return Bytes(bytes); });
  } else {
    compiled.format = "host binary";
    read_host_sections(ElfFile(bytes, compiled.file), arch, kernels, compiled);
  }
  kernels.finish();
  return compiled;
}

}  // namespace kerf::read
