"""kerf tui, in tmux at 80x24."""

import json
import os
import re
import shutil
import signal
import subprocess

import pytest
from gated_specs import gated_spec, tune_words
from program import ROOT
from slurm_stand_in import StandIn
from terminal import TMUX, Terminal
from tuning import WorkerRun

STORED = ROOT / "tests" / "stored"
NO_GATE = "NO GATE RAN: divergent barriers and collectives were not checked"
COLOUR = re.compile(r"\x1b\[(\d+;)*(3[0-8]|9[0-7])[;m]")


@pytest.fixture(scope="module", autouse=True)
def built_with_ftxui(kerf):
    result = kerf.run("tui", "anything")
    if result.returncode == 69:
        assert "built with FTXUI" in result.stderr
        pytest.skip("this kerf was built without FTXUI, and says so")
    if not TMUX:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("tmux is not installed")


@pytest.fixture
def tui(kerf, tmp_path):
    terminals = []

    def start(*words, env=()):
        terminals.append(Terminal())
        return terminals[-1].start("env", *env, kerf.path, "tui", *words, cwd=tmp_path)

    yield start
    for terminal in terminals:
        terminal.close()


def write_run(folder, rows, kernel="k", gate="full"):
    """A launchbound run, from a configuration, a verdict and samples for each candidate."""
    verdicts, results = [], []
    for number, (config, verdict, times) in enumerate(rows):
        name = {"id": f"c{number}", "config": config}
        record = {"rule": "RC001", "span": "k.rs:3:1", "reason": "it diverges"}
        records = [record] if verdict == "disqualified" else []
        verdicts.append(name | {"verdict": verdict, "records": records})
        outcome = {"status": "ok", "times_ms": times} if times else {"status": "error"}
        results.append(name | outcome | {"gpu_seconds": 1, "error": "" if times else "it fell"})
    device = {"device_name": "GPU", "device_cc": "8.6", "driver_version": "1"}
    folder.mkdir()
    for name, more in {
        "verdicts": {"cc": "8.6", "gate": gate, "candidates": verdicts},
        "results": device | {"candidates": results},
    }.items():
        document = {"schema": f"{name}.v1", "kernel": kernel} | more
        (folder / f"{name}.json").write_text(json.dumps(document))
    return folder


@pytest.fixture
def run(tmp_path):
    rows = [
        ("x=slow", "clean", [20, 21]),
        ("x=tie_b", "clean", [5, 9]),
        ("x=tie_a", "clean", [4.5, 6]),
        ("x=best", "clean", [4, 5]),
        ("x=unsafe", "disqualified", [1.5]),
        ("x=unsafe_slow", "disqualified", [30]),
        ("x=crash", "clean", []),
    ]
    return write_run(tmp_path / "run", rows).name


def test_each_screen_and_a_candidate(tui, run):
    terminal = tui(run)
    screen = terminal.shows(
        "k in run not running, 7 evaluated [1 Overview]",
        "CHOSEN x=best 4.5000 ms",
        "2 others cannot be told from it",
        "REFUSED BUT FASTER (1) 3.00x as fast: x=unsafe RC001 at k.rs:3:1: it diverges",
        "7 candidates: 5 admitted, 2 refused.",
        "q quit",
        without=["NO GATE"],
    )
    assert len(screen.splitlines()) == 24
    terminal.press("Enter").shows("CANDIDATE c3 x=best", "standing chosen", "Esc back")
    # Those that tie stay in the order of the space.
    terminal.press("Escape").shows("CHOSEN")
    terminal.press("Tab").shows(
        "[2 Ranking]",
        "CHOSEN > 4.5000 ms",
        "REFUSED BUT FASTER 1.5000 ms 0.33x x=unsafe",
        "NOT RANKED (2)",
        "x=tie_b",
        "x=tie_a",
        "SLOWER",
        "4.56x x=slow",
        without=["unsafe_slow", "crash"],
    )
    terminal.press("Down").shows("> 1.5000 ms", "x=unsafe RC001 at k.rs:3:1: it diverges")
    terminal.press("Enter").shows("VERDICT refused - RC001", "refused, but 3.00x as fast")
    terminal.press("Escape").shows("> 1.5000 ms")
    terminal.press("3").shows(
        "REFUSED BUT FASTER > RC001 3.00x as fast x=unsafe",
        "REFUSED BY THE GATE RC001 x=unsafe_slow",
        "FAILED run_failed x=crash",
    )
    terminal.press("End").shows("> run_failed x=crash", "it fell")
    terminal.press("Right").shows("[4 Progress]", "7 of 7 evaluated", "6 timed, 0 wrong and 1 fail")
    terminal.press("q").ends(0)


