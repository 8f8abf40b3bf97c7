"""Each benchmark format, from samples written after the tools' documents and source."""

import json

import pytest
from comparing import by_label, compare


def google(time):
    def entry(name, value, **more):
        return {"name": name, "run_name": name, "real_time": value, "time_unit": "us"} | more

    entries = [entry("scan", time * k, repetition_index=i) for i, k in enumerate([3, 1, 0.9])]
    entries.append(entry("scan", float("nan"), run_type="aggregate", aggregate_name="cv"))
    return 'log {"line": 1}\n' + json.dumps({"context": {}, "benchmarks": entries}) + "\ndone {\n"


def nvbench(time):
    data = [{"name": "value", "type": "float64", "value": str(time)}]
    summaries = [
        {"tag": "nv/cold/sample_size", "data": [{"name": "value", "value": "77"}]},
        {"tag": "nv/cold/time/gpu/mean", "hint": "duration", "data": data},
    ]
    states = [
        {"name": "Device=0 N=4096", "is_skipped": False, "summaries": summaries},
        {"name": "Device=0 N=1", "is_skipped": True, "summaries": None, "skip_reason": "small"},
    ]
    return json.dumps({"meta": {}, "benchmarks": [{"name": "scan", "states": states}]})


def rocprofv3(time, calls=200):
    return (
        '"Name","Calls","TotalDurationNs","AverageNs","Percentage","MinNs","MaxNs","StdDev"\n'
        f'"scan(float const*, int)",{calls},2680000,{time:.6e},100.00,13100,14900,210.5\n'
    )


def flydsl_table(rate):
    return (
        "Using 4 warmup runs 2.5\n"
        "op       shape      dtype   TB/s  TFLOPS\n"
        "-------- ---------- ----- ------ -------\n"
        f"gemm     512x512    fp8    1.000 {rate:.3f}\n"
        "gemm     64x64      fp4     skip    skip\n"
        "Total tests run: 2 0\n"
    )


def flydsl_csv(rate):
    return (
        "log, with a comma\n" * 60 + "op,shape,dtype,tbps,tflops,status\n"
        f"softmax,4096x2048,bf16,{rate:.3f},-,ok\ngemm,64x64,fp4,skip,skip,skip\nDone\n"
    )


def triton_table(value, unit=" (GB/s)"):
    return (
        f"scan-speed:\n{'N':>9} {'Mode':>9} {'Triton 2' + unit:>22} {'Torch' + unit:>20}\n"
        f"0  4096.0  row wise {value:22.6f} {'NaN':>20}\n"
    )


def triton_csv(time):
    return f"N,Triton (Time (ms))\n4096.000000,{time:.6f}\n"


SAMPLES = [
    (google, "google-benchmark", "scan", True),
    (nvbench, "nvbench", "scan Device=0 N=4096", True),
    (rocprofv3, "rocprofv3", "scan(float const*, int)", True),
    (flydsl_table, "flydsl-table", "gemm|512x512|fp8", False),
    (flydsl_csv, "flydsl-csv", "softmax|4096x2048|bf16", False),
    (triton_table, "triton", "scan-speed|N=4096|Mode=row wise|Triton 2", False),
    (triton_csv, "triton", "N=4096|Triton", True),
]


@pytest.fixture
def texts(kerf, tmp_path):
    def run(base, head, *options):
        (tmp_path / "base").write_text(base)
        (tmp_path / "head").write_text(head)
        return compare(kerf, "cat base", "cat head", *options, cwd=tmp_path)

    return run


@pytest.mark.parametrize(("sample", "name", "label", "is_time"), SAMPLES)
def test_each_format_is_told_by_content_and_has_its_direction(texts, sample, name, label, is_time):
    windows = "\ufeff" + sample(125).replace("\n", "\r\n")
    rising, falling = texts(sample(100), windows), texts(sample(100), sample(80))
    worse, better = (rising, falling) if is_time else (falling, rising)
    assert (worse["metric_format"], worse["verdict"], better["verdict"]) == (name, "BLOCK", "PASS")
    row, *others = worse["rows"]
    assert (row["label"], row["base_median"], row["change_pct"]) == (label, 100, -20)
    assert better["rows"][0]["status"] == "improvement"
    assert {other["status"] for other in others} <= {"skipped"}


