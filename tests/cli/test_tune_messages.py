"""What kerf tune says of slips in a command or a T1 file, and how it words a time."""

import json

import pytest
from tuning import WorkerRun, cache_text, write_spec, write_t1


@pytest.mark.parametrize(
    "command", [["echo", "{tiel}"], ["echo", "{tile}", "--n={tiel}"], ["sh", "-c", "echo {tiel}"]]
)
def test_a_misspelt_dimension_is_named(kerf, tmp_path, command):
    write_spec(tmp_path, {"tile": [1]})
    error = kerf.error("tune", "--", *command, cwd=tmp_path, status=2)
    assert error["message"] == "{tiel} in the command: there is no such dimension"
    assert "{tile}" in error["help"]


def test_a_scripts_own_braces_are_left_alone(kerf, tmp_path):
    write_spec(tmp_path, {"tile": [1]})
    script = "echo {tile} | awk '{print}'"
    assert "chosen" in kerf.data("tune", "--", "sh", "-c", script, "${HOME}", cwd=tmp_path)


def test_a_reply_may_follow_other_output_on_its_line(kerf, tmp_path):
    run = WorkerRun(tmp_path, "print('got', line, end='compiling...')", [1])
    run.script.write_text(run.script.read_text().replace('banner")', 'banner", end="")'))
    assert kerf.data(*run.words())["chosen"]["summary"]["median_ms"] == 1


@pytest.mark.parametrize(
    ("lines", "median"),
    [
        (["avg: 4 ms", "total time: 92 ms"], None),
        (["10 ms", "49"], None),
        (["the kernel took 10ms.", "49"], None),
        (["run 1: 9 ms", "run 2: 4 ms"], 4),
        (["kernel: 9 ms, 55 GB/s", "init time: 1 ms"], None),
        (["time: 9 ms (warm-up)", "time: 4 ms"], 4),
        (["49", "4 ms"], 4),
        (["build time: 20 s", "time: 4 msec"], None),
        (["Performance= 57 GFlop/s, Time= 4 msec, Size= 9 Ops", "Total time: 20 s"], None),
        (["kernel time (ms): 4, TFLOPS: 57", "warmup time: 20 ms"], None),
        (['{"time_ms": 4, "tflops": 57}', "compile: 20 s"], None),
        (["latency: 4", "compile: 20 s"], None),
        (["p50: 4 ms", "p99: 90 ms"], None),
        (["N=1024: 4 ms", "N=2048: 9 ms"], None),
        (["[1/2] time: 9 ms", "[2/2] time: 4000 usec"], 4),
        (["iter1: 9 ms", "iter2: 4 ms"], 4),
        (["time: 4 ms", "tokens_per_s=44", "bandwidth_GB_s: 44", "thread(s): 8"], 4),
        (["B=4 H=16 S=512", "batch=4 s=512", "GPU: RTX 4070S", "time: 4 ms"], 4),
        (["start time: 12:30:01", "kernel (s): 0.004"], 4),
        (["elapsed_s=0.004"], 4),
        (["5 steps at 9 GB/s", "4"], 4),
        (['{"times_ms": [4]}', "avg: 5 ms", "total time: 92 ms"], 4),
    ],
)
def test_an_ambiguous_time_is_not_guessed(kerf, tmp_path, lines, median):
    write_spec(tmp_path, {"x": [1]})
    words = ["tune", "--protocol", "plain", "--", "printf", r"%s\n", *lines]
    if median:
        assert kerf.data(*words, cwd=tmp_path)["chosen"]["summary"]["median_ms"] == median
    else:
        message = kerf.error(*words, cwd=tmp_path, status=65)["message"]
        assert f'"{lines[0]}" and "{lines[1]}"' in message


@pytest.mark.parametrize(
    ("line", "failure"),
    [
        ('result: {"correct": false}', "wrong_answer"),
        ('result: {"correct": False}', "crashed"),
        ('result: { "at": {"i": 3}, "correct": false } (3 differ)', "wrong_answer"),
        ('[{rank 0}] {"correct": false}', "wrong_answer"),
        ('result: {"correct": true}', None),
        ('the "correct" tile is {1}', None),
    ],
)
def test_a_plain_commands_reply_may_share_its_line(kerf, tmp_path, line, failure):
    write_spec(tmp_path, {"x": [1]})
    words = ["tune", "--json", "--protocol", "plain", "--", "printf", r"%s\n", "4 ms", line]
    (candidate,) = json.loads(kerf.run(*words, cwd=tmp_path).stdout)["data"]["candidates"]
    assert candidate.get("failure") == failure


