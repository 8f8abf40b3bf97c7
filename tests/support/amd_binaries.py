"""Makes AMD code objects, offload bundles and host libraries for tests and benchmarks."""

import hashlib
import re
import struct
import subprocess
import zlib
from pathlib import Path

MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"

# `scale` inlines line 3 into line 9. `spilling` holds more values than it may keep in registers.
SOURCE = """\
#define KERNEL extern "C" __attribute__((global))
static __attribute__((device)) inline float square(float x) {
  return x * x;
}
KERNEL void scale(float* p, int n) {
  __attribute__((shared)) float tile[64];
  int t = __builtin_amdgcn_workitem_id_x();
  for (int i = 0; i < n; i++) {
    tile[t] = square(p[i + t]);
    __builtin_amdgcn_s_barrier();
    p[t] += tile[t ^ 1];
  }
}
KERNEL __attribute__((amdgpu_num_vgpr(16))) void spilling(volatile float* p) {
  float held[48];
#pragma unroll
  for (int i = 0; i < 48; i++) held[i] = p[i];
#pragma unroll
  for (int i = 0; i < 48; i++) p[i] = held[47 - i];
}
"""


def tool(*words: object) -> str:
    result = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


def compile_hip(source: Path, out: Path, *flags: str) -> Path:
    device = ["-x", "hip", "--offload-device-only", "-nogpulib", "-nogpuinc", "-O3"]
    tool("clang", *device, *flags, source, "-o", out)
    return out


def code_object(source: Path, out: Path, target: str, *flags: str) -> Path:
    return compile_hip(source, out, f"--offload-arch={target}", "--no-gpu-bundle-output", *flags)


def assemble(listing: Path, out: Path, arch: str, *flags: str) -> Path:
    tool("clang", "--target=amdgcn-amd-amdhsa", f"-mcpu={arch}", *flags, listing, "-o", out)
    return out


def bundle(objects: dict[str, bytes]) -> bytes:
    """By target, after the empty entry for the host that clang writes."""
    entries = {b"host-x86_64-unknown-linux-gnu-": b""}
    entries |= {f"hipv4-amdgcn-amd-amdhsa--{key}".encode(): data for key, data in objects.items()}
    header = MAGIC + struct.pack("<Q", len(entries))
    offset = len(header) + sum(24 + len(name) for name in entries)
    for name, data in entries.items():
        header += struct.pack("<3Q", offset, len(data), len(name)) + name
        offset += len(data)
    return header + b"".join(entries.values())


def compressed(raw: bytes, version: int = 3, claimed_size: int | None = None) -> bytes:
    packed = zlib.compress(raw, 1)
    size = len(raw) if claimed_size is None else claimed_size
    sizes = {
        1: lambda: struct.pack("<I", size),
        2: lambda: struct.pack("<2I", 24 + len(packed), size),
        3: lambda: struct.pack("<2Q", 32 + len(packed), size),
    }[version]()
    return b"CCOB" + struct.pack("<2H", version, 0) + sizes + hashlib.md5(raw).digest()[:8] + packed


def write_host_library(out: Path, bundles: list[bytes]) -> Path:
    """An x86-64 ELF file with nothing but `.hip_fatbin`, written a bundle at a time."""
    page = 4096
    names = b"\0.hip_fatbin\0.shstrtab\0"
    size = sum(len(data) + -len(data) % page for data in bundles)
    section = struct.Struct("<2I4Q2I2Q")
    table = bytes(section.size) + section.pack(1, 1, 2, page, page, size, 0, 0, page, 0)
    table += section.pack(13, 3, 0, 0, 64, len(names), 0, 0, 1, 0)
    header = b"\x7fELF\2\1\1" + bytes(9)
    header += struct.pack("<2HI3QI6H", 3, 62, 1, 0, 0, page + size, 0, 64, 0, 0, 64, 3, 2)
    with out.open("wb") as stream:
        stream.write((header + names).ljust(page, b"\0"))
        for data in bundles:
            stream.write(data + bytes(-len(data) % page))
        stream.write(table)
    return out


def unbundle(library: Path, folder: Path) -> list[Path]:
    """LLVM writes the code objects beside the library, so it is given a link in `folder`."""
    link = folder / "library"
    link.symlink_to(library.resolve())
    subprocess.run(
        ["llvm-objdump", "--offloading", link], cwd=folder, capture_output=True, check=True
    )
    return sorted(folder.glob("library.*amdgcn*"))


def readelf_resources(file: Path) -> dict[str, dict[str, int | None]]:
    """Each kernel's resources as llvm-readelf prints them, under kerf's names."""
    symbols = tool("llvm-readelf", "--symbols", "--wide", file)
    sizes = {name: int(size) for size, name in re.findall(r"(\d+) FUNC .* (\S+)\n", symbols)}
    kernels = {}
    for entry in re.split(r"\n  - (?=\.)", tool("llvm-readelf", "--notes", file))[1:]:
        keys = dict(re.findall(r"^(?:    )?\.(\w+): +(\S+)$", entry, re.MULTILINE))
        counts = {key: int(value) for key, value in keys.items() if value.isdigit()}
        spills = [counts[key] for key in counts if key.endswith("_spill_count")]
        symbol = keys["symbol"].removesuffix(".kd")
        kernels[symbol] = {
            "code_bytes": sizes[symbol],
            "scalar_registers": counts["sgpr_count"],
            "vector_registers": counts["vgpr_count"],
            "accum_registers": counts.get("agpr_count"),
            "local_bytes": counts["group_segment_fixed_size"],
            "private_bytes": counts["private_segment_fixed_size"],
            "spills": sum(spills) if spills else None,
            "wave_size": counts["wavefront_size"],
        }
    return kernels