def test_an_old_triton_table_needs_its_direction_and_inputs(kerf, texts, tmp_path):
    options = ["--input-columns", 2, "--lower-is-better", "--metric", "Triton 2"]
    data = texts(triton_table(100, ""), triton_table(125, ""), *options)
    assert by_label(data) == {"scan-speed|N=4096|Mode=row wise|Triton 2": "regression"}
    commands = ["--base-cmd", "cat base", "--head-cmd", "cat head"]
    assert "--lower-is-better" in kerf.error("compare", *commands, status=2, cwd=tmp_path)["help"]


def test_kernel_means_over_different_calls_are_not_compared(texts):
    (row,) = texts(rocprofv3(100), rocprofv3(50, calls=400))["rows"]
    assert row["status"] == "incomparable"
    assert "200 calls on base and 400 on head" in row["reason"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (google(1)[:-60], "cut off"),
        (rocprofv3(1)[:-30], "cut off"),
        ("p:\n     N  ...  B (ms)\n0  1.0  ...     2.0\n", "abridged"),
        ('{"context": {}, "benchmarks": [{"name": 7}]}', "/benchmarks/0/name"),
        ('{"context": {}, "benchmarks": []}', "no benchmark row"),
    ],
)
def test_damaged_output_is_a_failed_run_with_its_cause(texts, text, words):
    data = texts(text, text)
    assert data["verdict"] == "INCONCLUSIVE"
    assert words in data["reason"]


@pytest.mark.parametrize(
    ("regex", "line", "options", "expected"),
    [
        (r"(?P<label>\w+) took (?P<value>[\d.]+)", "a took {} ms", [], {"a": "regression"}),
        (r"(?<label>\w+) ran (?<value>[\d.]+)", "a ran {} GB/s", [], {"a": "improvement"}),
        (
            r"(?m)^(?P<label>\w+)\n\s+(?P<value>\S+)$",
            "a\n {}\n",
            ["--higher-is-better"],
            {"a": "improvement"},
        ),
        (r"t=([\d.]+)", "t={}", ["--lower-is-better"], {"match0": "regression"}),
        (
            r"t(?:.|\n)*?=([\d.]+)",
            "." * 8190 + "t={}t" + "." * 10**5,
            ["--higher-is-better"],
            {"match0": "improvement"},
        ),
    ],
    ids=range(5),
)
def test_a_regex_reads_any_other_output(texts, regex, line, options, expected):
    data = texts(line.format(100.0), line.format(125.0), "--metric-regex", regex, *options)
    assert by_label(data) == expected
    assert not data["warnings"]


@pytest.mark.parametrize(
    ("line", "better", "unit"),
    [
        ('{"n": 4, "latency_ms": @}', "lower", "ms"),
        ("Time (ms): @", "lower", "ms"),
        ("kernel_ms=@", "lower", "ms"),
        ("gemm_4096_us=@", "lower", "us"),
        ("elapsed_s=@", "lower", "s"),
        ("avgLatencyUs = @", "lower", "us"),
        ("latency_p99: @", "lower", None),
        ("ms/iter: @", "lower", "ms"),
        ("time per step (us) | @", "lower", "us"),
        ("k @(ms)", "lower", "ms"),
        ("k @ [us]", "lower", "us"),
        ("tokens_per_ms=@", "higher", None),
        ("time 3 ms, BW (GiB/s): @", "higher", None),
        ("latency 3 TFLOPS=@", "higher", None),
        ("latency speedup: @", "higher", None),
    ],
)
def test_the_words_around_a_value_give_its_direction(texts, line, better, unit):
    base, head = (line.replace("@", value) for value in ("100.000", "200.000"))
    (row,) = texts(base, head, "--metric-regex", r"(\d+\.\d+)")["rows"]
    status = "regression" if better == "lower" else "improvement"
    assert (row["status"], row["unit"]) == (status, unit)


@pytest.mark.parametrize(
    "form", ["{} ± 0.1 {}", "{} +- 1e-3 {}", "{}+/-2% {}", "({} ± 0.1) {}", "{} (± 0.1) {}"]
)
def test_a_unit_may_follow_a_spread(texts, form):
    base, head = form.format("900.000", "us"), form.format("1.800", "ms")
    (row,) = texts("k " + base, "k " + head, "--metric-regex", r"k \(?([\d.]+)")["rows"]
    assert (row["status"], row["change_pct"]) == ("regression", pytest.approx(-50))


@pytest.mark.parametrize("unit", ["ms,", "(ms)", "ms."])
def test_punctuation_is_no_part_of_a_unit(texts, unit):
    regex = r"(?P<value>[\d.]+) (?P<unit>\S+)"
    (row,) = texts(f"100.000 {unit}", f"200.000 {unit}", "--metric-regex", regex)["rows"]
    assert (row["status"], row["unit"]) == ("regression", "ms")


