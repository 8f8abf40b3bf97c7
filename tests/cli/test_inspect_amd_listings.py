"""Assembly from compilers and by hand, and the folders that Triton and FlyDSL leave it in."""

import json
import shutil

import pytest
from amd_binaries import SOURCE, assemble, code_object, compile_hip

# No `.size`, no spill or AGPR counts, and no target in the metadata.
BY_HAND = """\
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.text
.globl copy
.p2align 8
copy:
  s_load_dwordx2 s[0:1], s[0:1], 0x0  // the pointer
  /* s_branch nowhere
     s_endpgm */
  rounds = 4
  s_mov_b32 s2, rounds
1: global_load_dword v1, v0, s[0:1]
  s_waitcnt vmcnt(0)
  s_sub_u32 s2, s2, 1
  s_cbranch_scc0 1b
  s_endpgm
.p2align 8
.rodata
.p2align 6
.amdhsa_kernel copy
  .amdhsa_next_free_vgpr 24
  .amdhsa_next_free_sgpr 8
  .amdhsa_accum_offset 24
  .amdhsa_group_segment_fixed_size 512
.end_amdhsa_kernel
.amdgpu_metadata
---
amdhsa.version: [1, 0]
amdhsa.kernels:
  - .name: copy
    .symbol: copy.kd
    .sgpr_count: 14
    .vgpr_count: 24
    .kernarg_segment_size: 8
    .kernarg_segment_align: 4
    .group_segment_fixed_size: 512
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .reqd_workgroup_size: [64, 2, 1]
    .max_flat_workgroup_size: 256
    .args:
    - {.name: p, .size: 8, .offset: 0, .value_kind: global_buffer, .address_space: global}
...
.end_amdgpu_metadata
"""
SAME_IN_BOTH = [
    *["target", "code_bytes", "scalar_registers", "vector_registers", "accum_registers"],
    *["local_bytes", "private_bytes", "spills", "wave_size", "instructions", "loop_count"],
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("listings")
    (folder / "k.hip").write_text(SOURCE)
    code_object(folder / "k.hip", folder / "k.s", "gfx950", "-S", "-gline-tables-only")
    assemble(folder / "k.s", folder / "k.hsaco", "gfx950")
    return folder


@pytest.fixture
def listing(tmp_path):
    def write(text):
        (tmp_path / "hand.s").write_text(text)
        return tmp_path / "hand.s"

    return write


def by_name(kerf, *words):
    return {kernel["name"]: kernel for kernel in kerf.data("inspect", *words)["kernels"]}


def test_a_listing_says_what_its_code_object_does(kerf, built):
    text, binary = by_name(kerf, built / "k.s"), by_name(kerf, built / "k.hsaco")
    assert set(text) == set(binary) == {"scale", "spilling"}
    for name, kernel in text.items():
        for key in [*SAME_IN_BOTH, "expansions", "waits"]:
            assert kernel[key] == binary[name][key], key
    assert text["scale"]["loop_count"] == 1
    assert text["scale"]["occupancy"]["compiler_waves_per_simd"] == 8


def test_a_listing_for_two_gpus(kerf, built, tmp_path):
    archs = ["--offload-arch=gfx942", "--offload-arch=gfx1201"]
    file = compile_hip(built / "k.hip", tmp_path / "both.s", "-S", "--gpu-bundle-output", *archs)
    kernels = kerf.data("inspect", file, "--kernel", "scale")["kernels"]
    assert {k["arch"]: k["wave_size"] for k in kernels} == {"gfx942": 64, "gfx1201": 32}


@pytest.mark.parametrize("flags", [None, [], ["-c"]], ids=["listing", "linked", "relocatable"])
def test_sparse_metadata_leaves_counts_unknown(kerf, listing, tmp_path, flags):
    file = listing(BY_HAND)
    if flags is not None:
        file = assemble(file, tmp_path / "hand.co", "gfx942", *flags)
    kernel = by_name(kerf, file)["copy"]
    assert (kernel["spills"], kernel["accum_registers"]) == (None, None)
    assert (kernel["arch"], kernel["vector_registers"], kernel["local_bytes"]) == (
        "gfx942",
        24,
        512,
    )
    assert (kernel["instructions"], kernel["loops"][0]["instructions"]) == (7, 4)
    assert kernel["code_bytes"] == (None if flags is None else 36)
    assert kernel["occupancy"]["block_size"] == 128


def test_with_no_metadata_the_descriptor_is_read(kerf, listing, tmp_path):
    file = listing(BY_HAND.split(".amdgpu_metadata")[0])
    text = by_name(kerf, file)["copy"]
    binary = by_name(kerf, assemble(file, tmp_path / "hand.co", "gfx942"))["copy"]
    assert (text["local_bytes"], text["vector_registers"], text["spills"]) == (512, 24, None)
    assert (binary["local_bytes"], binary["vector_registers"], binary["spills"]) == (
        512,
        24,
        None,
    )


@pytest.mark.parametrize(
    ("arch", "wave32", "allocated"),
    [("gfx906", None, 28), ("gfx1100", 1, 32), ("gfx1100", 0, 28), ("gfx1250", None, 32)],
)
def test_a_descriptor_counts_registers_in_granules(
    kerf, listing, tmp_path, arch, wave32, allocated
):
    more = "" if wave32 is None else f".amdhsa_wavefront_size32 {wave32}\n"
    file = listing(
        ".text\n.globl k\n.p2align 8\nk: s_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel k\n"
        f".amdhsa_next_free_vgpr 25\n.amdhsa_next_free_sgpr 8\n{more}.end_amdhsa_kernel\n"
    )
    flags = ["-mwavefrontsize64"] if wave32 == 0 else []
    binary = assemble(file, tmp_path / "k.o", arch, "-c", *flags)
    assert by_name(kerf, binary)["k"]["vector_registers"] == allocated


@pytest.mark.parametrize("assembled", [False, True])
@pytest.mark.parametrize(
    ("vgprs", "lds", "stated", "expected"),
    [(200, 512, 24, 200), (56, 512, 24, 24), (200, 65536, 24, 24), (24, 0, 200, 24)],
    ids=["costs waves", "costs none", "lds binds first", "overstated"],
)
def test_the_descriptor_overrules_stale_metadata(
    kerf, listing, tmp_path, assembled, vgprs, lds, stated, expected
):
    sizes = f".amdhsa_group_segment_fixed_size {lds}" if lds else ""
    text = BY_HAND.replace("next_free_vgpr 24", f"next_free_vgpr {vgprs}")
    text = text.replace(".vgpr_count: 24", f".vgpr_count: {stated}")
    text = text.replace(
        ".amdhsa_group_segment_fixed_size 512", f"{sizes}\n.amdhsa_private_segment_fixed_size 16"
    )
    file = assemble(listing(text), tmp_path / "hand.co", "gfx942") if assembled else listing(text)
    kernel = by_name(kerf, file)["copy"]
    assert (kernel["reserved_vector_registers"] or kernel["vector_registers"]) == expected
    assert kernel["vector_registers"] == min(stated, expected)
    assert (kernel["local_bytes"], kernel["private_bytes"]) == (lds, 16)


@pytest.mark.parametrize("flags", [["-S"], []], ids=["listing", "binary"])
def test_a_dynamic_stack_has_no_size(kerf, tmp_path, flags):
    (tmp_path / "r.hip").write_text(
        "__attribute__((device)) int fib(int n) { return n < 2 ? n : fib(n - 1) * fib(n - 2) + 1; }"
        'extern "C" __attribute__((global)) void deep(int* p) { *p = fib(*p); }'
        'extern "C" __attribute__((global)) void flat(int* p) { *p = 1; }'
    )
    file = code_object(tmp_path / "r.hip", tmp_path / "r.out", "gfx942", *flags)
    kernels = by_name(kerf, file)
    assert (kernels["deep"]["private_bytes"], kernels["flat"]["private_bytes"]) == (None, 0)
    assert "at run time, from at least" in kerf.run("--json", "inspect", file).stdout


def test_places_in_a_listing_are_its_lines(kerf, listing, tmp_path):
    file = listing(BY_HAND.replace("s_sub_u32 s2, s2, 1", "v_add_f32 v2, v2, v1"))
    data = kerf.data("inspect", file)
    loop = data["kernels"][0]["loops"][0]
    assert (loop["addr"], loop["listing_line"]) == (None, 11)
    assert "addr" not in data["suggestions"][0]["evidence"]
    assert "see hand.s:11" in data["suggestions"][0]["action"]
    assert "0x" not in kerf.run("inspect", file, "--kernel", "copy").stdout
    loop = by_name(kerf, assemble(file, tmp_path / "hand.o", "gfx942", "-c"))["copy"]["loops"][0]
    assert (loop["addr"], loop["listing_line"]) == ("0xc", None)


def test_a_compilers_listing_cut_between_kernels(kerf, built, listing):
    whole = (built / "k.s").read_text()
    data = kerf.data("inspect", listing(whole[: whole.index("spilling:")]))
    assert [kernel["name"] for kernel in data["kernels"]] == ["scale"]
    assert "cut short" in data["skipped"][0]["reason"]
    for text in [whole, BY_HAND.split(".amdgpu_metadata")[0]]:
        assert not kerf.data("inspect", listing(text))["skipped"]


def test_a_listing_that_names_no_gpu_needs_arch(kerf, listing):
    file = listing(BY_HAND.split("\n", 1)[1])
    assert "--arch" in kerf.error("inspect", file, status=2)["help"]
    assert by_name(kerf, file, "--arch", "gfx950")["copy"]["arch"] == "gfx950"


@pytest.mark.parametrize(
    "use", [".rept 4\ns_nop 0\n.endr", ".macro pause\ns_nop 0\n.endm\npause"], ids=["rept", "macro"]
)
def test_instructions_behind_macros_are_not_counted(kerf, listing, use):
    data = kerf.data("inspect", listing(BY_HAND.replace("rounds = 4", use)))
    assert (data["kernels"][0]["vector_registers"], data["kernels"][0]["instructions"]) == (
        24,
        None,
    )
    assert "macros" in data["skipped"][0]["reason"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (".end_amdgpu_metadata", "", "hand.s:25: truncated"),
        ("[64, 2, 1]", "[64, 2, 1", "in .amdgpu_metadata"),
        ("[1, 0]", "[" * 5000 + "]" * 5000, "nested too deeply"),
        (".vgpr_count: 24", ".vgpr_count: -1", ".vgpr_count of -1"),
        (".wavefront_size: 64", ".wavefront_size: 48", ".wavefront_size of 48"),
    ],
    ids=["truncated", "syntax", "deep", "negative", "wave"],
)
def test_bad_metadata(kerf, listing, old, new, cause):
    file = listing(BY_HAND.replace(old, new))
    assert cause in kerf.error("inspect", file, status=65)["message"]


