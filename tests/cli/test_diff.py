"""kerf diff on synthetic captures."""

import random
from itertools import count

import pytest
from kernels import ADD, LOAD, OWN_OFFSET, STORE, launches_of, looped, vmcnt
from trace_builder import (
    Launches,
    Step,
    Trace,
    write_agent_info,
    write_bundle,
    write_counters,
    write_json,
    write_kernel_trace,
)

STATUS = {"improved": 0, "unchanged": 0, "regressed": 1, "undecided": 3, "not_comparable": 3}


@pytest.fixture
def capture(tmp_path):
    """Writes a kernel trace of launches that scatter around `us`, with a cold first launch."""
    numbers = count()

    def write(us, launches=40, noise=0.005, arch="gfx950", **shape):
        folder = tmp_path / f"capture{(number := next(numbers))}"
        generator = random.Random(number)
        times = [us * 1e3 * generator.lognormvariate(0, noise) for _ in range(launches)]
        times[0] *= 5 if launches > 10 else 1
        write_kernel_trace(folder / "kernel_trace.csv", Launches(times, **shape))
        write_agent_info(folder / "agent_info.csv", arch)
        return folder

    return write


@pytest.fixture
def expect(kerf):
    def run(outcome, *words):
        diff = kerf.data("diff", *words, status=STATUS[outcome])
        assert diff["verdict"]["outcome"] == outcome
        return diff

    return run


@pytest.mark.parametrize(
    "after_us, launches, noise, outcome",
    [
        (95, 40, 0.005, "improved"),
        (105, 40, 0.005, "regressed"),
        (100, 40, 0.005, "unchanged"),
        (99, 40, 0.001, "unchanged"),
        (95, 12, 0.2, "undecided"),
        (80, 1, 0, "undecided"),
        (100, 1, 0, "undecided"),
        (70, 1, 0, "improved"),
        (130, 1, 0, "regressed"),
        (93, 3, 0.001, "undecided"),
        (85, 3, 0.001, "improved"),
    ],
)
def test_time_decides(expect, capture, after_us, launches, noise, outcome):
    expect(outcome, capture(100, launches, noise), capture(after_us, launches, noise))


def test_noise_alone_is_never_a_change(kerf, capture):
    for launches, noise in [(6, 0.05), (10, 0.1), (30, 0.2), (200, 0.05)] * 10:
        result = kerf.run("diff", capture(100, launches, noise), capture(100, launches, noise))
        assert result.stdout.splitlines()[1].startswith(("Unchanged", "Undecided"))


def test_the_margin_can_be_raised(expect, capture):
    expect("unchanged", capture(100), capture(105), "--margin", 10)


def test_another_gpu_is_never_comparable(expect, capture):
    diff = expect("not_comparable", capture(100), capture(50, arch="gfx942"), "--same-work")
    assert "MI300X" in diff["headline"]
    assert diff["time"]["change_pct"] is None


@pytest.mark.parametrize("other", [{"kernel": "renamed"}, {"workgroups": 512}, {"threads": 128}])
def test_another_name_or_shape_needs_same_work(expect, capture, other):
    sides = capture(100), capture(50, **other)
    assert "--same-work" in expect("not_comparable", *sides)["headline"]
    expect("improved", *sides, "--same-work")


def test_a_wrong_kernel_is_never_improved(expect, capture):
    sides = capture(100), capture(50)
    assert expect("improved", *sides, "--check", "true")["check"]["passed"]
    check = expect("regressed", *sides, "--check", "echo 3 mismatches; exit 4")["check"]
    assert (check["passed"], check["output_tail"]) == (False, "3 mismatches")


def test_a_check_that_cannot_finish_is_no_verdict(kerf, capture):
    sides = capture(100), capture(50)
    kerf.error("diff", *sides, "--check", "sleep 30", "--check-timeout", 0.1, status=75)
    kerf.error("diff", *sides, "--check", "./no-such-test", status=69)
    assert "denied" in kerf.error("diff", *sides, "--check", "/dev/null", status=69)["message"]


def test_rivals_are_summed_within_one_capture(expect, tmp_path):
    file = write_kernel_trace(
        tmp_path / "kernel_trace.csv",
        Launches([30_000] * 20, "rival_split"),
        Launches([10_000] * 10, "rival_reduce"),
        Launches([50_000] * 10, "mine"),
    )
    time = expect("improved", file, "--before-kernel", "^rival", "--after-kernel", "mine")["time"]
    assert (time["before"]["median_ns"], time["after"]["median_ns"]) == (70_000, 50_000)


def test_the_same_kernel_is_followed_when_it_is_no_longer_the_costliest(expect, tmp_path):
    def write(side, ns):
        groups = Launches([ns] * 9, "mine"), Launches([50_000] * 9, "other")
        return write_kernel_trace(tmp_path / side / "kernel_trace.csv", *groups)

    assert expect("improved", write("a", 90_000), write("b", 10_000))["kernel"]["after"] == "mine"