@pytest.mark.parametrize(
    "name",
    [
        "score: ",
        "",
        "tok_s=",
        "time saved: ",
        "bandwidth_gb_s=",
        "k 3 ms ",
        "flops/byte: ",
        "ops in 10 seconds: ",
        "ops (10 ms): ",
        "speedup in time: ",
        "reciprocal throughput: ",
        "latency_ms @ TFLOPS 55",
        "tflops @ ms 3",
    ],
)
def test_a_direction_is_not_guessed(kerf, name):
    command = f"echo '{name if '@' in name else name + '@'}'".replace("@", "100.000")
    words = ["--base-cmd", command, "--head-cmd", command, "--metric-regex", r"(\d+\.\d+)"]
    assert "--lower-is-better" in kerf.error("compare", *words, status=2)["help"]


def test_only_files_that_the_run_wrote_are_read(kerf, tmp_path):
    (tmp_path / "base").write_text(rocprofv3(100))
    (tmp_path / "head").write_text(rocprofv3(125))
    (tmp_path / "out").mkdir()
    by_pid = [f"cp {side} out/$$_kernel_stats.csv" for side in ("base", "head")]
    data = compare(kerf, *by_pid, "--metric-file", "**/*_kernel_stats.csv", cwd=tmp_path)
    assert list(by_label(data).values()) == ["regression"]

    stale = compare(kerf, "cp base one.csv", "true", "--metric-file", "one.csv", cwd=tmp_path)
    assert stale["verdict"] == "BLOCK"
    assert "did not write one.csv" in stale["reason"]


@pytest.mark.parametrize(
    "line",
    [
        "latency {}.000 bandwidth 5.000 GB/s",
        "k {}.000\x1b[0m ms",
        "k {}.000 msecs",
        "k {}.000 µsec",
        "k {},200.5 ms",
    ],
)
def test_a_doubled_time_is_a_regression(texts, line):
    data = texts(line.format(10), line.format(20), "--metric-regex", r"^\w+ ([\d.,]+)")
    assert by_label(data) == {"match0": "regression"}


@pytest.mark.parametrize("number", ["1.00e-03", "1,200.5"])
@pytest.mark.parametrize("regex", [r"k ([0-9.]+)", r"([0-9.]+) ms"])
def test_a_part_of_a_number_is_refused(kerf, regex, number):
    command = f"echo k {number} ms"
    result = kerf.run(
        "compare", "--base-cmd", command, "--head-cmd", command, "--metric-regex", regex
    )
    assert result.returncode == 2
    assert "only a part of a number" in result.stderr


def test_unlabelled_matches_are_not_paired_if_their_counts_differ(texts):
    data = texts("10.00 ms\n", "50.00 ms\n10.00 ms\n", "--metric-regex", "([0-9.]+) ms")
    assert by_label(data) == {"match0": "incomparable", "match1": "new"}


def test_results_on_standard_error_are_pointed_out(kerf):
    assert "add 2>&1" in compare(kerf, "echo 1 ms >&2", "true")["reason"]


def test_a_kernel_that_only_head_launches_is_warned_of(texts):
    more = '"extra_copy",200,26800000,134000.0,90.0,13100,14900,210.5\n'
    data = texts(rocprofv3(100), rocprofv3(100).rstrip() + "\n" + more)
    assert any("only head launches extra_copy" in warning for warning in data["warnings"])


def test_a_regex_that_only_looks_right_is_refused(kerf):
    words = ["compare", "--base-cmd", "true", "--head-cmd", "true", "--metric-regex"]
    assert "nine digits" in kerf.error(*words, r"(\d{4294967297})", status=2)["message"]
    assert "no group" in kerf.error(*words, "[(?P<value>]", status=2)["message"]
    assert "comments" in kerf.error(*words, r"(?#a+)(\d+)", status=2)["message"]
    assert "1,000" in kerf.error(*words, "(" * 50_000, status=2)["message"]


def test_a_regex_that_would_never_finish_is_refused(kerf):
    command = "echo took " + "1" * 60
    words = ["compare", "--base-cmd", command, "--head-cmd", command, "--metric-regex"]
    assert "too long" in kerf.error(*words, r"took ((\d+)+) ms", status=2)["message"]


def test_a_header_of_only_commas_is_no_table(kerf):
    command = r"printf ',\n1,2\n'"
    result = kerf.run("compare", "--base-cmd", command, "--head-cmd", command)
    assert result.returncode == 3
