"""Where each cycle of a wave's life goes, and how much of it leaves a SIMD with nothing to do."""

import pytest
from kernels import (
    ADD,
    END,
    LDS_READ,
    LOAD,
    SCALAR_LOAD,
    SHUFFLE,
    STORE,
    lgkmcnt,
    looped,
    straight,
    vmcnt,
)
from reports import causes
from trace_builder import Step, Trace, branch, write_bundle

MFMA = "v_mfma_f32_16x16x32_bf16 v[0:3], v[4:7], v[8:11], v[0:3]"
BARRIER = "s_barrier"


def one_wave(*steps, **options):
    trace = Trace(list(steps), **options)
    trace.add_wave()
    return trace


def test_each_cycle_goes_to_its_cause(report):
    trace = one_wave(
        *(SCALAR_LOAD, lgkmcnt(100)),
        *(Step(LOAD, 200), vmcnt(300)),
        *(Step(LDS_READ, 400), lgkmcnt(500)),
        *(SHUFFLE, lgkmcnt(600)),
        *(STORE, vmcnt(700)),
        Step(BARRIER, 800),
        Step("s_nop 7", 32),
        Step(ADD, 900, idle=1000),
        Step(MFMA, 1100),
        Step("s_sleep 2", duration=128),
        *(STORE, Step(END, duration=1200)),
    )
    result = report(trace)
    assert causes(result) == {
        "executing": 8 * 4,
        "scalar_load": 100,
        "vmem_issue": 200,
        "global_load": 300,
        "lds_issue": 400,
        "lds": 500,
        "shuffle": 600,
        "global_store": 700,
        "barrier": 800,
        "hazard_nop": 32,
        "valu_issue": 900,
        "idle": 1000,
        "mfma_issue": 1100,
        "other": 128,
        "store_drain": 1200,
    }
    assert result["totals"]["lifetime_cycles"] == 7992
    assert result["causes"]["idle"]["pct"] == 12.51


def test_an_end_with_no_store_pending_is_no_drain(report):
    trace = one_wave(STORE, vmcnt(50), Step(END, duration=20))
    assert causes(report(trace)) == {"executing": 4, "global_store": 50, "other": 20}


@pytest.mark.parametrize(
    ("arch", "gfxip", "waits", "expected"),
    [
        (
            "gfx942",
            9,
            ["cnt lgkmcnt(0)", "cnt vmcnt(0)"],
            {"scalar_load": 100, "global_store": 200},
        ),
        ("gfx942", 9, ["cnt vmcnt(1)", "cnt vmcnt(0)"], {"global_load": 100, "global_store": 200}),
        (
            None,
            10,
            ["cnt vmcnt(0)", "cnt_vscnt null, 0x0"],
            {"global_load": 100, "global_store": 200},
        ),
        (
            "gfx1100",
            11,
            ["cnt vmcnt(0)", "cnt lgkmcnt(0)"],
            {"global_load": 100, "scalar_load": 200},
        ),
        ("gfx1201", 12, ["_dscnt 0x0", "_kmcnt 0x0"], {"lds": 100, "scalar_load": 200}),
        (
            "gfx1201",
            12,
            ["_storecnt 0x0", "_loadcnt_dscnt 0x1"],
            {"global_store": 100, "global_load": 200},
        ),
    ],
)
def test_a_wait_is_charged_by_the_counters_of_its_generation(report, arch, gfxip, waits, expected):
    first, second = Step("s_wait" + waits[0], 100), Step("s_wait" + waits[1], 200)
    steps = [LDS_READ, SCALAR_LOAD, LOAD, STORE, first, second, Step(END, duration=0)]
    assert causes(report(one_wave(*steps, gfxip=gfxip), arch=arch)) == {"executing": 16, **expected}


def test_a_wait_at_the_top_of_a_loop_is_for_the_load_at_its_bottom(report):
    spot = report(looped(vmcnt(100), ADD, LOAD))["evidence_hotspots"][0]
    # The first of the eight iterations has no load before it.
    assert [(at["inst"], at["cycles"]) for at in spot["waitcnt_sources"]] == [(LOAD, 4 * 7 * 100)]


def test_the_earlier_instruction_keeps_overlapping_cycles(report):
    trace = one_wave(Step(MFMA, duration=32), Step(ADD, 40), Step(END, duration=0))
    wave = trace.waves[0]
    for event in wave.events[1:]:
        event[0] -= 28
    wave.end -= 28
    assert causes(report(trace)) == {"executing": 32 + 4, "valu_issue": 40 - 28}


@pytest.mark.parametrize(
    ("shift", "expected"), [(-60, {"store_drain": 40}), (60, {"store_drain": 100, "idle": 60})]
)
def test_causes_stop_where_the_wave_does(report, shift, expected):
    trace = one_wave(STORE, Step(END, duration=100))
    trace.waves[0].end += shift
    assert causes(report(trace)) == {"executing": 4, **expected}


