"""The inputs, settings and outputs of kerf review."""

import json
import os
import random
import subprocess
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
from changes import Repository

KERNEL = "kernels/k.py"
DEAD = " def k(n):\n-    if n > 64:\n+    if False and n > 64:\n         fast()"
BLOCKER = " x = 1\n+w = 32 if is_rdna_arch(a) else 64"


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "a repository")


@pytest.fixture
def review(kerf, repository):
    def run(*words, how=kerf.data, **options):
        return how("review", "--repo", repository.folder, "--base", "HEAD~", *words, **options)

    return run


def places(data):
    return [(one["rule"], one["file"], one["line"]) for one in data["findings"]]


def from_stdin(kerf, diff, *words):
    command = [kerf.path, "--json", "review", *words]
    result = subprocess.run(command, input=diff, capture_output=True, check=False, timeout=60)
    return result.returncode, json.loads(result.stdout)


@pytest.mark.parametrize(
    "save",
    [
        lambda diff: diff.encode(),
        lambda diff: diff.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda diff: diff.encode("utf-16"),
    ],
)
@pytest.mark.parametrize(
    "command",
    [
        ["diff", "HEAD~"],
        ["diff", "-U0", "--no-prefix", "HEAD~"],
        ["show", "--color=always"],
        ["format-patch", "-1", "--stdout"],
    ],
)
def test_a_diff_on_stdin_as_users_make_it(kerf, repository, command, save):
    repository.change({'kernels/é "k".py': DEAD, "gone.py": "-x = 1"})
    status, envelope = from_stdin(kerf, save(repository.git(*command)))
    assert (status, places(envelope["data"])) == (0, [("B4", 'kernels/é "k".py', 2)])
    assert envelope["data"]["findings"][0]["origin"].endswith("/pull/650")


def test_the_users_git_settings_change_nothing(repository, review):
    repository.change({KERNEL: DEAD, ".gitattributes": "+*.py -diff"})
    for name, value in {"diff.noprefix": "true", "diff.external": "false"}.items():
        repository.git("config", name, value)
    data = review(env={"GIT_DIR": "/nowhere", "GIT_DIFF_OPTS": "-u0"})
    assert places(data) == [("B4", KERNEL, 2)]


def test_a_ref_is_never_an_option(kerf, repository):
    repository.change({KERNEL: DEAD})
    repository.git("update-ref", "refs/heads/-x", "HEAD~")
    assert len(kerf.data("review", "--base=-x", cwd=repository.folder)["findings"]) == 1
    error = kerf.error("review", "--base=--output=x", cwd=repository.folder, status=66)
    assert "no commit is named --output=x" in error["message"]
    assert repository.git("status", "--porcelain") == ""


def test_what_base_did_since_the_fork_is_not_the_change(kerf, repository):
    repository.commit({KERNEL: "if False:\n    f()\n"})
    repository.git("branch", "topic")
    repository.commit({KERNEL: "f()\n"})
    data = kerf.data("review", "--base", "main", "--head", "topic", cwd=repository.folder)
    assert data["scope"]["files"] == 0


def test_a_fault_that_only_moves_is_a_note(repository, review):
    repository.change({KERNEL: " x = 1\n-n_loads = a // b", "kernels/l.py": " y\n+n_loads = a//b"})
    assert [(one["rule"], one["severity"]) for one in review()["findings"]] == [("E1", "note")]


def test_a_repository_shows_what_a_hunk_hides(kerf, repository):
    text = "def build(a, b):\n    assert a % b == 0\n" + "    step()\n" * 9
    repository.commit({KERNEL: text})
    repository.write({KERNEL: text + "    n_loads = a // b\n"})
    diff = repository.git("diff").encode()
    assert places(from_stdin(kerf, diff)[1]["data"]) == [("E1", KERNEL, 12)]
    assert places(from_stdin(kerf, diff, "--repo", repository.folder)[1]["data"]) == []


def test_a_hunk_can_start_inside_a_docstring(kerf):
    diff = '--- a/k.py\n+++ b/k.py\n@@ -9,2 +9,4 @@ def k():\n+    if False: prose\n     """\n'
    diff += "+    if False:\n         f()\n"
    assert places(from_stdin(kerf, diff.encode())[1]["data"]) == [("B4", "k.py", 11)]


@pytest.mark.parametrize(
    ("text", "fail_on", "status"),
    [(DEAD, "blocker", 0), (DEAD, "should-fix", 1), (BLOCKER, "note", 1), (BLOCKER, "never", 0)],
)
def test_it_fails_only_when_asked(repository, review, text, fail_on, status):
    repository.change({KERNEL: text})
    assert review()["findings"]
    assert review("--fail-on", fail_on, status=status)["failed"] == bool(status)


def test_questions_follow_the_touched_code(kerf, repository, review):
    repository.change({KERNEL: " p = ballot(x)\n+store(y, mask=col < n)"})
    assert [(one["rule"], one["line"]) for one in review()["questions"]] == [("E3", 2)]
    assert "mask cover every dimension" in review(how=kerf.text)


