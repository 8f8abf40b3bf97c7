"""`kerf validate` as a whole: the merge, the settings, the reports and what it leaves behind."""

import hashlib
import json

import pytest
from benchmarks import interrupt_when
from validating import HARMLESS, USUAL, Project, Report, snapshot

LATER_STAGES = ["gpu_claim", "runtime_compat", "test_policy", "correctness", "perf", "diff_scan"]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_a_harmless_change_passes_every_stage(project, tmp_path):
    head = project.propose(HARMLESS)
    report = project.validate(*USUAL, "--head-sha", head[:8])
    assert (report["verdict"], report["findings"]) == ("PASS", [])
    assert [stage["status"] for stage in report["stages"].values()] == ["pass"] * 6 + ["info"]
    assert (report["repo"]["head"], report["repo"]["patch_paths"]) == (head, list(HARMLESS))
    assert json.loads((tmp_path / "validation_report.json").read_text()) == report
    summary = (tmp_path / "validation_report.md").read_text()
    assert "## PASS" in summary
    assert "| Covered | cpu only |" in summary


@pytest.mark.parametrize(
    ("left_out", "stage"), [("--tests", "correctness"), ("--bench-cmd", "perf")]
)
def test_a_skipped_stage_never_passes(project, left_out, stage):
    project.propose(HARMLESS)
    at = USUAL.index(left_out)
    options = USUAL[:at] + USUAL[at + 2 :]
    report = project.validate(*options)
    assert (report["verdict"], report.status(stage)) == ("INCONCLUSIVE", "skip")
    neutral = project.validate(*options, "--inconclusive", "neutral", status=0)
    assert neutral["verdict"] == "INCONCLUSIVE"


def test_a_conflict_blocks_and_nothing_else_runs(project):
    project.propose(HARMLESS)
    project.commit({"kernels/scale.sh": "echo $((2 * $1))\n"})
    report = project.validate(*USUAL, "--inconclusive", "neutral")
    assert (report["verdict"], report.status("merge_sim")) == ("BLOCK", "fail")
    assert report.detail("merge_sim")["conflicts"] == ["kernels/scale.sh"]
    assert {report.status(stage) for stage in LATER_STAGES} == {"skip"}


def test_head_is_tested_as_merged_into_the_newest_base(project):
    project.propose({"kernels/scale.sh": "echo $(($1 + 4))\n"})
    assert project.validate(*USUAL)["verdict"] == "PASS"
    project.commit({"tests/check.sh": '[ "$(sh kernels/scale.sh 5)" = 10 ]\n'})
    report = project.validate(*USUAL)
    assert (report.status("merge_sim"), report.status("correctness")) == ("pass", "fail")


def test_swapped_refs_do_not_pass(project):
    project.propose(HARMLESS)
    report = project.validate(*USUAL, "--base", "change", "--head", "main")
    assert report["verdict"] == "INCONCLUSIVE"
    assert "already part of base" in report.reason("merge_sim")


def test_a_patch_is_applied_and_tied_to_its_commit(project, tmp_path):
    head = project.propose({"kernels/speed": "80.000\n"})
    patch = tmp_path / "change.diff"
    patch.write_text(project.git("format-patch", "--stdout", "main..change"))
    report = project.validate(*USUAL, "--patch", patch)
    assert (report.status("perf"), report["repo"]["head"]) == ("fail", None)
    assert report["repo"]["patch_sha256"] == hashlib.sha256(patch.read_bytes()).hexdigest()

    patch.write_bytes(b"\xef\xbb\xbf" + patch.read_bytes().replace(b"\n", b"\r\n"))
    tied = project.validate(*USUAL, "--patch", patch, "--head-sha", head)
    assert tied["repo"]["head"] == head
    assert tied["repo"]["merged_tree"] == report["repo"]["merged_tree"]
    other = project.propose(HARMLESS)
    assert "same files" in project.error(*USUAL, "--patch", patch, "--head-sha", other, status=65)

    project.commit({"kernels/speed": "90.000\n"})
    assert project.validate(*USUAL, "--patch", patch).status("merge_sim") == "fail"


