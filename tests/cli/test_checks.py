"""Each doubt about the evidence trips on a planted fault, and not without it."""

import pytest
from kernels import ADD, END, LOAD, STORE, launches_of, looped, plain, straight, vmcnt
from reports import advice, checks, message
from trace_builder import Launches, Step, Trace, write_bundle, write_kernel_trace


def assert_withheld(result):
    assert result["advice_withheld"] and result["headline"].startswith("No advice.")
    assert result["recommendations"] == [] and not result["optimal"]
    assert {rule["state"] for rule in result["rules"]} == {"unknown"}


def test_a_sound_capture_trips_nothing(report):
    trace = plain()
    assert checks(report(trace, launches_of(trace))) == {}


@pytest.mark.parametrize(("cut", "severity"), [(1, "warning"), (8, "error")])
def test_truncated_waves(report, cut, severity):
    trace = straight(LOAD, vmcnt(2000), waves_per_simd=8)
    for wave in trace.waves[:cut]:
        del wave.events[-2:]
    result = report(trace)
    assert checks(result)["truncated_waves"] == severity
    assert message(result, "truncated_waves").startswith(f"{cut} of 32 traced waves")
    assert "--att-buffer-size" in message(result, "truncated_waves")
    assert result["advice_withheld"] == (severity == "error")


def exiting(early):
    trace = Trace([ADD, "s_cbranch_execz 42", LOAD, vmcnt(500), *[ADD] * 39, STORE, END])
    for wave in range(8):
        trace.add_wave([0, 1, 44] if wave < early else None, simd=wave % 4, slot=wave // 4)
    return trace


@pytest.mark.parametrize(("early", "severity"), [(1, None), (4, "warning"), (8, "error")])
def test_early_exit(report, early, severity):
    assert checks(report(exiting(early))).get("early_exit") == severity


def test_an_error_withholds_advice_and_is_a_warning_of_the_envelope(kerf, tmp_path):
    envelope = kerf.envelope("report", write_bundle(tmp_path, exiting(8)))
    assert_withheld(envelope["data"])
    assert envelope["warnings"][0].startswith("early_exit: Every traced wave exits after 3 of 45")
    assert "--att-target-cu" in envelope["warnings"][0]


def test_no_source_map(report):
    trace = plain()
    trace.source_file = None
    result = report(trace, launches_of(trace))
    assert checks(result) == {"no_source_map": "warning"}
    assert "-gline-tables-only" in message(result, "no_source_map")


def test_source_collapse(report):
    trace = plain()
    for step in (trace.steps[0], trace.steps[3]):
        step.source = "/src/kernel.py:7"
    result = report(trace, launches_of(trace))
    assert checks(result) == {"source_collapse": "warning"}
    assert "kernel.py:7" in message(result, "source_collapse")


@pytest.mark.parametrize("workgroups", [32, 4096])
def test_launch_mismatch_drops_the_time_and_grid(report, workgroups):
    result = report(plain(), Launches([1000], workgroups=workgroups))
    assert checks(result) == {"launch_mismatch": "warning"}
    assert result["launch"] is result["timing"] is result["roofline"]["requested_tb_per_s"] is None
    assert "launch_mismatch" in result["facts"]["/timing"]["unknown"]


@pytest.mark.parametrize(("dispatch", "median"), [(2, 950), (99, None)])
def test_launch_ambiguous_unless_the_dispatch_id_tells(kerf, tmp_path, dispatch, median):
    write_bundle(tmp_path, plain(), dispatch=dispatch)
    write_kernel_trace(tmp_path / "kernel_trace.csv", Launches([900]), Launches([950], vgprs=64))
    result = kerf.data("report", tmp_path)
    assert checks(result) == ({} if median else {"launch_ambiguous": "warning"})
    assert (result["timing"] or {}).get("median_ns") == median


@pytest.mark.parametrize("launches", [None, Launches([1000], "another_kernel")])
def test_no_timing(report, launches):
    assert checks(report(plain(), launches)) == {"no_timing": "warning"}


def test_unknown_gpu(report):
    assert checks(report(plain(), Launches([1000]), arch=None)) == {"unknown_gpu": "warning"}


def test_arch_mismatch(report):
    result = report(plain(), None, "--arch", "gfx1201")
    assert checks(result)["arch_mismatch"] == "error"
    assert_withheld(result)


def test_partial_span_scales_gains_down(report):
    trace = looped(LOAD, vmcnt(900_000)).mirror()
    whole = launches_of(trace)
    results = report(trace, whole), report(trace, Launches([4 * whole.durations_ns[0]]))
    assert [checks(result) for result in results] == [{}, {"partial_span": "info"}]
    full, scaled = (advice(result)["vmem_prefetch"]["estimate"]["likely_pct"] for result in results)
    assert scaled == pytest.approx(full / 4, abs=0.1)


@pytest.mark.parametrize(
    ("first", "severity"), [("s_mov_b64 s[0:1], src_private_base", "error"), (ADD, None)]
)
def test_debug_build(report, first, severity):
    trace = straight(first, Step("flat_load_dword v4, v[2:3]", 8), vmcnt(500))
    assert checks(report(trace)).get("debug_build") == severity


@pytest.mark.parametrize(("lost", "severity"), [(1, "warning"), (8, "error")])
def test_missing_waves(kerf, tmp_path, lost, severity):
    write_bundle(tmp_path, straight(LOAD, vmcnt(2000), waves_per_simd=8))
    files = sorted(tmp_path.rglob("se*.json"))[:lost]
    for file in files:
        file.unlink()
    result = kerf.data("report", tmp_path)
    assert checks(result)["missing_waves"] == severity
    assert checks(result)["skipped_files"] == "warning"
    assert sorted(entry["file"] for entry in result["skipped"]) == list(map(str, files))
    assert result["totals"]["waves_traced"] == 32 - lost


def test_no_waves(kerf, tmp_path):
    write_bundle(tmp_path, plain())
    for file in tmp_path.rglob("se*.json"):
        file.unlink()
    assert checks(kerf.data("report", tmp_path))["no_waves"] == "warning"


def test_an_empty_trace_exits_66(kerf, tmp_path):
    error = kerf.error("report", write_bundle(tmp_path, Trace([LOAD, END])), status=66)
    assert error["code"] == "EMPTY_ATT"
    assert "code.json" in error["message"] and "--att-target-cu" in error["help"]
