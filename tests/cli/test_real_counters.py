"""What is known of the real counter files, and of the real traces that diff and fixture take."""

import pytest
from reports import checks, resolve, walk

MIB = 2**20


@pytest.mark.parametrize(
    "gpu, options", [("MI200", ["--dispatch", 0]), ("MI300X_A1", []), ("MI300X_A1_rocpd", [])]
)
def test_vcopy_moves_8_mib_each_way(kerf, real_counters, gpu, options):
    report = kerf.data("report", real_counters / "vcopy" / gpu, *options)
    counters = report["counters"]
    assert counters["read_bytes"] == pytest.approx(8 * MIB, rel=0.02)
    assert counters["write_bytes"] == pytest.approx(8 * MIB, rel=0.02)
    assert counters["read_bytes_exact"]
    assert 30 < counters["l2_hit_rate"] < 40
    assert not checks(report).keys() & {"counters_inexact", "counters_vary"}
    assert report["recommendations"] == []


def test_mi200_launches_differ_in_their_writes(kerf, real_counters):
    assert "counters_vary" in checks(kerf.data("report", real_counters / "vcopy" / "MI200"))


def test_mi350_read_bytes_are_not_exact(kerf, real_counters):
    report = kerf.data("report", real_counters / "vcopy" / "MI350")
    counters = report["counters"]
    assert not counters["read_bytes_exact"]
    assert report["facts"]["/counters/read_bytes"]["kind"] == "estimated"
    assert counters["read_bytes_min"] < 8 * MIB < counters["read_bytes"]
    assert "counters_inexact" in checks(report)


def test_rounded_timestamps_give_no_time(kerf, real_counters):
    report = kerf.data("report", real_counters / "vcopy" / "MI300X_A1")
    assert report["timing"] is None
    assert "rounded" in report["facts"]["/timing"]["unknown"]


def test_every_capture_gives_a_report_whose_citations_resolve(kerf, real_counters):
    folders = {file.parent for file in real_counters.rglob("*.*")}
    assert len(folders) >= 11
    for folder in folders:
        report = kerf.data("report", folder)
        cites = [cite for at, cites in walk(report) if at.endswith("/cites") for cite in cites]
        assert cites
        assert all(resolve(cite) is not None for cite in cites)
        assert report["skipped"] == []


def test_captures_of_different_gpus_are_not_averaged(kerf, real_counters):
    report = kerf.data("report", real_counters / "vcopy")
    assert "several_captures" in checks(report)
    assert report["counters"] == kerf.data("report", real_counters / "vcopy" / "MI200")["counters"]


def test_the_default_kernel_is_the_users(kerf, real_counters):
    kernels = kerf.data("report", real_counters / "accumulate" / "before")["operation"]["kernels"]
    assert kernels[0]["helper"]
    assert [kernel["first_dispatch"] for kernel in kernels if kernel["reported"]] == [13]


def test_pc_samples_give_causes(kerf, real_counters):
    report = kerf.data("report", real_counters / "pc-sampling")
    totals = report["totals"]
    assert (totals["unit"], totals["lifetime_cycles"], totals["hitcount"]) == (
        "samples",
        4690,
        None,
    )
    assert sum(cause["cycles"] for cause in report["causes"].values()) == 4690
    assert report["causes"]["barrier"]["cycles"] > report["causes"]["global_load"]["cycles"] > 0


@pytest.mark.parametrize(
    "name, dispatch, status, outcome, before_us, after_us",
    [("accumulate", 13, 0, "improved", 2857, 688), ("indirect", 15, 1, "regressed", 2736, 4507)],
)
def test_known_changes(kerf, real_counters, name, dispatch, status, outcome, before_us, after_us):
    sides = [real_counters / name / side for side in ("before", "after")]
    diff = kerf.data("diff", *sides, "--dispatch", dispatch, status=status)
    assert diff["verdict"]["outcome"] == outcome
    times = [round(diff["time"][side]["median_ns"] / 1e3) for side in ("before", "after")]
    assert times == [before_us, after_us]
    assert "only one timing" in diff["headline"]


@pytest.fixture
def flash(real_traces):
    traces = real_traces / "flash_attn_func" / "att_viewer"
    return sorted((traces / "big").iterdir()), sorted((traces / "small").iterdir())


def test_two_traces_of_the_same_work_are_no_change(kerf, flash):
    big, small = flash
    assert kerf.data("diff", *big, status=3)["verdict"]["outcome"] == "undecided"
    for other in small:
        verdict = kerf.data("diff", big[0], other, status=3)["verdict"]
        assert verdict["outcome"] == "not_comparable"
        assert "shape" in verdict["reason"]


@pytest.mark.parametrize("saved", [0, 1])
def test_a_fixture_holds_for_the_same_work_only(kerf, flash, tmp_path, saved):
    big, small = flash
    option = ("--fixture", tmp_path / "flash.json")
    kerf.data("fixture", "save", big[saved], *option)
    assert kerf.data("fixture", "check", big[1 - saved], *option)["passed"]
    for other in small:
        check = kerf.data("fixture", "check", other, *option, status=1)
        assert (check["outcome"], check["items"][0]["id"]) == ("broken_capture", "wrong_shape")
        assert "512 workgroups" in check["headline"]


def test_pa_is_a_twentieth_of_its_operation(kerf, real_traces):
    lines = kerf.run("report", real_traces / "pa", "--measured-us", 169.5).stdout.splitlines()
    top = " ".join(lines[:6])
    for words in ("only about 5%", "host overhead", "other kernels", "another shape"):
        assert words in top


def test_pa_against_its_rival_in_one_capture(kerf, real_traces):
    rivals = ("--before-kernel", "sliding_window_head_1", "--after-kernel", "pa_decode_ps_kernel")
    diff = kerf.data("diff", real_traces / "pa", *rivals, status=1)
    times = [round(diff["time"][side]["median_ns"] / 1e3) for side in ("before", "after")]
    assert times == [6, 8]