def test_that_no_gate_ran_is_on_every_screen_at_every_size(tui, tmp_path):
    rows = [(f"x={x}", "ungated", [x]) for x in range(1, 60)]
    terminal = tui(write_run(tmp_path / "run", rows, gate="none"))
    terminal.shows("q quit")
    for keys, part in [
        ("1", "CHOSEN"),
        ("2 End", "> 59.0000 ms"),
        ("Enter", "not checked by any gate"),
        ("3", "No candidate was refused"),
        ("4", "LATEST"),
    ]:
        terminal.press(*keys.split()).shows(NO_GATE, part)
    terminal.resize(120, 40).press("2").shows(NO_GATE, "x=25 ", "q quit")
    terminal.resize(40, 10).shows(NO_GATE, "> 1.0000 ms", "q quit", without=["x=25"])
    terminal.resize(20, 3).shows("NO GATE RAN")
    terminal.resize(2, 1).press("Down", "Enter", "4", "1")
    terminal.resize(80, 24).shows(NO_GATE, "CHOSEN", "q quit")
    terminal.press("q").ends(0)


def test_a_run_is_followed_from_before_it_starts_until_it_ends(kerf, tui, tmp_path):
    # The worker holds x = 7 until it is let go.
    hold = f"while x == 7 and not os.path.exists({str(tmp_path / 'go')!r}): time.sleep(0.02)"
    job = WorkerRun(tmp_path, hold, values=range(10, 0, -1))
    terminal = tui("run")
    terminal.shows("waiting", "There is no run in run yet")
    words = [kerf.path, *job.words("--strategy", "exhaustive")]
    with subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL) as tuner:
        try:
            terminal.shows("run running, 3 evaluated", NO_GATE, "BEST SO FAR x=8 8.0000 ms")
            terminal.press("4").shows("3 of 10 evaluated", "LATEST #3 8.0000 ms x=8 #2")
            terminal.press("2", "Down").shows("BEST SO FAR", "> 9.0000 ms")
        finally:
            (tmp_path / "go").touch()
    assert tuner.returncode == 0
    terminal.shows("not running, 10 evaluated", "CHOSEN 1.0000 ms", "> 9.0000 ms")
    terminal.press("1").shows("CHOSEN x=1", "in the final")


def test_a_slurm_run_shows_each_shard(kerf, tui, tmp_path):
    # The stand-in runs tasks in turn, and the second is held at its third candidate.
    go = str(tmp_path / "go")
    hold = (
        "while os.environ.get('SLURM_ARRAY_TASK_ID') == '2' and len(asked) == 3"
        f" and not os.path.exists({go!r}): time.sleep(0.02)"
    )
    job = WorkerRun(tmp_path, hold, values=range(1, 13))
    slurm = StandIn(tmp_path / "bin")
    terminal = tui("run")
    terminal.shows("There is no run")
    words = list(map(str, [kerf.path, *job.words("--slurm", "--shards", 3)]))
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, env=os.environ | slurm.env) as tuner:
        try:
            terminal.shows("run running, 6 evaluated", NO_GATE, "BEST SO FAR")
            terminal.press("4").shows(
                "6 of 12 evaluated",
                *["SHARDS 1/3 finished", "4 of 4", "2/3 measuring", "2 of 4", "3/3 not started"],
            )
        finally:
            (tmp_path / "go").touch()
    assert tuner.returncode == 0
    terminal.shows("not running, 12 evaluated", "3/3 finished", "4 of 4 task 101_3")
    terminal.press("1").shows("CHOSEN x=1", "in the final", without=["NO FINAL", "PARTIAL"])
    tui("run/shards/2-of-3").shows("FASTEST IN THIS SHARD", "4 of 4 evaluated")


def test_a_half_written_line_waits_and_a_damaged_one_is_said(kerf, tui, tmp_path):
    job = WorkerRun(tmp_path)
    kerf.data(*job.words("--strategy", "exhaustive"))
    journal = job.out / "results.jsonl"
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text(lines[0] + lines[1][:30])
    terminal = tui(journal)
    terminal.shows("not running, 1 evaluated", "CHOSEN", without=["NOT UP TO DATE"])
    with journal.open("a") as file:
        file.write(lines[1][30:])
    terminal.shows("not running, 2 evaluated")
    with journal.open("a") as file:
        file.write("nonsense\n")
    terminal.shows("2 evaluated", "NOT UP TO DATE:", "CHOSEN")
    assert "results.jsonl:3" in tui("run").ends(65)
    journal.write_text("".join(lines[:3]))
    terminal.shows("3 evaluated", without=["NOT UP TO DATE"])
    terminal.press("Enter").shows("CANDIDATE")
    shutil.rmtree(job.out)
    terminal.shows("There is no run in")
    terminal.press("2", "Down", "Enter", "q").ends(0)


