"""Resources and occupancy of AMD kernels, against what clang itself says of them."""

import json
import math
import random

import pytest
from opencl import by_name, compile_kernels, sized, suggested
from program import validator

TARGETS = ["gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1151", "gfx1201", "gfx1250"]
MODES = [("gfx1100", "-mcumode"), ("gfx1030", "-mcumode"), ("gfx1201", "-mwavefrontsize64")]
CLIFF = "amdgpu.residency_cliff"

ORDINARY = """
__kernel __attribute__((amdgpu_num_vgpr(24))) void spilling(volatile __global float* p) {
  float kept[80];
  #pragma unroll
  for (int i = 0; i < 80; ++i) kept[i] = p[ID + i];
  #pragma unroll
  for (int i = 0; i < 80; ++i) p[ID + i] = kept[79 - i];
}
__kernel void indexed(__global int* p) { volatile int a[200]; a[p[ID]] = 1; p[ID] = a[p[1]]; }
"""


def random_kernels(arch, count):
    rng = random.Random(arch)
    for index in range(count):
        threads = rng.choice([32, 64, 128, 192, 256, 256, 384, 512, 768, 1024])
        yield sized(
            f"k{index}",
            threads=threads,
            vgprs=rng.randint(2, 256 if threads <= 256 else 96),
            sgprs=rng.choice([8, 40, 92, 100]),
            lds=rng.choice([0, rng.randint(1024, 16384), rng.randint(1024, 65536)]),
            fixed=index % 4 != 0,
        )


@pytest.mark.parametrize("target", [(arch,) for arch in TARGETS] + MODES, ids=" ".join)
def test_resources_and_occupancy_are_clangs(kerf, tmp_path, target):
    source = ORDINARY + "".join(random_kernels(target[0], 60))
    path, remarks = compile_kernels(tmp_path, source, *target)
    kernels = by_name(kerf.data("inspect", path))
    assert len(kernels) == 62
    assert kernels["spilling"]["spills"] > 0
    for name, kernel in kernels.items():
        said, occupancy = remarks[name], kernel["occupancy"]
        agprs = said.get("agprs", 0)
        vgprs = math.ceil(said["vgprs"] / 4) * 4 + agprs if agprs else said["vgprs"]
        assert kernel["vector_registers"] == vgprs
        assert kernel["scalar_registers"] == said["sgprs"]
        assert kernel["local_bytes"] == said["lds"]
        assert kernel["private_bytes"] == said["scratch"]
        assert kernel["spills"] == said["sgpr_spills"] + said["vgpr_spills"]
        assert occupancy["compiler_waves_per_simd"] == said["occupancy"], kernel
        if occupancy["block_source"] == "kernel":
            assert occupancy["waves_per_simd"] <= said["occupancy"]
        differs = occupancy["waves_per_simd"] != said["occupancy"]
        assert bool(occupancy["compiler_differs"]) == differs


@pytest.mark.parametrize(
    ("arch", "resources", "expected"),
    [
        ("gfx950", {"lds": 32768}, (5, 4, "lds", "lds_granule")),
        ("gfx942", {"lds": 21800}, (3, 2, "lds", "lds_granule")),
        ("gfx942", {"threads": 1024, "vgprs": 96}, (5, 4, "registers", "whole_workgroups")),
        ("gfx1151", {"threads": 384, "vgprs": 216}, (7, 6, "registers", "whole_workgroups")),
        ("gfx942", {"threads": 64, "lds": 65536}, (1, 0.25, "lds", "rounds_up")),
        ("gfx942", {"threads": 768, "fixed": False}, (8, 6, "wave_slots", "block_size")),
    ],
)
def test_each_cause_of_a_difference_from_llvm_is_named(kerf, tmp_path, arch, resources, expected):
    path, remarks = compile_kernels(tmp_path, sized("k", **resources), arch)
    found = kerf.data("inspect", path)["kernels"][0]["occupancy"]
    (gap,) = found["compiler_differs"]
    llvm = remarks["k"]["occupancy"]
    assert (llvm, found["waves_per_simd"], found["limiter"], gap["cause"]) == expected
    assert f"The compiler says {llvm}: {gap['text']}" in kerf.text("inspect", path)


def test_the_block_size_says_where_it_came_from(kerf, tmp_path):
    source = sized("fixed", threads=128) + sized("bound", threads=512, fixed=False)
    path, _ = compile_kernels(tmp_path, source + sized("free", threads=1024, fixed=False), "gfx942")

    def blocks(*options):
        kernels = by_name(kerf.data("inspect", path, *options)).items()
        return {
            n: (k["occupancy"]["block_size"], k["occupancy"]["block_source"]) for n, k in kernels
        }

    assert blocks() == {"fixed": (128, "kernel"), "bound": (512, "bound"), "free": (256, "assumed")}
    assert blocks("--block", "8,8")["free"] == (64, "option")
    guessed = kerf.data("inspect", path, "--kernel", "free")
    assert guessed["facts"]["/kernels/0/occupancy"]["kind"] == "estimated"
    (warning,) = kerf.envelope("inspect", path, "--block", "512")["warnings"]
    assert warning.startswith("fixed: not built for the size")
    assert not kerf.envelope("inspect", path, "--block", "128")["warnings"]