def test_settings_come_from_base(repository, review):
    strict = " [review]\n-fail_on = 'should-fix'\n+disable = ['B4']"
    repository.change({KERNEL: DEAD, "kerf.toml": strict})
    assert places(review(status=1)) == [("B4", KERNEL, 2)]
    assert review("--config", repository.folder / "kerf.toml")["counts"]["silenced"] == 1


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", ["B4 should-fix", "F2 should-fix"]),
        ("packs = ['general']", ["B4 should-fix"]),
        ("exclude = ['**/k.py']", []),
        ("severity = {B4 = 'note', F2 = 'blocker'}", ["F2 should-fix", "B4 note"]),
        ("silence = [{rules = ['B4'], paths = ['kernels']}]", ["F2 should-fix"]),
        ("silence = [{rules = ['B4', 'F2'], paths = ['lib']}]", ["B4 should-fix", "F2 should-fix"]),
        (
            "packs = []\n[[review.rule]]\nid = 'X'\npattern = '\\bexp\\d'\nmessage = 'No.'\n"
            "severity = 'blocker'\nwitness = 'x = 200'",
            ["X blocker"],
        ),
        ("packs = []\nrule = [{id = 'X', pattern = 'TODO', message = 'No.'}]", []),
        ("packs = []\nrule = [{id = 'X', pattern = 'exp', unless = 'TODO', message = 'No.'}]", []),
    ],
)
def test_a_project_adds_and_silences_rules(repository, review, settings, expected):
    repository.commit({"kerf.toml": f"[review]\n{settings}\n"})
    repository.change({KERNEL: DEAD + "\n+    exp2(x, fastmath=True)  # TODO"})
    assert [f"{one['rule']} {one['severity']}" for one in review()["findings"]] == expected


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ("[reveiw]", "reveiw"),
        ("[review]\ndisabled = []", "disabled"),
        ("[review]\ndisable = ['B44']", "B44"),
        ("[review]\nfail_on = 'high'", "fail_on"),
        ("[[review.rule]]\nid = 'B4'\npattern = 'x'\nmessage = 'm'", "id"),
        ("[[review.rule]]\nid = 'X'\npattern = '('\nmessage = 'm'", "pattern"),
    ],
)
def test_a_mistake_in_the_settings_is_an_error(kerf, repository, review, settings, named):
    repository.commit({"kerf.toml": settings})
    repository.commit({})
    message = review(how=kerf.error, status=65)["message"]
    assert "kerf.toml:" in message
    assert named in message


def test_a_pattern_that_would_never_finish_is_refused(kerf, repository, review):
    rule = "[[review.rule]]\nid = 'X'\npattern = '(x+)+;'\nmessage = 'm'"
    repository.commit({"kerf.toml": rule})
    repository.change({KERNEL: "+" + "x" * 60 + " ;"})
    assert "too long" in review(how=kerf.error, status=65)["message"]


def test_bad_input_is_refused(kerf, repository, tmp_path):
    assert from_stdin(kerf, b"hello")[0] == 65
    assert from_stdin(kerf, b"--- a\n+++ a\n@@ -1,9 +1,9 @@\n x\n")[0] == 65
    assert from_stdin(kerf, b"", "--repo", repository.folder)[0] == 2
    kerf.error("review", tmp_path / "absent.diff", status=66)
    kerf.error("review", tmp_path, status=66)
    kerf.error("review", "--repo", tmp_path, "--base", "main", status=66)
    kerf.error("review", "--head", "main", status=2)
    kerf.error("review", "--fail-on", "high", status=2)
    assert kerf.run("doctor", "-f", "sarif").returncode == 2


def test_no_code_can_crash_it(kerf):
    words = (Path(__file__).parent / "test_review_rules.py").read_text().replace("\\n", "\n")
    pieces = words.replace('"', " ").replace("+", " ").splitlines()
    chance = random.Random(1)
    diff = ""
    for number in range(120):
        path = chance.choice(["kernels/%d.py", "tests/test_%d.py", "lib/%d.cu", "%d/expr/math.py"])
        start = chance.randrange(len(pieces) - 60)
        lines = [chance.choice("++- ") + one[chance.randrange(14) :] for one in pieces[start:][:60]]
        lines += ["+" + chance.choice(["(", "a+", "-", "not ", "a.", "x if ", "a[", "a="]) * 2000]
        old, new = (sum(line[0] != other for line in lines) for other in "+-")
        diff += f"--- a/{path % number}\n+++ b/{path % number}\n@@ -5,{old} +5,{new} @@ def f(\n"
        diff += "\n".join(lines) + "\n"
    status, envelope = from_stdin(kerf, diff.encode())
    assert (status, envelope["data"]["scope"]["files"]) == (0, 120)


def test_names_stay_text_in_sarif_and_markdown(kerf, repository, review, tmp_path):
    name = "kernels/[a](b) <i>#%é.py"
    repository.change({name: " x = 1\n+if False and f[a]({0}):\n+    go()", KERNEL: BLOCKER})
    log = json.loads(review("-f", "sarif", "--sarif", tmp_path / "log", how=kerf.run).stdout)
    assert log == json.loads((tmp_path / "log").read_text())
    if schema := os.environ.get("KERF_TEST_SARIF_SCHEMA"):
        jsonschema.validate(log, json.loads(Path(schema).read_text()))
    [run] = log["runs"]
    assert [result["level"] for result in run["results"]] == ["error", "warning"]
    result = run["results"][1]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "B4"
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert unquote(uri) == name
    assert not set(uri) & set("[] <#é")
    assert r"f\[a\]({{0}})" in result["message"]["text"]
    markdown = review("-f", "markdown", how=kerf.text)
    assert "[a](b)" not in markdown
    assert "<i>" not in markdown.replace(r"\<", "")