@pytest.mark.parametrize("ref", ["refs/pull/7/head", "refs/merge-requests/7/head"])
def test_a_pull_request_is_fetched_without_touching_a_shallow_clone(project, tmp_path, ref):
    project.commit({"NOTES.md": "one\n"})
    clone = tmp_path / "clone"
    project.git("clone", "-q", "--depth", 1, project.path.as_uri(), clone)
    head = project.propose(HARMLESS)
    project.git("update-ref", ref, head)
    base = project.commit({"NOTES.md": "two\n"})
    project.path = clone
    report = project.validate(*USUAL, "--pr", 7)
    assert (report["verdict"], report["repo"]["base"], report["repo"]["head"]) == (
        "PASS",
        base,
        head,
    )
    assert "no pull request 8" in project.error(*USUAL, "--pr", 8, status=66)


def test_a_dirty_checkout_with_hooks_is_neither_used_nor_changed(project, tmp_path):
    project.git("tag", "-a", "v1.2", "-m", "Release")
    project.propose(HARMLESS)
    project.git("checkout", "-q", "change")
    (project.path / "kernels/scale.sh").write_text("exit 1\n")
    hook = project.path / ".git/hooks/post-checkout"
    hook.write_text(f"#!/bin/sh\ntouch {tmp_path}/hooked\n")
    hook.chmod(0o755)
    build = "git describe | grep v1.2 && git tag $KERF_SIDE && mkdir -p ro/x && chmod -R a-w ro"
    inherited = {"GIT_DIR": str(project.path / ".git")}
    report = project.validate(*USUAL, "--build-cmd", build, cwd=project.path, env=inherited)
    assert report["verdict"] == "PASS"
    assert "uncommitted" in report.findings("merge_sim", "note")
    assert not (tmp_path / "hooked").exists()


@pytest.mark.parametrize("option", ["--build-cmd", "--tests", "--bench-cmd"])
def test_ctrl_c_removes_the_worktrees_and_reports(kerf, project, tmp_path, option):
    project.propose(HARMLESS)
    before = snapshot(project.path)
    stuck = [option, f"touch {tmp_path}/stuck; exec sleep 100", "--inconclusive", "neutral"]
    words = [kerf.path, *project.words(*USUAL, *stuck)]
    status, _ = interrupt_when(tmp_path / "stuck", words, cwd=tmp_path, env=project.environment)
    report = Report(json.loads((tmp_path / "validation_report.json").read_text()))
    assert (status, report["verdict"], report["interrupted"]) == (130, "INCONCLUSIVE", True)
    assert report.status("merge_sim") == "pass"
    assert list((tmp_path / "tmp").iterdir()) == []
    assert snapshot(project.path) == before


SETTINGS = """
[validate]
device = "cpu"
tests = "sh tests/check.sh"
bench_cmd = "sh bench.sh"
"""


def test_a_change_cannot_loosen_its_own_gate(project):
    project.commit({"kerf.toml": SETTINGS})
    looser = {"kerf.toml": SETTINGS + "[compare]\ncatch_margin = 50\n"}
    project.propose(looser | {"kernels/speed": "80.000\n"})
    report = project.validate()
    assert report["verdict"] == "BLOCK"
    assert "edits kerf.toml" in report.findings("merge_sim", "note")
    project.commit(looser)
    assert project.validate()["verdict"] == "PASS"


SUITES = """
[validate]
device = "cpu"

[[validate.suites]]
name = "scale"
paths = ["kernels/s*"]
tests = "sh tests/check.sh"
bench_cmd = "sh bench.sh"

[[validate.suites]]
name = "gemm"
paths = ["kernels/**/gemm.sh"]
tests = ["true gemm", "sh tests/check.sh"]
bench_cmd = "echo took 5.000"
compare = { metric_regex = 'took (.*)', better = "lower" }

[[validate.suites]]
name = "docs"
paths = ["docs/", "*.md"]
tests = []
bench_cmd = []
"""


