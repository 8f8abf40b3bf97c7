"""kerf against NVIDIA's own tools and libraries. Each test skips where they are missing."""

import json
import os
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

CUDA = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
HEADER = ".version 8.0\n.target sm_75\n.address_size 64\n"


def run(name, *words):
    tool = shutil.which(name) or shutil.which(name, path=CUDA / "bin")
    if not tool:
        pytest.skip(f"no {name} on PATH or in {CUDA}")
    result = subprocess.run([tool, *map(str, words)], capture_output=True, text=True, check=True)
    return result.stdout + result.stderr


def ptx_entry(name, directive, body):
    return (
        f".visible .entry {name}(.param .u64 p) {directive} {{\n"
        ".reg .u64 %p; .reg .f32 %f<64>; ld.param.u64 %p, [p];\n"
        f"{body}\nret; }}\n"
    )


def assembled(folder, target, *options):
    """A cubin, and the log of its making."""
    loads = "".join(f"ld.volatile.global.f32 %f{i}, [%p+{4 * i}];\n" for i in range(64))
    stores = "".join(f"st.volatile.global.f32 [%p+{4 * i}], %f{63 - i};\n" for i in range(64))
    tile = (
        ".shared .f32 s[1024]; ld.global.f32 %f0, [%p]; st.volatile.shared.f32 [s], %f0;"
        "bar.sync 15; ld.volatile.shared.f32 %f1, [s+8]; st.global.f32 [%p], %f1;"
    )
    source, cubin, log = (folder / f"{target}.{kind}" for kind in ("ptx", "cubin", "log"))
    source.write_text(
        HEADER
        + ptx_entry("spill", ".maxnreg 32", loads + stores)
        + ptx_entry("tile", ".reqntid 32, 2", tile)
    )
    if target not in run("ptxas", "--help"):
        pytest.skip(f"this ptxas has no {target}")
    log.write_text(run("ptxas", "-v", "-arch", target, source, "-o", cubin, *options))
    return cubin, log


def figures(kerf, path):
    names = ("target", "vector_registers", "local_bytes", "private_bytes", "spills")
    kernels = kerf.data("inspect", path, "--block", 64)["kernels"]
    return {
        k["name"]: {name: k[name] for name in names} | {"blocks": k["occupancy"]["workgroups"]}
        for k in kernels
    }


@pytest.mark.parametrize("target", ["sm_75", "sm_86", "sm_90a", "sm_100f", "sm_120"])
@pytest.mark.parametrize("options", [[], ["--compile-only"]])
def test_a_cubin_agrees_with_its_log(kerf, tmp_path, target, options):
    if re.search(r"release 1[12]\.", run("ptxas", "--version")):
        pytest.skip("the targets and marks of spills need CUDA 13")
    cubin, log = assembled(tmp_path, target, *options)
    found = figures(kerf, cubin)
    assert found == figures(kerf, log)
    assert found["spill"]["spills"] > 0
    assert (found["tile"]["spills"], found["tile"]["local_bytes"]) == (0, 4096)


def test_a_caller_is_unknown_until_it_is_linked(kerf, tmp_path):
    source = tmp_path / "calls.ptx"
    entries = ptx_entry("caller", "", "call f;") + ptx_entry("leaf", "", "")
    source.write_text(HEADER + ".extern .func f();\n" + entries)
    run("ptxas", "--compile-only", "-arch", "sm_90", source, "-o", tmp_path / "calls.cubin")
    found = figures(kerf, tmp_path / "calls.cubin")
    assert found["caller"]["vector_registers"] is None
    assert found["leaf"]["vector_registers"] > 0


def test_pooled_shared_memory_is_unknown_until_it_is_linked(kerf, tmp_path):
    source, unlinked, linked = (tmp_path / name for name in ("a.ptx", "a.cubin", "linked.cubin"))
    entries = ptx_entry("user", "", "st.volatile.shared.u64 [s], %p;") + ptx_entry("other", "", "")
    source.write_text(HEADER + ".weak .shared .u64 s[512];\n" + entries)
    run("ptxas", "--compile-only", "-arch", "sm_90", source, "-o", unlinked)
    run("nvlink", "-arch", "sm_90", unlinked, "-o", linked)
    before = figures(kerf, unlinked)
    assert (before["user"]["local_bytes"], before["other"]["local_bytes"]) == (None, 0)
    assert figures(kerf, linked)["user"]["local_bytes"] == 4096


@pytest.mark.parametrize(("mode", "flag"), [("speed", 0x20), ("size", 0x80)])
def test_a_packed_fatbin_agrees_with_its_cubin(kerf, tmp_path, mode, flag):
    if "--compress-mode" not in run("fatbinary", "--help"):
        pytest.skip("this fatbinary has no --compress-mode")
    cubin, _ = assembled(tmp_path, "sm_90")
    packed = tmp_path / "packed.fatbin"
    image = f"--image3=kind=elf,sm=90,file={cubin}"
    run(
        "fatbinary", f"--create={packed}", "-64", "--compress-all", f"--compress-mode={mode}", image
    )
    assert packed.read_bytes()[16 + 41] & flag
    assert figures(kerf, packed) == figures(kerf, cubin)


def cuobjdump_kernels(library):
    """Counts (symbol, SM, registers, stack, shared bytes). Only kernels have parameters' bank 0."""
    found, sm = Counter(), 0
    pattern = (
        r"arch = sm_(\d+)|Function (\S+):\s+REG:(\d+) STACK:(\d+) SHARED:(\d+) .*CONSTANT\[0\]"
    )
    for arch, symbol, *counts in re.findall(pattern, run("cuobjdump", "-res-usage", library)):
        if arch:
            sm = int(arch)
            continue
        registers, stack, shared = map(int, counts)
        reserved = 1024 if sm >= 90 and shared else 0
        found[symbol, f"sm_{sm}", registers, stack, shared - reserved] += 1
    return found


def test_curand_agrees_with_cuobjdump(kerf):
    library = next(CUDA.glob("lib*/libcurand.so.*"), None)
    if not library:
        pytest.skip(f"no libcurand in {CUDA}")
    expected = cuobjdump_kernels(library)
    # Not held to the schema, which takes long on thousands of kernels.
    kernels = json.loads(kerf.run("--json", "inspect", library).stdout)["data"]["kernels"]
    names = ("symbol", "arch", "vector_registers", "private_bytes", "local_bytes")
    assert len(kernels) > 1000
    assert Counter(tuple(kernel[name] for name in names) for kernel in kernels) == expected
