"""The gate in kerf tune, kerf stage and kerf apply."""

import json

import pytest
from gated_specs import compiles, counting_clang, gated_spec, tune_words, verdicts
from launching import journal, run_runner, write_spec
from program import ROOT, validator

pytestmark = pytest.mark.usefixtures("shared_caches")
UNSAFE = ("--allow-unsafe", "--reason", "to see the cost")
ON_CPU = ("--device", "cpu", "--warm-cache")
# Only a block of over 64 has threads that exit before the barrier.
EXITS = """\
#include <hip/hip_runtime.h>
__global__ void guarded(int* out) {
  if (threadIdx.x >= 64) return;
  __syncthreads();
  out[threadIdx.x] = TILE;
}
"""


def measured(run):
    return [each["parameters"] for each in journal(run)]


def test_a_refused_candidate_is_measurably_faster_on_pocl(kerf, tmp_path):
    # PoCL hangs or crashes on a barrier under an `if`, but only miscounts the trips of a loop, and
    # no output depends on this one. The small block does 2,000 times the work.
    source = """kernel void slow(global int* out) {
          for (uint i = get_local_id(0); i < 96; i += get_local_size(0))
            barrier(CLK_LOCAL_MEM_FENCE);
          volatile int spin = 0;
          for (int i = 0; i < (get_local_size(0) == 32 ? 20000 : 10); ++i) spin += 1;
          out[get_global_id(0)] = 7;
        }"""
    args = '{ kind = "out_i32", len = "elements", expect = 7 }'
    spec = write_spec(tmp_path / "spec", source, entry="slow", args=args, blocks=(32, 64))
    run = tmp_path / "run"
    words = ["tune", spec, "--out", run, *ON_CPU, "--repeats", 50]
    assert verdicts(kerf.data(*words)) == ["clean", "disqualified"]
    assert measured(run) == [{"block_x": 32}]

    report = kerf.data(*words, *UNSAFE, status=1)
    assert (report["gate_cc"], report["chosen"]["config"]) == ("cpu", "block_x=32")
    (faster,) = report["rejected_faster"]
    assert (faster["config"], faster["rules"][0]["rule"]) == ("block_x=64", "RC001")
    assert all(each["output_checked"] for each in report["candidates"])
    text = kerf.text("report", run, "--rejected", status=1)
    assert "block_x=64" in text
    assert "to see the cost" in text
    assert kerf.data("apply", run)["rejected_faster"] == [faster]


def test_a_cpu_device_has_its_own_limits(kerf, tmp_path):
    source = "kernel void guarded(global int* out, local int* p) { out[get_global_id(0)] = 1; }"
    bench = """block_x = "threads"
        repeats = 3
        args = [{ kind = "out_i32", len = "threads" }, { kind = "local_i32", len = "ints" }]"""
    spec = gated_spec(tmp_path, source, bench=bench, ints=[32768, 2**28], threads=[2048, 2**17])
    report = kerf.data("tune", spec, "--out", tmp_path / "run", *ON_CPU)
    rules = [[rule["rule"] for rule in each["rules"]] for each in report["candidates"]]
    assert rules == [[], ["RC101"], ["RC004"], ["RC101"]]
    assert report["chosen"]["config"] == "ints=32768 threads=2048"
    words = ["tune", spec, "--out", tmp_path / "other", *ON_CPU, "--arch", "gfx942"]
    assert "the device is cpu" in kerf.error(*words, status=2)["message"]


def test_only_what_the_search_proposes_is_compiled(kerf, tmp_path):
    spec = gated_spec(tmp_path, block_x=[16, 32, 64, 128], tile=range(100, 600))
    env = counting_clang(tmp_path)
    report = kerf.data(*tune_words(spec, "--max-evals", 5), env=env)
    totals = report["totals"]
    assert (report["convergence_gate"], report["notices"]) == ("full", [])
    assert totals["admitted"] == totals["evaluated"] == 5
    assert totals["pending"] == 2000 - 5 - totals["refused"]
    first = compiles(tmp_path)
    assert first <= 1 + 5 + totals["refused"] < 20
    assert all(each["block_x"] <= 64 for each in measured(spec / "run"))

    # As after kill -9, the verdicts are only in the journal.
    file = spec / "run/verdicts.json"
    saved = json.loads(file.read_text())
    validator("verdicts.v1").validate(saved)
    for each in saved["candidates"]:
        each.update(verdict="ungated", pending=True)
    file.write_text(json.dumps(saved))
    assert kerf.data("report", spec / "run") == report
    assert kerf.data(*tune_words(spec, "--max-evals", 5), env=env) == report
    assert compiles(tmp_path) == first + 1
    for line in map(json.loads, (spec / "run/results.jsonl").read_text().splitlines()):
        validator(line["schema"]).validate(line)