def test_times_taken_in_different_ways_need_the_wide_margin(expect, capture, tmp_path):
    counted = write_counters(tmp_path / "c" / "c.csv", Launches([110_000] * 9), {"SQ_WAVES": 1})
    assert "timed differently" in expect("undecided", capture(100), counted)["headline"]


def traced(folder, trace):
    launches = launches_of(trace.mirror())
    launches.durations_ns *= 3
    return write_bundle(folder, trace, launches)


@pytest.fixture
def slow(tmp_path):
    return traced(tmp_path / "slow", looped(LOAD, vmcnt(2000), ADD))


def test_a_gain_is_explained(expect, slow, tmp_path):
    fast = traced(tmp_path / "fast", looped(LOAD, vmcnt(1000), ADD))
    diff = expect("improved", "--before", slow, "--after", fast)
    assert diff["causes"]["global_load"]["cycles_per_wave"]["delta"] == -8000
    assert diff["by_source"][0]["source"] == "kernel.hip:13"
    first = diff["first_recommendation"]
    assert (first["rule"], first["cause_shrank"]) == ("vmem_prefetch", True)
    assert first["measured_gain_pct"] == pytest.approx(49.6, abs=0.2)
    assert first["estimate"]["likely_pct"] > 0


def test_a_slower_kernel_fails_though_its_top_bubble_shrank(expect, slow, tmp_path):

    slower = traced(tmp_path / "slower", looped(LOAD, vmcnt(2000), Step("s_nop 7", 3000), ADD))
    diff = expect("regressed", slow, slower)
    assert diff["verdict"]["rank1_bubble_shrank"]
    assert not diff["first_recommendation"]["cause_shrank"]


def test_a_kernel_that_now_exits_at_once_is_not_improved(expect, slow, tmp_path):
    trace = Trace([*OWN_OFFSET, *[ADD] * 50, STORE, "s_endpgm"]).fill([0, 53])
    assert "early_exit" in expect("undecided", slow, traced(tmp_path / "exits", trace))["headline"]


def test_without_times_there_is_no_verdict(expect, slow, tmp_path):
    untimed = write_bundle(tmp_path / "untimed", looped(LOAD, vmcnt(10), ADD).mirror())
    assert expect("undecided", slow, untimed)["first_recommendation"]["cause_shrank"]


def test_saved_reports_give_the_same_diff(kerf, expect, slow, tmp_path):
    fast = traced(tmp_path / "fast", looped(LOAD, vmcnt(1000), ADD))
    kerf.data("report", slow, "--out", tmp_path / "saved")
    (tmp_path / "printed.json").write_text(kerf.run("report", fast, "--json").stdout)
    live = expect("improved", slow, fast)
    saved = expect("improved", tmp_path / "saved", tmp_path / "printed.json")
    assert saved | {"inputs": None} == live | {"inputs": None}
    expect("unchanged", slow, tmp_path / "saved" / "report.json")


def test_flyprofs_reports(expect, tmp_path):
    def write(name, ns, pct):
        classes = {"vmcnt": {"cycles": 9, "pct": pct, "rank": 1, "is_bubble": True}}
        (tmp_path / name).mkdir()
        report = {"kernel": "k", "bound_type": "memory", "stall_taxonomy": {"by_class": classes}}
        write_json(tmp_path / name / "report.json", report | {"provenance": {"avg_ns": ns}})
        return tmp_path / name

    diff = expect("regressed", "--before", write("a", 1000, 60), "--after", write("b", 2000, 50))
    assert diff["verdict"]["delta_pct"] == -10


@pytest.mark.parametrize(
    "text, cause",
    [('{"schema": "kerf.report.v1", "ker', "cut off"), ('{"schema": "kerf.report.v9"}', "newer")],
)
def test_a_bad_saved_report_is_named(kerf, slow, tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text)
    message = kerf.error("diff", slow, tmp_path / "bad.json", status=65)["message"]
    assert "bad.json" in message
    assert cause in message


def test_one_input_is_a_usage_error(kerf, slow):
    kerf.error("diff", slow, status=2)


def test_arch_does_not_make_two_gpus_one(expect, capture):
    expect("not_comparable", capture(100), capture(50, arch="gfx942"), "--arch", "gfx950")
    expect("improved", capture(100), capture(50), "--arch", "gfx950")


@pytest.mark.parametrize("usual_us", [100, 90])
def test_a_median_does_not_hide_that_some_launches_slowed_down(expect, capture, usual_us):
    uneven = capture(usual_us)
    times = [1e3 * (usual_us if n % 3 else 500) + n for n in range(40)]
    write_kernel_trace(uneven / "kernel_trace.csv", Launches(times))
    assert "the mean rose by" in expect("undecided", capture(100), uneven)["verdict"]["reason"]


def test_faster_launches_that_take_longer_in_all_get_a_warning(kerf, capture):
    def warnings(us):
        return " ".join(kerf.envelope("diff", capture(100), capture(us, launches=80))["warnings"])

    assert "there are 80 where there were 40" in warnings(80)
    assert warnings(50) == ""
