"""kerf fixture on synthetic captures."""

import json
from itertools import count

import pytest
from kernels import ADD, END, LDS_READ, LOAD, STORE, lgkmcnt, straight, vmcnt
from program import validator
from trace_builder import Launches, Trace, write_bundle, write_json


def waiting(load=2000, lds=100, **filling):
    return straight(LOAD, vmcnt(load), LDS_READ, lgkmcnt(lds), ADD, **filling).mirror()


@pytest.fixture
def capture(tmp_path):
    numbers = count()

    def write(trace=None, us=10.0, launches=9, arch="gfx950", **shape):
        trace = trace or waiting()
        timed = Launches([us * 1e3 + n for n in range(launches)], trace.kernel, **shape)
        folder = tmp_path / f"capture{next(numbers)}"
        return write_bundle(folder, trace, timed if launches else None, arch=arch)

    return write


@pytest.fixture
def file(kerf, capture, tmp_path):
    kerf.data("fixture", "save", capture(), "--fixture", tmp_path / "good.json")
    return tmp_path / "good.json"


@pytest.fixture
def check(kerf, file):
    def run(bundle, status):
        result = kerf.data("fixture", "check", bundle, "--fixture", file, status=status)
        return result["outcome"], result["items"][0]["id"]

    return run


def test_what_a_fixture_records(file, tmp_path):
    saved = json.loads(file.read_text())
    validator("kerf.fixture.v1").validate(saved)
    profile = saved["profile"]
    assert (profile["top_cause"], profile["src_mapped_pct"]) == ("global_load", 100)
    assert (profile["launch"]["workgroups"], profile["trace"]["dispatch"]) == (256, 1)
    assert profile["timing"]["median_ns"] == 10_004
    assert str(tmp_path) not in file.read_text()


@pytest.mark.parametrize("us", [10, 10.3, 9.6, 5])
def test_the_same_or_faster_passes(check, capture, us):
    assert check(capture(us=us), 0)[0] == "passed"


def test_slower_is_a_regression(check, capture):
    assert check(capture(us=11), 1) == ("regressed", "time")


def test_one_timing_that_looks_slower_is_undecided(check, capture):
    assert check(capture(us=11.5, launches=1), 3) == ("undecided", "time")
    assert check(capture(us=10.1, launches=1), 0)[0] == "passed"


def test_a_new_top_cause_is_a_regression_unless_it_is_faster(check, capture):
    assert check(capture(waiting(load=100, lds=2000)), 1) == ("regressed", "top_cause")
    assert check(capture(waiting(load=10, lds=100), us=5), 0)[0] == "passed"


def test_a_broken_capture_is_told_from_a_regression(check, capture):
    unmapped, renamed, empty = waiting(), waiting(), capture(us=20)
    unmapped.source_file, renamed.kernel = None, "other"
    write_json(next(empty.rglob("code.json")), {"code": None})
    exits = Trace([*[ADD] * 50, STORE, END]).fill([0, 51]).mirror()
    for item, bundle in {
        "empty_dispatch": empty,
        "wrong_shape": capture(waiting(rounds=2), us=20, workgroups=512),
        "lost_source_map": capture(unmapped, us=20),
        "wrong_kernel": capture(renamed, us=20),
        "wrong_gpu": capture(us=20, arch="gfx942"),
        "early_exit": capture(exits, us=20),
        "no_timing": capture(launches=0),
        "unknown_gpu": capture(arch=None),
        "no_trace": capture() / "discover_kernel_trace.csv",
    }.items():
        assert check(bundle, 1) == ("broken_capture", item)


@pytest.mark.parametrize("reason", [(), ("--reason", " ")])
def test_nothing_replaces_a_fixture_silently(kerf, file, capture, reason):
    before = file.read_text()
    error = kerf.error("fixture", "save", capture(us=20), "--fixture", file, *reason, status=2)
    assert "--reason" in error["help"]
    assert file.read_text() == before


def test_each_replacement_is_recorded(kerf, file, capture, check):
    for us, reason in [(20, "adds a bias"), (30, "adds a mask")]:
        kerf.data("fixture", "save", capture(us=us), "--fixture", file, "--reason", reason)
    history = json.loads(file.read_text())["history"]
    assert [(entry["reason"], entry["earlier_median_ns"]) for entry in history] == [
        ("adds a bias", 10_004),
        ("adds a mask", 20_004),
    ]
    assert check(capture(us=30), 0)[0] == "passed"


def test_a_broken_capture_is_not_saved(kerf, capture, tmp_path):
    exits = capture(Trace([*[ADD] * 50, STORE, END]).fill([0, 51]).mirror())
    error = kerf.error("fixture", "save", exits, status=66, cwd=tmp_path)
    assert "early_exit" in error["message"]
    assert not (tmp_path / "kerf.fixture.json").exists()


def test_another_file_is_not_overwritten(kerf, capture, tmp_path):
    (other := tmp_path / "package.json").write_text("{}")
    kerf.error("fixture", "save", capture(), "--fixture", other, "--reason", "x", status=65)
    assert other.read_text() == "{}"


def test_arch_does_not_pass_another_gpu(kerf, file, capture):
    words = ("fixture", "check", capture(arch="gfx942"), "--fixture", file, "--arch", "gfx950")
    assert kerf.data(*words, status=1)["items"][0]["id"] == "wrong_gpu"


def test_a_few_slow_launches_are_no_pass(check, tmp_path):
    trace = waiting()
    timed = Launches([(1e4 if n % 5 else 5e4) + n for n in range(40)], trace.kernel)
    assert check(write_bundle(tmp_path / "uneven", trace, timed), 3) == ("undecided", "time")
