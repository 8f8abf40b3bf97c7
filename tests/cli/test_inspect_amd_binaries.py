"""Code objects, bundles and host libraries, held against LLVM's own tools."""

import os
import re
from pathlib import Path

import pytest
from amd_binaries import (
    SOURCE,
    bundle,
    code_object,
    compile_hip,
    compressed,
    readelf_resources,
    tool,
    unbundle,
    write_host_library,
)

TARGETS = ["gfx90a:xnack-", "gfx1100"]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    file = tmp_path_factory.mktemp("amd") / "kernels.hip"
    file.write_text(SOURCE)
    return file


@pytest.fixture(scope="module")
def objects(source):
    return {t: code_object(source, source.with_name(t[:6] + ".co"), t) for t in TARGETS}


@pytest.fixture(scope="module")
def plain(objects):
    return bundle({target: file.read_bytes() for target, file in objects.items()})


def assert_agrees(kernels, file):
    expected = readelf_resources(file)
    assert len(kernels) == len(expected)
    assert {
        k["symbol"]: {key: k[key] for key in expected[k["symbol"]]} for k in kernels
    } == expected


def assert_holds_both(kerf, file, objects):
    kernels = kerf.data("inspect", file)["kernels"]
    for target, alone in objects.items():
        assert_agrees([k for k in kernels if k["target"] == target], alone)
    assert all(k["instructions"] > 10 for k in kernels)


def objdump_instructions(file, kernel):
    listing = tool("llvm-objdump", f"--disassemble-symbols={kernel['symbol']}", file)
    addresses = [int(a, 16) for a in re.findall(r"// ([0-9A-F]{12}):", listing)]
    return sum(address < addresses[0] + kernel["code_bytes"] for address in addresses)


@pytest.mark.parametrize(
    ("target", "flags"),
    [
        ("gfx942:sramecc+:xnack-", []),
        ("gfx950", ["-mcode-object-version=4"]),
        ("gfx1030", ["-mwavefrontsize64"]),
        ("gfx1201", []),
        ("gfx1250", []),
    ],
)
def test_a_code_object_agrees_with_readelf_and_objdump(kerf, source, tmp_path, target, flags):
    file = code_object(source, tmp_path / "k.hsaco", target, *flags)
    data = kerf.data("inspect", file)
    assert_agrees(data["kernels"], file)
    assert data["inputs"][0]["compiler"].count("clang version") == 1
    for kernel in data["kernels"]:
        assert (kernel["target"], kernel["arch"]) == (target, target.split(":")[0])
        assert kernel["instructions"] == objdump_instructions(file, kernel)
        assert (kernel["spills"] > 0) == (kernel["name"] == "spilling")
        assert (kernel["loop_count"] > 0) == (kernel["name"] == "scale")


@pytest.mark.parametrize("flags", [["-gline-tables-only"], ["-gdwarf-4", "-gz"]])
def test_source_lines_come_from_dwarf(kerf, source, tmp_path, flags):
    file = code_object(source, tmp_path / "k.hsaco", "gfx950", *flags)
    [kernel] = kerf.data("inspect", file, "--kernel", "scale")["kernels"]
    sources = " ".join(line["source"] for line in kernel["expansions"])
    assert f"{source}:11" in sources
    assert f"{source}:3" in sources or f"{source}:9" in sources


def test_a_stripped_code_object_keeps_its_kernels(kerf, objects, tmp_path):
    tool("llvm-strip", objects["gfx1100"], "-o", tmp_path / "stripped")
    assert_agrees(kerf.data("inspect", tmp_path / "stripped")["kernels"], objects["gfx1100"])


@pytest.mark.parametrize("flags", [[], ["--offload-compress"]])
def test_clangs_bundles(kerf, source, objects, tmp_path, flags):
    archs = [f"--offload-arch={target}" for target in TARGETS]
    file = compile_hip(source, tmp_path / "k.hipfb", *archs, *flags)
    assert file.read_bytes().startswith(b"CCOB") == bool(flags)
    assert_holds_both(kerf, file, objects)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_each_version_of_compressed_bundle(kerf, plain, objects, tmp_path, version):
    (tmp_path / "bundle").write_bytes(compressed(plain, version))
    assert_holds_both(kerf, tmp_path / "bundle", objects)


@pytest.mark.parametrize("flags", [["-c"], ["-shared"], ["-static"]])
def test_host_objects_libraries_and_programs(kerf, plain, objects, tmp_path, flags):
    (tmp_path / "bundle").write_bytes(plain)
    (tmp_path / "host.s").write_text(
        f'.globl _start\n_start:\n.section .hip_fatbin,"aR"\n.incbin "{tmp_path}/bundle"\n'
    )
    tool("clang", "-nostdlib", "-fuse-ld=lld", *flags, tmp_path / "host.s", "-o", tmp_path / "host")
    assert_holds_both(kerf, tmp_path / "host", objects)


def test_a_library_of_more_bundles_than_stay_open(kerf, plain, tmp_path):
    library = write_host_library(tmp_path / "lib.so", [plain, compressed(plain)] * 5)
    kernels = kerf.data("inspect", library, "--arch", "gfx1100", "--kernel", "scale")["kernels"]
    assert len(kernels) == 10
    assert len({k["instructions"] for k in kernels}) == 1
    error = kerf.error("inspect", library, "--arch", "gfx950", status=66)
    assert "gfx1100, gfx90a:xnack-" in error["help"]


def test_bitcode_is_named_and_left_out(kerf, objects, tmp_path):
    file = tmp_path / "bundle"
    file.write_bytes(bundle({"gfx942": b"BC\xc0\xde", "gfx1100": objects["gfx1100"].read_bytes()}))
    data = kerf.data("inspect", file)
    assert len(data["kernels"]) == 2
    assert "bitcode" in data["skipped"][0]["reason"]
    assert "bitcode" in kerf.error("inspect", file, "--arch", "gfx942", status=66)["message"]


def test_a_program_with_no_gpu_code(kerf):
    assert "no GPU kernel" in kerf.error("inspect", kerf.path, status=66)["message"]


def test_rocrand_agrees_with_readelf(kerf, tmp_path):
    library = Path(os.environ.get("KERF_TEST_ROCRAND", "/usr/lib/x86_64-linux-gnu/librocrand.so.1"))
    if not library.is_file():
        pytest.skip(f"no {library}; set KERF_TEST_ROCRAND to the library in Debian's librocrand1")
    [extracted] = [file for file in unbundle(library, tmp_path) if "gfx90a:xnack-" in file.name]
    kernels = kerf.data("inspect", library, "--arch", "gfx90a:xnack-")["kernels"]
    assert len(kernels) >= 80
    assert_agrees(kernels, extracted)