def test_the_refused_get_one_evaluation_in_four_and_tool_errors_none(kerf, tmp_path):
    spec = gated_spec(tmp_path, block_x=[128, 256, *range(1, 41)], tile=[13, 1])
    options = ["--strategy", "exhaustive", "--max-evals", 8, *UNSAFE]
    report = kerf.data(*tune_words(spec, *options), status=1)
    assert [each["block_x"] > 64 for each in measured(spec / "run")] == [0, 0, 0, 1] * 2
    assert {each["tile"] for each in measured(spec / "run")} == {1}
    assert len(report["rejected_faster"]) == 2
    assert any("could not analyze" in notice for notice in report["notices"])
    no_clang = {"KERF_CLANG": str(tmp_path / "none")}
    assert "it was gated" in kerf.error(*tune_words(spec), env=no_clang, status=2)["message"]


def test_a_search_that_is_refused_everything_ends(kerf, tmp_path):
    spec = gated_spec(tmp_path, block_x=range(65, 400), tile=[1])
    envelope = kerf.envelope(*tune_words(spec, "--max-evals", 2), status=3)
    assert envelope["data"]["totals"]["refused"] == 200
    assert any("admitted too few" in warning for warning in envelope["warnings"])

    # No result holds the folder to the old source, and its verdicts go with it.
    (spec / "k.cl").write_text("kernel void guarded() {}")
    assert kerf.data(*tune_words(spec, "--max-evals", 2))["totals"]["refused"] == 0


def test_a_command_whose_source_cannot_be_read_keeps_its_notice(kerf, tmp_path):
    spec = gated_spec(tmp_path, "#include <framework.h>", block_x=[64, 128])
    report = kerf.data(*tune_words(spec))
    assert verdicts(report) == ["ungated"] * 2
    for notices in (report["notices"], kerf.data("apply", spec / "run")["notices"]):
        assert "NO GATE RAN" in notices[0]
        assert "framework.h" in notices[1]


def test_another_policy_or_gpu_gates_again(kerf, tmp_path):
    spec = gated_spec(tmp_path, EXITS, name="k.hip", bench="", block_x=[64, 128], tile=["1 + 1"])
    report = kerf.data(*tune_words(spec))
    assert "the gate assumed gfx942" in report["notices"][0]
    assert report["chosen"]["parameters"]["block_x"] == 128

    applied = kerf.data("apply", spec / "run", "--arch", "gfx1100")
    assert applied["definitions"] == ["TILE=1 + 1"]
    assert (applied["launch"]["block"], applied["launch"]["grid"]) == ([128, 1, 1], None)
    assert any("may not be the fastest on gfx1100" in each for each in applied["notices"])
    refused = kerf.data("apply", spec / "run", "--strict", status=1)
    assert (refused["definitions"], refused["launch"], refused["config"]) == (None, None, None)
    assert "TILE" not in kerf.text("apply", spec / "run", "--strict", status=1)

    report = kerf.data(*tune_words(spec, "--strict", "--arch", "MI355X"), status=1)
    assert (report["gate_cc"], verdicts(report)) == ("gfx950", ["clean", "disqualified"])
    assert kerf.data("apply", spec / "run")["launch"]["block"] == [64, 1, 1]


