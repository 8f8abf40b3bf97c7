"""Every --out writes a page, and none destroys another's."""

import pytest
from kernels import LOAD, looped, vmcnt
from result_pages import page_of
from trace_builder import write_bundle
from tuning import WorkerRun

TILE = ("tile", "--shape", "4096,4096,4096", "--arch", "MI300X")


@pytest.fixture
def bundle(tmp_path):
    return write_bundle(tmp_path / "bundle", looped(LOAD, vmcnt(900)))


def kinds(folder):
    """What each page says that it is."""
    marked = {
        file.name: file.read_text().split('"kerf-page" content="') for file in folder.glob("*.html")
    }
    return {name: parts[-1].partition('"')[0] for name, parts in marked.items()}


def test_a_plain_page_has_the_commands_text(kerf, browser, bundle, tmp_path):
    for words in TILE, ("bubbles", bundle), ("map", bundle):
        out = tmp_path / words[0]
        assert page_of(kerf, out, *words)[1] == out / "report.html"
        shown = browser.open(out / "report.html").text()
        assert set(kerf.text(*words).split()) <= set(shown.split())
        assert "report_html" not in kerf.envelope(*words)


def test_a_profiles_page_keeps_its_name_in_either_order(kerf, bundle):
    before = kerf.data("report", bundle)
    kerf.text("bubbles", "--bundle", bundle)
    kerf.text("report", "--bundle", bundle)
    assert f"Wrote {bundle}/report-map.html and map.json" in kerf.text("map", "--bundle", bundle)
    for command in "bubbles", "report":
        kerf.text(command, "--bundle", bundle)
    assert kinds(bundle) == {
        "report.html": "profile",
        "report-bubbles.html": "bubbles",
        "report-map.html": "map",
    }
    assert kerf.data("report", bundle) == before


def test_another_tools_report_is_kept(kerf, bundle):
    (bundle / "report.html").write_text("pytest's")
    assert page_of(kerf, bundle, "report", bundle)[1] == bundle / "report-profile.html"
    assert page_of(kerf, bundle, *TILE)[1] == bundle / "report-tile.html"
    (bundle / "report-profile.html").write_text("mine")
    for _ in range(2):
        assert page_of(kerf, bundle, "report", bundle)[1] == bundle / "report-profile-2.html"
    assert (bundle / "report.html").read_text() == "pytest's"
    assert (bundle / "report-profile.html").read_text() == "mine"


def test_no_kind_of_report_overwrites_or_hides_another(kerf, bundle, tmp_path):
    run = WorkerRun(tmp_path)
    tuned, saved, foreign = run.out, tmp_path / "saved", tmp_path / "foreign"
    kerf.text(*run.words("--max-evals", 2))
    kerf.text("report", bundle, "--out", saved)
    foreign.mkdir()
    (foreign / "report.json").write_text('{"tests": []}')

    def contents():
        return {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}

    before = contents()
    for run.out, why in (saved, "of a profile"), (bundle, "a capture"), (foreign, "not kerf's"):
        assert why in kerf.error(*run.words(), status=2)["message"]
        for words in ("report", tuned), ("merge", tuned), ("stage", "--arch", "cpu"):
            assert why in kerf.error(*words, "--out", run.out, status=2)["message"]
    for out, why in (tuned, "of a tuning run"), (foreign, "not kerf's"):
        assert why in kerf.error("report", bundle, "--out", out, status=2)["message"]
    assert "kerf diff" in kerf.error("report", saved, status=66)["help"]
    assert "for a profile" in kerf.error("report", tuned, "--kernel", "k", status=2)["message"]
    assert contents() == before


def test_a_run_with_a_page_is_resumed_and_read(kerf, tmp_path):
    run = WorkerRun(tmp_path)
    page = run.out / "report.html"
    assert kerf.envelope(*run.words("--max-evals", 3))["report_html"] == str(page)
    assert "3 evaluated" in page.read_text()
    whole = kerf.data(*run.words())
    assert kinds(run.out) == {"report.html": "tuning"} and "10 evaluated" in page.read_text()
    assert kerf.data("report", page) == whole
    assert "a file of a run" in kerf.error("report", run.out, "--t4", page, status=2)["message"]


def test_a_merge_has_the_whole_runs_page(kerf, browser, tmp_path):
    run = WorkerRun(tmp_path)
    shards = [tmp_path / "one", tmp_path / "two"]
    for number, folder in enumerate(shards, 1):
        run.out = folder
        kerf.text(*run.words("--shard", f"{number}/2"))
    assert browser.open(shards[0] / "report.html").text("#chosen h2") == "Fastest in this shard"
    browser.open(page_of(kerf, tmp_path / "whole", "merge", *shards)[1])
    assert "Evaluated 10 of 10" in browser.text("#chosen")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("report", "REPORT.md"),
        ("report", "headlines.json"),
        ("map", "map.json"),
        ("inspect", "inspect.md"),
        ("inspect", "inspect.json"),
    ],
)
def test_out_replaces_only_what_kerf_wrote(kerf, bundle, tmp_path, command, name):
    words = (command, bundle)
    if command == "inspect":
        (tmp_path / "k.cl").write_text("kernel void k() {}")
        words = (command, tmp_path / "k.cl", "--arch", "gfx942")
    for _ in range(2):
        kerf.text(*words, "--out", tmp_path / "kerfs")
    mine = tmp_path / "mine" / name
    mine.parent.mkdir()
    mine.write_text("my notes")
    assert name in kerf.error(*words, "--out", mine.parent, status=2)["message"]
    assert [file.read_text() for file in mine.parent.iterdir()] == ["my notes"]


def test_markdown_does_not_replace_the_input(kerf, tmp_path):
    patch = tmp_path / "change.txt"
    patch.write_text("--- a/k.py\n+++ b/k.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\n")
    error = kerf.error("review", patch, f"--markdown-file={patch}", status=2)
    assert "is an input" in error["message"]
    assert patch.read_text().startswith("--- a/k.py")


@pytest.mark.parametrize(("option", "own"), [("--markdown-file", "a.md"), ("--sarif", "a.sarif")])
def test_a_named_output_replaces_no_file_of_another_kind(kerf, tmp_path, option, own):
    patch = tmp_path / "change.patch"
    text = "--- a/k.py\n+++ b/k.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\n"
    patch.write_text(text)
    assert "another kind" in kerf.error("review", patch, option, patch, status=2)["message"]
    assert patch.read_text() == text
    for _ in range(2):
        kerf.text("review", patch, option, tmp_path / own)
