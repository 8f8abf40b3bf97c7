"""Inputs that hold more than one run, or less than one."""

from kernels import launches_of, plain
from reports import checks
from trace_builder import Launches, write_bundle, write_counters, write_csv, write_kernel_trace


def test_two_bundles_of_one_kernel_give_no_verdict(kerf, tmp_path):
    first = write_bundle(tmp_path / "runs" / "a", plain(), launches_of(plain()))
    write_bundle(first, plain(), tag="small", arch=None)
    assert "several_captures" not in checks(kerf.data("report", first.parent))
    kerf.data("fixture", "save", first, cwd=tmp_path)
    write_bundle(tmp_path / "runs" / "b", plain(), launches_of(plain()))
    assert "several_captures" in checks(kerf.data("report", first.parent))
    assert "more than one run" in kerf.data("diff", first, first.parent, status=3)["headline"]
    check = kerf.data("fixture", "check", first.parent, status=1, cwd=tmp_path)
    assert check["outcome"] == "broken_capture"


def test_kernel_traces_that_disagree(kerf, tmp_path):
    write_kernel_trace(tmp_path / "1_kernel_trace.csv", Launches([1000] * 9))
    write_kernel_trace(tmp_path / "2_kernel_trace.csv", Launches([1010] * 9))
    assert "several_captures" not in checks(kerf.data("report", tmp_path))
    write_kernel_trace(tmp_path / "2_kernel_trace.csv", Launches([2000] * 9))
    assert "several_captures" in checks(kerf.data("report", tmp_path))


def test_a_kernel_trace_cut_at_a_line_end(kerf, tmp_path):
    file = write_kernel_trace(tmp_path / "1_kernel_trace.csv", Launches([1000] * 9, "k"))
    write_csv(tmp_path / "1_kernel_stats.csv", [{"Name": "k", "Calls": 9, "TotalDurationNs": 9000}])
    assert "partial_kernel_trace" not in checks(kerf.data("report", tmp_path))
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:4]))
    assert "partial_kernel_trace" in checks(kerf.data("report", tmp_path))


def test_counters_of_another_kernel(kerf, tmp_path):
    bundle, file = write_bundle(tmp_path, plain(), launches_of(plain())), tmp_path / "c.csv"
    write_counters(file, launches_of(plain()), {"WRITE_SIZE": 1})
    assert "counters_unused" not in checks(kerf.data("report", bundle))
    write_counters(file, Launches([1000], "other"), {"WRITE_SIZE": 1})
    assert "counters_unused" in checks(kerf.data("report", bundle))