@pytest.mark.parametrize("block", ["0", "1025", "64,64", "1,1,1,1", "many", "-4"])
def test_an_impossible_block_is_refused(kerf, block):
    assert "--block" in kerf.error("inspect", "k.o", f"--block={block}", status=2)["message"]


def test_dynamic_lds_counts_and_may_not_fit(kerf, tmp_path):
    path, _ = compile_kernels(tmp_path, sized("k", lds=1024), "gfx1100")
    found = kerf.data("inspect", path, "--dynamic-lds", 31744)["kernels"][0]["occupancy"]
    assert (found["waves_per_simd"], found["percent"], found["limiter"]) == (8, 50, "lds")
    assert [gap["cause"] for gap in found["compiler_differs"]] == ["dynamic_lds"]
    # A pair of CUs has 128 KiB, but one workgroup gets only half.
    envelope = kerf.envelope("inspect", path, "--dynamic-lds", 65536)
    assert envelope["data"]["kernels"][0]["occupancy"]["waves_per_simd"] == 0
    assert "not even one workgroup fits" in envelope["warnings"][0]


def test_cu_mode_places_workgroups_in_half_the_room(kerf, tmp_path):
    def waves(*flags):
        path, _ = compile_kernels(tmp_path, sized("k", lds=40000), "gfx1100", *flags)
        return kerf.data("inspect", path)["kernels"][0]["occupancy"]["waves_per_simd"]

    assert (waves(), waves("-mcumode")) == (6, 4)


def test_a_cliff_names_every_cut_for_a_tier_that_whole_workgroups_reach(kerf, tmp_path):
    source = (
        sized("gemm", threads=256, vgprs=256, lds=55328)
        + sized("attention", threads=384, vgprs=237, lds=61952)
        + sized("gemm_cut", threads=256, vgprs=240, lds=43008)
        + sized("gemm_lds_cut", threads=256, vgprs=256, lds=43008)
        + sized("full")
        + sized("held_by_slots", threads=768)
    )
    data = kerf.data("inspect", compile_kernels(tmp_path, source, "gfx1151")[0])
    for name, expected in {"gemm": (4, 6, 240, 43008), "attention": (6, 9, 168, 43008)}.items():
        cliff = suggested(data, name)[CLIFF]
        evidence = cliff["evidence"]
        ceilings = (evidence[pool]["ceiling"] for pool in ("amdgpu.vgpr", "amdgpu.lds"))
        assert (evidence["current_tier"], evidence["next_better_tier"], *ceilings) == expected
        assert "together" in cliff["action"]
        assert "need not be faster" in cliff["action"]
    kernels = by_name(data)
    assert kernels["gemm_cut"]["occupancy"]["waves_per_simd"] == 6
    assert kernels["gemm_lds_cut"]["occupancy"]["waves_per_simd"] == 4
    assert not suggested(data, "full")
    assert not suggested(data, "held_by_slots")


def test_the_worst_kernels_come_first(kerf, tmp_path):
    source = sized("good") + sized("heavy", vgprs=200) + ORDINARY
    path, _ = compile_kernels(tmp_path, source, "gfx942")
    data = kerf.data("inspect", path, "--out", tmp_path / "out")
    assert list(by_name(data)) == ["spilling", "indexed", "heavy", "good"]
    assert data["suggestions"][0]["function"] == "spilling"
    assert data == kerf.data("inspect", path, env={"KERF_THREADS": "1"})
    saved = json.loads((tmp_path / "out" / "inspect.json").read_text())
    validator("kerf.inspect.v1").validate(saved)
    assert saved == data
    assert "heavy on gfx942" in (tmp_path / "out" / "inspect.md").read_text()


def test_a_filter_needs_to_match_in_only_one_input(kerf, tmp_path):
    first, _ = compile_kernels(tmp_path, sized("alpha"), "gfx942")
    second, _ = compile_kernels(tmp_path, sized("beta"), "gfx950")
    assert list(by_name(kerf.data("inspect", first, second))) == ["alpha", "beta"]
    assert list(by_name(kerf.data("inspect", first, second, "--kernel", "bet"))) == ["beta"]
    error = kerf.error("inspect", first, second, "--kernel", "gamma", status=66)
    assert "gamma" in error["message"]


def test_a_gpu_without_a_model_has_unknown_occupancy(kerf, tmp_path):
    data = kerf.data("inspect", compile_kernels(tmp_path, sized("k", vgprs=40), "gfx803")[0])
    (kernel,) = data["kernels"]
    assert (kernel["vector_registers"], kernel["occupancy"]["waves_per_simd"]) == (40, None)
    assert "gfx803" in data["facts"]["/kernels/0/occupancy"]["unknown"]