def waiting_beside(other, **place):
    """A wave that waits 400 cycles for a load, and another that does `other` meanwhile."""
    trace = Trace([LOAD, vmcnt(400), other, Step(END, duration=0)])
    trace.add_wave([0, 1, 3], begin=1000)
    trace.add_wave([2, 3], begin=1004, slot=1, **place)
    return trace


def test_a_stall_is_hidden_while_another_wave_issues(report):
    result = report(waiting_beside(Step(ADD, duration=300)))
    assert causes(result)["global_load"] == 400
    assert causes(result, "exposed_cycles") == {"global_load": 100}
    assert (result["totals"]["simd_cycles"], result["totals"]["issuing_cycles"]) == (404, 304)


@pytest.mark.parametrize("place", [{"simd": 1}, {"engine": 1}, {"cu": 2}])
def test_a_wave_on_another_simd_hides_nothing(report, place):
    result = report(waiting_beside(Step(ADD, duration=300), **place))
    assert causes(result, "exposed_cycles") == {"global_load": 400}


def test_waves_that_wait_together_share_the_cycles(report):
    result = report(waiting_beside(Step("s_nop 0", 100)))
    assert causes(result, "exposed_cycles") == {"global_load": 350, "hazard_nop": 50}


def test_without_waves_the_causes_are_estimates_and_exposure_is_unknown(kerf, tmp_path):
    bundle = write_bundle(tmp_path, looped(vmcnt(100), ADD, LOAD))
    for file in bundle.rglob("se*.json"):
        file.unlink()
    result = kerf.data("report", bundle)
    assert causes(result)["global_load"] == 4 * 8 * 100
    assert result["causes"]["global_load"]["exposed_cycles"] is None
    assert result["facts"]["/causes/global_load"]["kind"] == "estimated"


def at_barrier(report, arrivals, release):
    """`arrivals` gives each wave's begin and how long its load takes."""
    trace = Trace([LOAD, vmcnt(0), BARRIER, STORE, END])
    for simd, (begin, load) in enumerate(arrivals):
        trace.add_wave(simd=simd, begin=begin, stalls={1: load, 2: release - begin - 4 - load})
    result = report(trace)
    return result["barriers"][0], result["facts"]


def test_a_barrier_says_what_the_late_wave_was_doing(report):
    barrier, _ = at_barrier(report, [(0, 100), (0, 300), (0, 900)], release=920)
    assert barrier["cycles"] == 816 + 616 + 16
    assert barrier["late_cause"] == "global_load"
    assert (barrier["late_cycles"], barrier["late_start_cycles"]) == ({"global_load": 1400}, 0)


def test_a_wave_that_started_late_is_not_blamed_on_its_loads(report):
    barrier, _ = at_barrier(report, [(0, 100), (500, 100)], release=620)
    assert (barrier["late_cycles"], barrier["late_start_cycles"]) == ({}, 500)
    assert barrier["late_cause"] != "global_load"


def test_a_late_wave_that_was_not_traced_is_unknown(report):
    barrier, facts = at_barrier(report, [(0, 100), (0, 300)], release=2000)
    assert barrier["late_cause"] is None
    assert facts["/barriers/0/late_cause"]["unknown"]


def regions(result):
    return [(at["name"], at["cycles"], at.get("iterations_per_wave")) for at in result["regions"]]


def test_time_is_split_around_a_loop(report):
    result = report(looped(LOAD, vmcnt(100), iterations=5))
    assert regions(result) == [("prologue", 32, None), ("loop 1", 2160, 5), ("epilogue", 32, None)]
    assert result["regions"][1]["main_cause"] == "global_load"


def test_straight_code_is_split_at_its_first_load_and_last_stores(report):
    result = report(straight(LOAD, vmcnt(100)))
    assert regions(result) == [("prologue", 32, None), ("body", 416, None), ("epilogue", 32, None)]


def test_a_loop_that_runs_once_is_no_loop(report):
    result = report(looped(LOAD, vmcnt(100), iterations=1))
    assert [region["kind"] for region in result["regions"]] == ["prologue", "body", "epilogue"]


def test_an_inner_loop_takes_its_time_from_the_outer(report):
    back = "s_cbranch_scc1"
    trace = Trace([ADD, ADD, Step(ADD, 96), branch(back, 3, 2), branch(back, 4, 1), STORE, END])
    trace.add_wave([0, *[1, *[2, 3] * 3, 4] * 2, 5, 6])
    assert regions(report(trace))[1:3] == [("loop 1", 16, 2), ("loop 2", 624, 6)]


def test_barriers_split_a_region_into_phases(report):
    result = report(
        looped(LOAD, vmcnt(100), Step(BARRIER, 10), LDS_READ, lgkmcnt(50), iterations=2)
    )
    phases = [(at["cycles"], at["main_cause"]) for at in result["regions"][1]["phases"]]
    assert phases == [(8 * 114, "global_load"), (8 * 58, "lds")]
