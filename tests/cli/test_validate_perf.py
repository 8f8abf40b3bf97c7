"""The stage perf, on synthetic benchmarks with planted losses."""

import pytest
from benchmarks import Recording, noisy
from validating import HARMLESS, USUAL, Project

ROUNDS = 10


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("project"))
    project.propose(HARMLESS)
    return project


@pytest.fixture
def perf(project, tmp_path):
    def run(output, *options):
        recording = Recording(tmp_path / "recording", output, runs=3 * ROUNDS + 2)
        bench = ["--bench-cmd", recording.command("$KERF_SIDE"), "--perf-rounds", ROUNDS]
        return project.validate(*USUAL[:4], *bench, *options)

    return run


@pytest.mark.parametrize(("loss", "drift"), [(0.2, 0), (0.06, 0), (0.2, 0.01), (0.06, 0.01)])
def test_a_loss_blocks_with_or_without_drift(perf, loss, drift):
    report = perf(noisy(loss, drift=drift))
    assert (report["verdict"], report.status("perf")) == ("BLOCK", "fail")
    assert report.findings("perf", "blocker").startswith("softmax|64x64|bf16: it lost")
    assert report.detail("perf")["worst"]["change_pct"] == pytest.approx(-100 * loss, abs=1)


def test_drift_alone_passes(perf):
    assert perf(noisy(drift=0.01))["verdict"] == "PASS"


@pytest.mark.parametrize("seed", range(12))
def test_the_same_code_passes_at_2_percent_noise(perf, seed):
    assert perf(noisy(noise=0.02, seed=seed))["verdict"] == "PASS"


@pytest.mark.parametrize("seed", range(12))
def test_the_same_code_is_not_blocked_at_24_percent_noise(perf, seed):
    assert perf(noisy(noise=0.24, seed=seed))["verdict"] != "BLOCK"


def test_a_loss_lost_in_the_noise_is_neither_blocked_nor_passed(perf):
    report = perf(noisy(loss=0.05, noise=0.24, seed=1))
    assert (report["verdict"], report.status("perf")) == ("INCONCLUSIVE", "skip")
    assert len(report.detail("perf")["undecided"]) == 1


@pytest.mark.parametrize(
    ("options", "head", "status"),
    [
        (["--higher-is-better"], 80, "regression"),
        (["--higher-is-better"], 125, "improvement"),
        (["--lower-is-better"], 125, "regression"),
        (["--lower-is-better"], 80, "improvement"),
    ],
)
def test_direction_and_two_rows_with_one_metric(perf, options, head, status):
    def output(side, _):
        return f"layernorm value {head if side == 'head' else 100}.0\nrmsnorm value 100.0\n"

    report = perf(output, "--metric-regex", r"(?P<label>\w+) value (?P<value>\S+)", *options)
    rows = {row["label"]: row["status"] for row in report.detail("perf")["rows"]}
    assert rows == {"layernorm": status, "rmsnorm": "pass"}
    assert report["verdict"] == ("BLOCK" if status == "regression" else "PASS")


@pytest.mark.parametrize(
    ("head", "verdict", "severity", "words"),
    [
        ("exit 0", "INCONCLUSIVE", "note", "b|1|f16: base measures it and head does not"),
        ("kill -SEGV $$", "BLOCK", "blocker", "fails on head only"),
    ],
)
def test_a_head_that_stops_after_one_row_does_not_pass(project, head, verdict, severity, words):
    bench = f"echo a 1 f16 9.000 -; [ $KERF_SIDE = base ] || {head}; echo b 1 f16 9.000 -"
    report = project.validate(*USUAL[:4], "--bench-cmd", bench)
    assert report["verdict"] == verdict
    assert words in report.findings("perf", severity)


def test_an_edited_benchmark_is_pointed_out(tmp_path):
    project = Project(tmp_path)
    project.propose({"bench.sh": "echo scale 64x64 bf16 500.000 -\n"})
    assert "edits bench.sh" in project.validate(*USUAL).findings("perf", "note")


def test_a_benchmarks_warning_is_in_every_output(project, tmp_path):
    _, envelope = project.run(*USUAL, "--advisory", "*", "--out", tmp_path)
    (warning,) = envelope["warnings"]
    assert warning.startswith("every row is advisory")
    assert envelope["data"]["stages"]["perf"]["detail"]["benchmarks"][0]["warnings"] == [warning]
    assert warning in (tmp_path / "validation_report.md").read_text()
    # Once in the folded text, and once above it.
    assert (tmp_path / "report.html").read_text().count(warning) == 2


def test_a_value_with_no_direction_is_no_pass(perf):
    report = perf(lambda *_: "score 100.0\n", "--metric-regex", r"score (\S+)")
    assert report["verdict"] == "INCONCLUSIVE"
    assert "--lower-is-better" in report.reason("perf")
