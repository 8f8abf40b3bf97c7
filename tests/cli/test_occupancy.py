"""What limits the waves on a SIMD, and which GPU that is worked out for."""

import pytest
from kernels import LOAD, launches_of, plain, straight, vmcnt
from reports import checks
from trace_builder import Launches, write_agent_info, write_bundle


def running(report, waves, rounds, *body, **resources):
    """The report on a grid of `rounds` times what is seen on the GPU at once."""
    trace = straight(*body, LOAD, vmcnt(900), waves_per_simd=waves, rounds=rounds).mirror()
    return report(trace, launches_of(trace, workgroups=256 * waves * rounds, **resources))


@pytest.mark.parametrize(
    ("waves", "rounds", "resources", "ceiling", "limiters"),
    [
        (3, 2, {"vgprs": 168}, 3, ["registers"]),
        (4, 2, {"lds": 32768}, 4, ["lds"]),
        (8, 2, {}, 8, ["wave_slots"]),
        (2, 1, {"vgprs": 168}, 3, ["grid"]),
        (3, 1, {"vgprs": 168}, 3, ["grid", "registers"]),
        (8, 1, {}, 8, ["grid", "wave_slots"]),
        (8, 2, {"vgprs": 64, "lds": 20480}, 8, ["wave_slots", "registers", "lds"]),
        (4, 2, {"vgprs": 128, "lds": 40960}, 4, ["registers", "lds"]),
    ],
)
def test_the_limiter_and_its_ties(report, waves, rounds, resources, ceiling, limiters):
    occupancy = running(report, waves, rounds, **resources)["occupancy"]
    assert [occupancy["limiter"], *occupancy["tied_with"]] == limiters
    assert occupancy["model_waves_per_simd"] == ceiling
    assert occupancy["measured_peak_waves_per_simd"] == waves
    assert occupancy["measured_peak_waves_per_cu"] == 4 * waves


@pytest.mark.parametrize("waves", [2, 5])
def test_no_limiter_is_named_when_the_trace_contradicts_the_model(report, waves):
    result = running(report, waves, 3, vgprs=128)
    assert result["occupancy"]["limiter"] is None
    why = result["facts"]["/occupancy/limiter"]["unknown"]
    assert f"{waves} waves per SIMD where the model gives 4" in why


def test_a_halved_register_count_is_corrected_from_the_code(report):
    occupancy = running(report, 3, 2, "v_mov_b32_e32 v163, 0", vgprs=84)["occupancy"]
    assert (occupancy["arch_vgpr"], occupancy["allocated_vgpr"]) == (164, 168)
    assert occupancy["limiter"] == "registers"


def test_accumulators_share_the_register_file(report):
    occupancy = report(straight("v_accvgpr_write_b32 a2, v60"))["occupancy"]
    assert (occupancy["allocated_vgpr"], occupancy["model_waves_per_simd"]) == (72, 7)


def test_dynamic_lds_is_unknown_not_zero(report):
    assert running(report, 1, 1)["occupancy"]["lds_bytes"] == 0
    assert running(report, 1, 1, "ds_read_b32 v3, v0")["occupancy"]["lds_bytes"] is None


def test_idle_cus_are_estimated_from_the_trace_when_the_grid_is_unknown(report):
    result = report(straight(LOAD, vmcnt(900)).mirror(cus=2))
    occupancy = result["occupancy"]
    assert (occupancy["busy_traced_cus"], occupancy["traced_cus"]) == (2, 8)
    assert occupancy["idle_cus"] == 192
    assert result["facts"]["/occupancy/idle_cus"]["kind"] == "estimated"


def test_the_gpu_is_never_guessed(report):
    result = report(plain(), Launches([1000]), arch=None)
    assert set(result["gpu"].values()) == {None}
    assert result["occupancy"]["limiter"] is result["roofline"]["attainable_tb_per_s"] is None
    assert result["occupancy"]["measured_peak_waves_per_simd"] == 1


@pytest.mark.parametrize(
    ("name", "arch", "cus", "tb_per_s"),
    [
        ("gfx950", "gfx950", 256, 8),
        ("mi300x", "gfx942", 304, 5.3),
        ("gfx942:sramecc+:xnack-", "gfx942", None, None),
    ],
)
def test_arch_gives_what_all_its_products_share(report, name, arch, cus, tb_per_s):
    result = report(plain(), None, "--arch", name, arch=None)
    assert (result["gpu"]["arch"], result["gpu"]["cus"]) == (arch, cus)
    assert result["roofline"]["nominal_tb_per_s"] == tb_per_s


def test_arch_overrides_the_agent_info(report):
    assert report(plain(), None, "--arch", "MI210", arch="gfx950")["gpu"]["cus"] == 104


def test_an_unknown_arch_is_a_usage_error(kerf, tmp_path):
    error = kerf.error("report", write_bundle(tmp_path, plain()), "--arch", "gfx1", status=2)
    assert "--arch gfx1:" in error["message"] and "gfx950" in error["help"]


def test_different_gpus_with_nothing_to_tell_them_apart_are_unknown(kerf, tmp_path):
    write_agent_info(write_bundle(tmp_path, plain()) / "other_agent_info.csv", "gfx942")
    result = kerf.data("report", tmp_path)
    assert result["gpu"]["arch"] is None and "unknown_gpu" in checks(result)
