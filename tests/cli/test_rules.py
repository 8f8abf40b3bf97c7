"""Each rule fires on a planted fault, and stays quiet where its remedy cannot apply."""

import pytest
from kernels import (
    ADD,
    END,
    LDS_READ,
    LOAD,
    OWN_OFFSET,
    SCALAR_LOAD,
    SHUFFLE,
    STORE,
    launches_of,
    lgkmcnt,
    looped,
    plain,
    straight,
    vmcnt,
)
from pytest import approx
from reports import advice, rule
from trace_builder import Launches, Step, Trace

NARROW = Step("global_load_ushort v4, v1, s[4:5]", 300)
WIDE = Step(LOAD, 300)
GATHER = "global_load_dword v8, v4, s[8:9]"
SPILL = ["scratch_store_dword off, v2, off", "scratch_load_dword v2, off, off", vmcnt(500)]
HALF_RATE = "v_mfma_f32_16x16x16_bf16 v[8:11], v[4:5], v[6:7], v[8:11]"


def mfma(result, stall):
    tile = f"v[{result}:{result + 3}]"
    return Step(f"v_mfma_f32_16x16x32_bf16 {tile}, v[0:3], v[4:7], {tile}", stall)


def draining(*stores, **filling):
    return Trace([*OWN_OFFSET, *stores, Step(END, duration=900)]).fill(**filling)


# The rule, the cause that it blames, and a kernel with that fault.
FAULTS = [
    ("vmem_prefetch", "global_load", looped(LOAD, vmcnt(900), ADD)),
    ("vmem_queue_depth", "global_load", straight(LOAD, vmcnt(900), LOAD, vmcnt(900))),
    ("vectorize_copy", "vmem_issue", straight(NARROW, NARROW)),
    ("vmem_queue_full", "vmem_issue", straight(WIDE, WIDE)),
    ("store_drain", "store_drain", draining(STORE, STORE)),
    ("store_drain", "store_drain", draining(STORE, rounds=2)),
    ("scalar_load_chain", "scalar_load", straight(*[SCALAR_LOAD, lgkmcnt(400)] * 2)),
    ("scalar_load_chain", "scalar_load", looped(SCALAR_LOAD, lgkmcnt(400))),
    ("lds_write_read_distance", "lds", straight(LDS_READ, lgkmcnt(200))),
    ("lds_bank_conflict", "lds_issue", straight(Step(LDS_READ, 200))),
    ("shuffle_chain", "shuffle", straight(SHUFFLE, lgkmcnt(200))),
    ("barrier_relax", "barrier", straight(Step("s_barrier", 400))),
    ("hazard_nops", "hazard_nop", straight(Step("s_nop 15", 64))),
    ("mfma_raw", "mfma_issue", straight(mfma(8, 0), mfma(8, 100))),
    ("mma_select", "mfma_issue", straight(Step(HALF_RATE, 12), Step("s_sleep 1", duration=64))),
    ("spills", "global_load", looped(*SPILL)),
]

# The rule, a kernel that stalls much as above, and why the remedy is not for it.
LOOKALIKES = [
    ("vmem_prefetch", straight(LOAD, vmcnt(900)), "no wave goes round a loop"),
    ("vmem_prefetch", looped(LOAD, vmcnt(900), iterations=1), "no wave goes round a loop"),
    ("vmem_prefetch", looped(*SPILL), "no loop waits"),
    ("vmem_queue_depth", straight(LOAD, LOAD, vmcnt(900, 1), vmcnt(100)), "already are"),
    ("vmem_queue_depth", straight(LOAD, vmcnt(900), GATHER, vmcnt(900)), "already are"),
    ("vectorize_copy", straight(WIDE, WIDE), "no narrow access"),
    ("vectorize_copy", straight(NARROW), "no narrow access"),
    ("vectorize_copy", straight(LOAD, vmcnt(9), *[Step(GATHER, 300)] * 2), "no narrow access"),
    ("vmem_queue_full", straight(NARROW, NARROW), "no other memory instruction"),
    ("store_drain", draining(STORE), "one store"),
    ("scalar_load_chain", straight(SCALAR_LOAD, SCALAR_LOAD, lgkmcnt(400)), "one round trip"),
    ("lds_write_read_distance", straight(SHUFFLE, lgkmcnt(200)), "no wait is held"),
    ("lds_write_read_distance", straight(SCALAR_LOAD, lgkmcnt(200)), "no wait is held"),
    ("lds_bank_conflict", straight(Step(SHUFFLE, 200)), "no LDS access stalls"),
    ("shuffle_chain", straight(LDS_READ, lgkmcnt(200)), "no wait is held"),
    ("barrier_relax", straight(LOAD, vmcnt(9000), Step("s_barrier", 8)), "gain is under"),
    ("hazard_nops", straight(LOAD, vmcnt(9000), "s_nop 0"), "gain is under"),
    ("mfma_raw", straight(mfma(8, 0), mfma(12, 100)), "no matrix instruction stalls"),
    ("mfma_raw", straight(mfma(8, 0), mfma(8, 12)), "only for the unit"),
    ("mma_select", straight(mfma(8, 12)), "the fastest"),
    ("mma_select", straight(HALF_RATE), "gain is under"),
    ("spills", looped(LOAD, vmcnt(900)), "no scratch access"),
]