@pytest.fixture
def triton_cache(built, tmp_path):
    for key, shared in [("AAAA", 32768), ("BBBB", 0)]:
        folder = tmp_path / "cache" / key
        folder.mkdir(parents=True)
        shutil.copy(built / "k.hsaco", folder / "k.hsaco")
        shutil.copy(built / "k.s", folder / "k.amdgcn")
        metadata = {"num_warps": 4, "shared": shared, "triton_version": "3.5.0"}
        (folder / "k.json").write_text(json.dumps(metadata))
    return tmp_path / "cache"


@pytest.mark.parametrize(
    ("part", "shared"),
    [("", [0, 32768]), ("AAAA", [32768]), ("AAAA/k.hsaco", [32768]), ("BBBB/k.amdgcn", [0])],
)
def test_tritons_json_gives_the_launch(kerf, triton_cache, part, shared):
    data = kerf.data("inspect", triton_cache / part, "--kernel", "scale")
    assert data["inputs"][0]["compiler"] == "Triton 3.5.0"
    assert sorted(k["occupancy"]["dynamic_local_bytes"] for k in data["kernels"]) == shared
    assert {k["occupancy"]["block_size"] for k in data["kernels"]} == {256}


def test_flydsl_dumps(kerf, built, tmp_path):
    (tmp_path / "scale_0").mkdir()
    (tmp_path / "scale_0" / "00_origin.mlir").write_text("module {}")
    shutil.copy(built / "k.s", tmp_path / "scale_0" / "15_final_isa.s")
    assert set(by_name(kerf, tmp_path)) == {"scale", "spilling"}
    # With a profile in it, the folder is a capture.
    (tmp_path / "out_kernel_trace.csv").touch()
    assert kerf.run("inspect", tmp_path).returncode != 0
