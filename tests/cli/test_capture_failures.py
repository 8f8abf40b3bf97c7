"""What kerf capture does when the program, the profiler or the trace lets it down."""

import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import pytest
from capturing import Capturing
from machine import program

# The grandchild ignores polite signals, and outlives its parent.
HANG = """
import signal, time
if os.fork() == 0:
    for polite in (signal.SIGTERM, signal.SIGINT): signal.signal(polite, signal.SIG_IGN)
    with open("pid.part", "w") as file: file.write(str(os.getpid()))
    os.rename("pid.part", "pid")
print("hanging", flush=True)
time.sleep(100)
"""


@pytest.fixture
def capture(tmp_path):
    return Capturing(tmp_path)


def wait_until(condition):
    limit = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < limit
        time.sleep(0.02)


def has_ended(pid_file):
    try:
        return ") Z " in Path(f"/proc/{pid_file.read_text()}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return pid_file.exists()


def start(capture, *words, **streams):
    return subprocess.Popen(
        [capture.kerf.path, "capture", *words],
        env=capture.env,
        cwd=capture.folder,
        # A shell has its background jobs ignore SIGINT, which kerf would respect.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **streams,
    )


def test_a_timeout_ends_the_whole_process_group(capture):
    error = capture.error("--timeout", 4, status=75, code=HANG)
    assert error["code"] == "CAPTURE_TIMEOUT"
    wait_until(lambda: has_ended(capture.folder / "pid"))
    assert "hanging" in (capture.bundle / "logs/discover.log").read_text()


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_ends_the_whole_process_group(capture, interrupt):
    with start(capture, "--", *program(HANG), stderr=subprocess.PIPE) as kerf:
        wait_until((capture.folder / "pid").exists)
        kerf.send_signal(interrupt)
        assert kerf.wait(30) == 130
        assert b"The logs are in" in kerf.stderr.read()
    wait_until(lambda: has_ended(capture.folder / "pid"))


@pytest.mark.parametrize(("flags", "shown"), [([], True), (["--quiet"], False)])
def test_progress_shows_on_a_terminal(capture, flags, shown):
    screen, terminal = pty.openpty()
    with start(capture, *flags, "--no-counters", "--", *program(), stderr=terminal) as kerf:
        assert kerf.wait(60) == 0
    os.write(terminal, b"end")
    seen = b""
    while not seen.endswith(b"end"):
        seen += os.read(screen, 4096)
    assert (b"Tracing one launch" in seen) == shown


def test_progress_stays_out_of_a_pipe(capture):
    assert capture.call("run", "capture", "--no-counters", "--", *program()).stderr == ""


def test_a_failed_program_keeps_its_logs(capture):
    error = capture.error(status=66, code='launch("k"); sys.exit("wrong result")')
    assert error["code"] == "CAPTURE_FAILED"
    assert "exited with status 1: wrong result" in error["message"]
    assert str(capture.bundle / "logs") in error["help"]
    assert "wrong result" in (capture.bundle / "logs/discover.log").read_text()
    assert not (capture.bundle / "capture.json").exists()


def test_nothing_is_overwritten(capture):
    capture.data("--no-counters")
    before = {file: file.read_bytes() for file in capture.bundle.rglob("*") if file.is_file()}
    for taken in (capture.bundle, capture.bundle / "capture.json"):
        assert "never overwrites" in capture.error("--out", taken, status=2)["message"]
    assert capture.data("--no-counters")["bundle"].endswith("kerf-capture-2")
    assert before == {f: f.read_bytes() for f in capture.bundle.rglob("*") if f.is_file()}


@pytest.mark.parametrize(
    ("traits", "check", "flag"),
    [
        ("busy_cu=5", "early_exit", "--cu 5"),
        ("trace_bytes=200 << 20", "truncated_waves", "--buffer-size 384M"),
        ('line_tables="kerf-capture-2" in os.environ["TRITON_CACHE_DIR"]', "no_source_map", ""),
    ],
)
def test_a_failed_check_prints_a_command_that_passes_it(capture, traits, check, flag):
    data = capture.data("--no-counters", "--kernel", "k|it's", code=f'launch("k", {traits})')
    assert check in [one["id"] for one in data["checks"]]
    assert flag in data["recapture"]["command"]
    better = capture.follow(data["recapture"]["command"])
    assert (better["checks"], better["recapture"]) == ([], None)
    assert better["invocation"] == data["invocation"]


def test_when_no_cu_is_busier_every_engine_is_traced(capture):
    command = capture.data("--no-counters", code='launch("k", busy_cu=9)')["recapture"]["command"]
    assert "--engine-mask 0xffffffff" in command
    assert "--cu" not in command


@pytest.mark.parametrize("command", ["capture", "run"])
def test_the_better_command_is_one_line_of_the_text(capture, command):
    words = program('launch("k", busy_cu=5)')
    lines = capture.call("run", command, "--no-counters", "--", *words).stdout.splitlines()
    (line,) = (line.strip() for line in lines if line.startswith("    kerf capture"))
    assert capture.follow(line)["checks"] == []


def test_an_empty_trace_prints_a_command_that_fills_it(capture):
    error = capture.error("--no-counters", status=66, code='launch("k", cus=[0], workgroups=32)')
    assert error["code"] == "EMPTY_ATT"
    assert capture.follow(error["help"].partition("Run: ")[2])["tags"]["big"]["waves"] == 4


def test_a_launch_that_was_not_traced(capture):
    capture.env |= {"STAND_IN_FAULT": "no_trace"}
    assert "--launch 3" in capture.error(status=66)["help"]


def test_failed_counters_do_not_cost_the_trace(capture):
    capture.env |= {"STAND_IN_FAULT": "busy_counters"}
    assert "another profiler" in capture.data()["warnings"][0]
    assert capture.error("--no-trace", status=66)["code"] == "CAPTURE_FAILED"


def test_a_kernel_or_launch_that_is_not_there(capture):
    assert "row_sum" in capture.error("--kernel", "gemm", status=66)["help"]
    assert "10 times" in capture.error("--launch", 11, status=66)["message"]
    assert "no kernel" in capture.error(status=66, code="pass")["message"]


def test_what_the_machine_lacks_is_named(capture):
    machine = capture.machine
    assert capture.error("--gpu", 1, status=69, code="pass")["code"] == "NO_GPU"
    machine.decoder.unlink()
    assert capture.error(status=69)["code"] == "ATT_DECODER_MISSING"
    capture.env |= {"STAND_IN_RELEASE": "6"}
    assert "ROCm 7" in capture.error(status=69)["help"]
    machine.gpu.unlink()
    assert capture.error(status=69, code="sys.exit(1)")["code"] == "NO_GPU"
    machine.profiler.unlink()
    assert capture.error(status=69)["code"] == "ROCPROFV3_MISSING"


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ([], 2),
        (["--"], 2),
        (["python", "bench.py"], 2),
        (["--", "no-such-program"], 69),
        *(
            ([flag, value, "--", *program()], 2)
            for flag, value in [
                ("--cu", 16),
                ("--launch", 0),
                ("--buffer-size", 96),
                ("--buffer-size", "3G"),
                ("--timeout", 0),
                ("--tag", "../up"),
                ("--arch", "gfx1"),
                ("--out", "100%"),
            ]
        ),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(capture, words, status):
    capture.call("error", "capture", *words, status=status)
    assert list(capture.folder.iterdir()) == []


@pytest.mark.parametrize(
    "options",
    ["--att-cu 1", "--kernel-tr", "--pmc NO_SUCH", "--pmc " + "TCC_HIT_sum " * 5, "-f xml"],
)
def test_the_stand_in_refuses_what_rocprofv3_would(capture, options):
    run = [capture.machine.profiler, *options.split(), "--", *program("pass")]
    assert subprocess.run(run, env=capture.env, capture_output=True, check=False).returncode != 0