def assert_clear(result, name, reason):
    assert name not in advice(result)
    assert rule(result, name)["state"] == "clear"
    assert reason in rule(result, name)["reason"]


@pytest.mark.parametrize(("name", "cause", "trace"), FAULTS)
def test_a_rule_fires_on_its_fault(report, name, cause, trace):
    result = report(trace)
    found = advice(result)[name]
    assert (found["cause"], rule(result, name)["state"]) == (cause, "fired")
    assert found["evidence"]["inst"] in [step.text for step in trace.steps]
    # With no other CU in the trace, the grid looks too small as well.
    assert advice(result).keys() - {"grid_underfill"} == {name}


@pytest.mark.parametrize(("name", "trace", "reason"), LOOKALIKES)
def test_a_rule_is_quiet_where_its_remedy_cannot_apply(report, name, trace, reason):
    assert_clear(report(trace), name, reason)


def test_a_matrix_instruction_is_judged_by_the_gpu_that_ran_it(report):
    trace = straight(Step(HALF_RATE, 12))
    assert_clear(report(trace, arch="gfx942"), "mma_select", "the fastest")
    assert rule(report(trace, arch=None), "mma_select")["state"] == "unknown"


def test_a_kernel_with_no_fault_gets_no_advice_but_is_not_optimal(report):
    trace = plain()
    result = report(trace, launches_of(trace))
    assert (result["recommendations"], result["optimal"]) == ([], False)
    assert result["bound_type"] == "latency"
    assert_clear(result, "grid_underfill", "work for every SIMD")
    assert_clear(result, "uneven_work", "about the same time")


@pytest.mark.parametrize(("scratch", "state"), [(16, "fired"), (0, "clear")])
def test_a_buffer_access_is_a_spill_only_if_the_kernel_has_scratch(report, scratch, state):
    trace = looped("buffer_load_dword v2, off, s[0:3], 0", vmcnt(500)).mirror()
    assert rule(report(trace, launches_of(trace, scratch=scratch)), "spills")["state"] == state


def test_grid_underfill(report):
    trace = straight(LOAD, vmcnt(2000)).mirror(cus=2)
    found = advice(report(trace, launches_of(trace, workgroups=64)))["grid_underfill"]
    assert "64 workgroups for 256 CUs, so 192 of them get no work" in found["why"]
    assert found["estimate"]["high_pct"] == approx(75, abs=0.1)


def test_uneven_work(report):
    trace = plain()
    for wave in trace.waves[4:]:
        wave.end -= 1600
    result = report(trace, launches_of(trace))
    assert list(advice(result)) == ["uneven_work"]
    assert result["occupancy"]["tail_pct"] == approx(100 * 7 / 8 * 1600 / 2027, abs=0.1)


def crowded(report, *body, waves=3, rounds=2, **resources):
    trace = straight(*body, waves_per_simd=waves, rounds=rounds).mirror()
    return report(trace, launches_of(trace, workgroups=256 * waves * rounds, **resources))


def test_occupancy_vgpr(report):
    result = crowded(report, LOAD, vmcnt(9000), vgprs=136)
    assert "registers from 136 to 128 would make it 4" in advice(result)["occupancy_vgpr"]["why"]
    assert_clear(result, "occupancy_lds", "the limiter is registers")


def single_wave_workgroups(report, per_cu):
    trace = straight(LOAD, vmcnt(9000), waves_per_simd=3)
    for first in trace.waves[: per_cu - 12]:
        trace.add_wave(None, simd=first.simd, slot=first.slot, begin=first.end + 4)
    launches = launches_of(trace.mirror(), workgroups=256 * per_cu, threads=64, vgprs=136)
    return advice(report(trace, launches))["occupancy_vgpr"]


def test_a_register_cut_makes_room_on_every_simd(report):
    assert "from 136 to 128 would make it 4," in single_wave_workgroups(report, 24)["why"]


def test_a_cut_gains_only_the_waves_that_the_grid_has(report):
    few, many = (single_wave_workgroups(report, per_cu)["estimate"] for per_cu in (13, 24))
    assert few["high_pct"] < many["high_pct"] / 2


def test_occupancy_lds(report):
    result = crowded(report, LOAD, vmcnt(9000), lds=44_000)
    assert "from 44,000 to 40,960 would make it 4" in advice(result)["occupancy_lds"]["why"]
    assert_clear(result, "occupancy_vgpr", "the limiter is lds")