@pytest.mark.parametrize(
    ("path", "suites", "tests", "benchmarks"),
    [
        ("kernels/softmax.sh", ["scale"], 1, 1),
        ("kernels/gemm.sh", ["gemm"], 2, 1),
        ("docs/a/guide.txt", ["docs"], 0, 0),
        ("kernels/common/gemm.sh", ["scale", "gemm", "docs"], 2, 2),
        ("unclaimed.sh", ["scale", "gemm", "docs"], 2, 2),
    ],
)
def test_only_what_a_change_can_affect_is_run(project, path, suites, tests, benchmarks):
    project.commit({"kerf.toml": SUITES})
    project.propose({path: "true\n"})
    report = project.validate()
    assert report["verdict"] == "PASS"
    assert [suite["name"] for suite in report["test_selection"]["suites"]] == suites
    assert len(report.detail("correctness")["commands"]) == 2 * tests
    assert len(report.detail("perf")["benchmarks"]) == benchmarks


def test_users_text_stays_text(project, tmp_path):
    name = "lib/$(touch pwned) <img src=x> [a](b) | `c` *d*.sh"
    project.propose({name: "true\n"})
    tests = "[ $KERF_SIDE = base ] || { echo '```'; echo '<script>'; exit 1; }"
    project.validate(*USUAL, "--tests", tests, "--label", "# <b>", "--out", tmp_path / "r.json")
    lines = (tmp_path / "r.md").read_text().splitlines()
    assert lines[1] == r"# \# &lt;b>"
    assert any(r"\$(touch pwned) &lt;img src=x> \[a\](b) \| \`c\` \*d\*" in line for line in lines)
    assert "    <script>" in lines
    assert not any("<" in line for line in lines if not line.startswith(("    ", "<!--")))
    assert not list(tmp_path.rglob("pwned"))


def test_a_users_own_json_is_kept(project, tmp_path):
    project.propose(HARMLESS)
    mine = tmp_path / "mine.json"
    mine.write_text("{}")
    project.error(*USUAL, "--out", mine, status=2)
    assert mine.read_text() == "{}"


def test_a_users_own_markdown_is_kept(project, tmp_path):
    project.propose(HARMLESS)
    out = tmp_path / "notes.json"
    (tmp_path / "notes.md").write_text("# Mine\n")
    for _ in range(2):
        project.validate(*USUAL, "--out", out)
        assert (tmp_path / "notes.md").read_text() == "# Mine\n"
        (summary,) = tmp_path.glob("notes-*.md")
        assert "## PASS" in summary.read_text()
    project.error(*USUAL, "--out", out, "--head-sha", "0" * 8, status=65)
    assert [file.name for file in tmp_path.glob("notes*")] == ["notes.md"]


def test_the_summary_fits_in_a_comment(project, tmp_path):
    project.propose(HARMLESS)
    rows = """for n in $(seq 300); do printf '%0900d: %s ms\\n' $n $value; done"""
    bench = f"value=1.000; [ $KERF_SIDE = base ] || value=0; {rows}"
    regex = r"(?m)^(?P<label>\d+): (?P<value>\S+)"
    project.validate(*USUAL[:4], "--bench-cmd", bench, "--metric-regex", regex)
    assert 1000 < len((tmp_path / "validation_report.md").read_text()) < 65_536


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--head", "nowhere"], 66, "nowhere"),
        (["--head", "--upload-pack=x"], 66, "--upload-pack"),
        (["--head", "change", "--pr", 1], 2, "do not go together"),
        (["--head-sha", "0123456789"], 65, "and not 0123456789"),
        (["--patch", "missing.diff"], 66, "missing.diff"),
        (["--patch", "a repo/bench.sh"], 65, "bench.sh"),
        (["--device", "tpu"], 2, "tpu"),
        (["--fail-on", "spills"], 2, "--fail-on"),
        (["--pr", 1], 66, "cannot fetch from origin"),
    ],
)
def test_bad_input_is_refused(project, options, status, words):
    project.propose(HARMLESS)
    assert words in project.error(*options, status=status)


def test_a_misspelt_setting_is_named_with_its_line(project):
    project.commit({"kerf.toml": "[validate]\nbench = 'x'\n"})
    project.propose(HARMLESS)
    assert "kerf.toml:2" in project.error(status=65)