def test_apply_refuses_a_changed_source_and_follows_a_moved_one(kerf, tmp_path):
    spec = gated_spec(tmp_path / "spec", block_x=[64, 128], tile=[3])
    kerf.data(*tune_words(spec), env={"ARCH": "gfx90a:xnack-"})
    text = kerf.text("apply", spec / "run")
    for part in ("Gated for gfx90a", "-DTILE=3", "64,1,1 threads", "4,1,1 blocks", "256 bytes"):
        assert part in text
    moved = spec.rename(tmp_path / "moved")
    assert "--spec" in kerf.error("apply", moved / "run", status=66)["help"]
    assert kerf.text("apply", moved / "run", "--spec", moved) == text
    with (moved / "k.cl").open("a") as file:
        file.write("\n")
    result = kerf.run("apply", moved / "run", "--spec", moved)
    assert (result.returncode, result.stdout) == (2, "")
    assert "k.cl changed" in result.stderr


def test_no_candidate_is_counted_as_refused_twice(kerf, tmp_path):
    spec = gated_spec(tmp_path, block_x=[32, 64, 128], tile=[3])
    worker = spec / "worker.py"
    worker.write_text(worker.read_text().replace('"correct": True', '"correct": times[0] > 20'))
    text = kerf.text(*tune_words(spec, *UNSAFE))
    assert "REFUSED BY THE GATE (1) block_x=128" in text
    assert "OF THOSE, ALSO WRONG WHEN RUN (1) block_x=128" in text
    assert "REFUSED FOR A WRONG ANSWER (1) block_x=64" in text
    assert "1 admitted, 2 refused" in text


def test_apply_gives_the_specs_flags(kerf, tmp_path):
    flags = ["-DTAPS=32", "-cl-fast-relaxed-math"]
    spec = gated_spec(tmp_path, kernel=f"flags = {flags}", block_x=[64], tile=[3])
    kerf.data(*tune_words(spec))
    assert "FLAGS " + " ".join(flags) in kerf.text("apply", spec / "run")
    assert kerf.data("apply", spec / "run")["flags"] == flags


def test_apply_refuses_a_changed_worker(kerf, tmp_path):
    spec = gated_spec(tmp_path / "spec", block_x=[64], tile=[3])
    kerf.data(*tune_words(spec))
    with (spec / "worker.py").open("a") as file:
        file.write("SIDE = 512\n")
    assert "worker.py changed" in kerf.error("apply", spec / "run", status=2)["message"]
    (tmp_path / "deeper").mkdir()
    moved = spec.rename(tmp_path / "deeper" / "spec")
    words = ["apply", moved / "run", "--spec", moved]
    assert kerf.error(*words, status=2)["message"].endswith("measured, worker.py changed")
    (moved / "worker.py").unlink()
    (notice,) = (each for each in kerf.data(*words)["notices"] if "not there" in each)
    assert "worker.py" in notice


def test_staging_and_the_runner_say_how_to_update_the_reports(kerf, tmp_path):
    spec = gated_spec(tmp_path / "spec", block_x=[64], tile=[1])
    run = tmp_path / "run"
    recipe = f"kerf report {run} --out {run}"
    assert recipe in kerf.text("stage", spec, "--arch", "cpu", "--out", run, "--repeats", 2)
    assert recipe in run_runner(run, *ON_CPU)
    kerf.text("report", run, "--out", run)
    assert json.loads((run / "report.json").read_text())["chosen"]
    assert "CHOSEN" in (run / "report.html").read_text()


def test_a_staged_folder_has_only_what_may_run(kerf, tmp_path):
    spec = gated_spec(tmp_path / "spec", block_x=[64, 128], tile=[1, 13])
    run = tmp_path / "run"
    words = ["stage", spec, "--arch", "cpu", "--out", run]
    assert kerf.data(*words)["totals"]["staged"] == 1
    assert kerf.data(*words, *UNSAFE)["totals"]["staged"] == 2
    assert "no winner" in kerf.error("apply", run, status=66)["message"]
    file = run / "verdicts.json"
    file.write_text(file.read_text().replace('"cpu"', '"gfx942"'))
    assert "built for cpu" in run_runner(run, status=65)


def test_a_stored_gated_run_opens(kerf):
    report = kerf.data("report", ROOT / "tests/stored/tune_verdicts.v1")
    assert verdicts(report) == ["disqualified", "clean", "ungated"]
    assert report["totals"]["pending"] == 1