def test_the_gates_refusals(kerf, tui, tmp_path):
    spec = gated_spec(tmp_path / "spec", block_x=[32, 64, 128], tile=[1, 13])
    kerf.data(*tune_words(spec, "--allow-unsafe", "--reason", "to see"), status=1)
    terminal = tui(spec / "run")
    terminal.shows("CHOSEN block_x=64", "2.00x as fast: block_x=128", "to see", without=["NO GATE"])
    terminal.press("3").shows("REFUSED BUT FASTER >", "NOT ANALYZED BY THE GATE (3)", "k.cl:6")


def test_estimates_are_labelled_on_every_screen(tui):
    terminal = tui(STORED / "estimates.v1")
    banner = "ESTIMATED: nothing was run"
    terminal.shows(banner, "CHEAPEST, ESTIMATED", "2 candidates tie", without=["CHOSEN", " ms"])
    terminal.press("2").shows(banner, "NOT RANKED (6) > = 1.00 estimated", "32.00 estimated")
    terminal.press("Enter").shows(banner, "ESTIMATED, NOT MEASURED cost 1.00")
    terminal.press("3").shows(banner, "REFUSED BY THE GATE (2)")
    terminal.press("4").shows(banner, "6 of 6 estimated")


def test_a_large_run_scrolls_and_filters(tui, tmp_path):
    common = " ".join(f"parameter_{letter}=1" for letter in "abcde")
    rows = [(f"{common} x={x}", "clean", [x]) for x in range(1, 18_001)]
    terminal = tui(write_run(tmp_path / "run", rows))
    terminal.shows("18,000 evaluated")
    terminal.press("2", "End").shows("> 18000.0000 ms", "winner except x=18000", "/18004")
    terminal.press("Home", "NPage").shows("> 14.0000 ms")
    terminal.press("/", "x=170q", "BSpace").shows("filter: x=170_", without=["x=1700"])
    terminal.press("Enter", "Enter").shows("CANDIDATE c169 ")
    terminal.press("Escape").shows("> 170.0000 ms", "Esc clear /x=170")
    terminal.press("/", "z").shows("No candidate here matches")
    terminal.press("Escape").shows("CHOSEN > 1.0000 ms")


def test_control_characters_stay_text(tui, tmp_path):
    name = "a\x1b]2;title\x07\x1b[31mb\x9b2J\nc"
    terminal = tui(write_run(tmp_path / "run", [(f"x={name}", "clean", [1])], kernel=name))
    shown = "a ]2;title [31mb 2J c"
    terminal.shows(f"kerf: {shown}", f"CHOSEN x={shown}")
    terminal.press("2").shows(f"1.00x x={shown}")
    assert terminal.tmux("display", "-p", "#{pane_title}") != "title\n"


@pytest.mark.parametrize("plain", [False, True])
def test_no_color(tui, run, plain):
    terminal = tui(run, env=["NO_COLOR=1"] if plain else [])
    terminal.shows("CHOSEN", "q quit")
    assert (COLOUR.search(terminal.screen("-e")) is None) == plain


def test_ctrl_c_and_a_signal_restore_the_terminal(tui, run):
    for end in (lambda t: t.press("C-c"), lambda t: os.kill(t.pid(), signal.SIGTERM)):
        terminal = tui(run)
        terminal.shows("CHOSEN", "q quit")
        end(terminal)
        terminal.ends(130)


@pytest.mark.parametrize("name", ["tune_run.v1", "tune_verdicts.v1", "stage.v1"])
def test_it_opens_what_report_opens(kerf, tui, name):
    totals = json.loads(kerf.run("report", STORED / name, "--json").stdout)["data"]["totals"]
    tui(STORED / name).shows(f"{totals['evaluated']} evaluated", f"{totals['refused']} refused")


def test_what_it_cannot_show_is_refused(kerf, tui, run, tmp_path):
    assert "needs a terminal" in kerf.run("tui", tmp_path / run).stderr
    assert "no other format" in kerf.error("tui", tmp_path / run, status=2)["message"]
    assert '"ok": false' in tui(run, "--json").ends(2)
    assert "needs a terminal" in tui(run, env=["TERM=dumb"]).ends(2)
    assert "no run was given" in tui().ends(2)
    assert "folder of tuning runs" in tui(".").ends(66)
    (tmp_path / "other").mkdir()
    (tmp_path / "other/file").touch()
    for path in ("other", "other/file"):
        assert "not a tuning run" in tui(path).ends(66)