def test_no_register_cut_when_it_cannot_help(report):
    small_grid = crowded(report, LOAD, vmcnt(9000), rounds=1, vgprs=136)
    assert_clear(small_grid, "occupancy_vgpr", "the limiter is grid")
    assert_clear(crowded(report, *SPILL, vgprs=136), "occupancy_vgpr", "already spills")


def test_advice_names_the_wait_and_what_it_was_for(report):
    evidence = advice(report(looped(LOAD, vmcnt(900))))["vmem_prefetch"]["evidence"]
    assert (evidence["addr"], evidence["source"]) == ("0x100c", "/src/kernel.hip:13")
    assert [(at["inst"], at["cycles"]) for at in evidence["waits_on"]] == [(LOAD, 4 * 8 * 900)]


def test_advice_is_ranked_by_gain(report):
    trace = straight(SHUFFLE, lgkmcnt(200), Step("s_barrier", 100), LDS_READ, lgkmcnt(400)).mirror()
    result = report(trace)
    assert [(entry["rank"], entry["rule"]) for entry in result["recommendations"]] == [
        (1, "lds_write_read_distance"),
        (2, "shuffle_chain"),
        (3, "barrier_relax"),
    ]


def test_a_stall_that_other_waves_hide_gets_no_advice(report):
    trace = Trace([SHUFFLE, lgkmcnt(400), Step(ADD, duration=404), STORE, END])
    trace.add_wave([0, 1, 3, 4])
    assert "shuffle_chain" in advice(report(trace))
    trace.add_wave([2, 3, 4], slot=1)
    assert_clear(report(trace), "shuffle_chain", "gain is under")


def streaming(report, tb_per_s, load=LOAD):
    """A loop that waits for each load, timed so that it asks for `tb_per_s`."""
    trace = looped(load, vmcnt(900), iterations=63).mirror()
    requested_bytes = 1024 * 64 * 64 * 16
    return report(trace, Launches([requested_bytes / tb_per_s / 1000]))


def test_a_kernel_at_the_memory_roof_is_optimal(report):
    result = streaming(report, 6.5)
    assert (result["optimal"], result["bound_type"]) == (True, "memory")
    assert result["recommendations"] == []
    assert result["roofline"]["attainable_tb_per_s"] == 6.4


def test_a_gain_is_capped_by_the_memory_roof(report):
    result = streaming(report, 0.9 * 6.4)
    estimate = advice(result)["vmem_prefetch"]["estimate"]
    assert not result["optimal"]
    assert (estimate["likely_pct"], estimate["high_pct"]) == (5, 10)
    assert "memory bandwidth is the limit" in estimate["basis"]
    assert result["facts"]["/recommendations/0/estimate"]["kind"] == "estimated"


def test_bytes_that_workgroups_share_show_no_roof(report):
    result = streaming(report, 6.5, load="global_load_dwordx4 v[4:7], v0, s[4:5]")
    assert result["roofline"]["requested_tb_per_s"] == approx(6.5, abs=0.001)
    assert result["roofline"]["unshared_tb_per_s"] == approx(6.5 / 64, abs=0.001)
    assert not result["optimal"] and result["roofline"]["bound_confidence"] == "low"


def test_more_than_memory_can_give_is_no_roof(report):
    result = streaming(report, 12)
    assert (result["optimal"], result["bound_type"]) == (False, None)


def test_a_kernel_at_the_matrix_roof_is_optimal(report):
    trace = looped(*[mfma(8, 12), mfma(12, 12)] * 8, iterations=50).mirror()
    launches = launches_of(trace)
    result = report(trace, launches)
    assert (result["optimal"], result["bound_type"]) == (True, "compute")
    flops = 1024 * 50 * 16 * (2 * 16 * 16 * 32)
    tflops = flops / launches.durations_ns[0] / 1000
    assert result["roofline"]["matrix_tflops"] == approx(tflops, rel=0.001)
    assert result["roofline"]["dtype"] == "bf16"


def test_a_load_issued_among_others_in_flight_is_no_new_round_trip(report):
    trace = straight(*[LOAD] * 4, vmcnt(2000, left=3), LOAD, vmcnt(2000), ADD).mirror()
    assert rule(report(trace), "vmem_queue_depth")["state"] == "clear"


@pytest.mark.parametrize("base, from_arguments", [("s[0:1]", True), ("s[4:5]", False)])
def test_argument_loads_are_told_from_pointer_chasing(report, base, from_arguments):
    trace = straight(SCALAR_LOAD, lgkmcnt(900), f"s_load_dword s9, {base}, 0x8", lgkmcnt(900))
    why = advice(report(trace.mirror()))["scalar_load_chain"]["why"]
    assert ("kernel arguments" in why) == from_arguments


def test_atomics_get_no_store_advice(report):
    atomic = "global_atomic_add_f32 v1, v2, s[6:7]"
    trace = Trace([atomic, atomic, Step("s_endpgm", duration=2000)]).fill().mirror()
    assert rule(report(trace), "store_drain")["state"] == "clear"