def test_a_command_that_prints_no_time_is_not_said_to_crash(kerf, tmp_path):
    write_spec(tmp_path, {"x": ["4", "done"]})
    text = kerf.text("tune", "--full", "--", "echo", "{x}", cwd=tmp_path)
    assert "run_failed x=done" in text
    assert "crashed" not in text


@pytest.mark.parametrize(
    ("times", "words"), [("[NaN]", "has NaN or Infinity"), ("[1,]", "is not valid JSON: {")]
)
def test_a_reply_that_is_no_json_is_explained(kerf, tmp_path, times, words):
    write_spec(tmp_path, {"x": [1]})
    command = ["--protocol", "plain", "--", "echo", f'{{"times_ms": {times}}}']
    (candidate,) = kerf.data("tune", *command, cwd=tmp_path, status=3)["candidates"]
    assert words in candidate["measurement_error"]


def test_a_slip_in_a_t1_file_is_placed(kerf, tmp_path):
    spec = tmp_path / "t1.json"
    spec.write_text('{\n"ConfigurationSpace": {},\n}')
    error = kerf.error("space", spec, status=65)
    assert "line 3, column 1" in error["message"]
    assert "Correct it" in error["help"]
    kernel = {
        "KernelFile": "k.cl",
        "Language": "OpenCL",
        "LocalSize": {"X": "1"},
        "GlobalSize": {"X": "1"},
        "ReferenceArguments": [{"TargetName": "typo"}],
    }
    (tmp_path / "k.cl").write_text("kernel void t1() {}")
    write_t1(spec, {"x": [1]}, KernelSpecification=kernel)
    error = kerf.error("tune", spec, cwd=tmp_path, status=65)
    assert "TargetName" in error["message"]
    assert "Correct it" in error["help"]


def test_report_finds_the_run_that_was_meant(kerf, tmp_path):
    write_spec(tmp_path, {"x": [1]})
    report = kerf.data("tune", "--", "echo", "{x}", cwd=tmp_path)
    assert "runs/k-command" in kerf.error("report", "runs", cwd=tmp_path, status=66)["help"]
    assert kerf.data("report", "runs/k-command/results.jsonl", cwd=tmp_path) == report


def test_a_replay_needs_no_parameter_that_has_one_value(kerf, tmp_path):
    cache = tmp_path / "cache.json"
    cache.write_text(cache_text([{"x": x, "own": 7, "time": x} for x in (1, 2, 3)]))
    spec = write_t1(tmp_path / "t1.json", {"x": [2, 3], "fixed": [0]})
    assert kerf.data("tune", spec, "--replay", cache)["chosen"]["parameters"]["x"] == 2
    for parameters in {"x": [2], "free": [0, 1]}, {"x": [2], "own": [8]}:
        kerf.error("tune", write_t1(spec, parameters), "--replay", cache, status=66)


@pytest.mark.parametrize(
    ("times", "text"),
    [
        ([1e-5], "0.000010 ms, from 1 sample"),
        ([1, 2, 3], "2.0000 ms [1.0000, 3.0000], median and range of 3 samples"),
        ([2] * 6, "2.0000 ms [2.0000, 2.0000], median and 95% interval of 6 samples"),
    ],
)
def test_a_time_claims_no_more_than_its_samples_give(kerf, tmp_path, times, text):
    write_spec(tmp_path, {"x": [1]})
    command = ["echo", json.dumps({"times_ms": times})]
    options = ["--protocol", "plain", "--repeats", 1]
    assert text in kerf.text("tune", *options, "--", *command, cwd=tmp_path)


def test_a_block_side_that_is_no_parameter_is_kernel_tuners(kerf, tmp_path):
    (tmp_path / "k.cl").write_text("kernel void t1() {}")
    kernel = {
        "KernelFile": "k.cl",
        "Language": "OpenCL",
        "LocalSize": {"X": "block_size_x", "Y": "block_size_y"},
        "ProblemSize": [1024],
    }
    spec = write_t1(tmp_path / "t1.json", {"x": [1]}, KernelSpecification=kernel)
    run = tmp_path / "run"
    assert "so it is 256" in kerf.text("tune", spec, "--out", run, "--", "echo", "{x}")
    assert "[256, 1, 1]" in json.dumps(kerf.data("apply", run))
