"""The stages correctness and test_policy."""

import pytest
from validating import HARMLESS, USUAL, Project

KERNEL = {"kernel.py": "def scale(x):\n    return 2 * x\n"}
WRONG = {"kernel.py": "def scale(x):\n    return x + 2\n"}
TESTS = "from kernel import scale\n\n\ndef test_two():\n    assert scale(2) == 4\n"
THREE = "\n\ndef test_three():\n    assert scale(3) == {}\n"
ALREADY_FAILING = "\n\ndef test_old():\n    assert False\n"
FILE = "tests/test_scale.py"


def correctness(tmp_path, base, head, tests):
    project = Project(tmp_path, KERNEL | base)
    project.propose(head)
    return project.validate("--device", "cpu", "--tests", tests)


@pytest.mark.parametrize(
    ("base", "head", "tests", "status", "words"),
    [
        ({}, {"kernels/scale.sh": "echo 9\n"}, "sh tests/check.sh", "fail", "passes on base"),
        ({"kernels/scale.sh": "echo 9\n"}, HARMLESS, "sh tests/check.sh", "pass", "head passes"),
        ({}, HARMLESS, "no-such-runner", "skip", "fails on base too"),
        ({}, {"tests/new.sh": "exit 1\n"}, "sh tests/new.sh", "fail", "is new"),
        ({}, {"tests/new.sh": "true\n"}, "no-such-runner tests/new.sh", "skip", "on base too"),
        ({}, {"tests/new.py": ""}, "python3 -m no_pytest tests/new.py", "skip", "on base too"),
        ({}, {"tests/run.py": "raise SystemExit(1)\n"}, "tests/run.py", "fail", "python3 tests/"),
        ({FILE: TESTS + THREE.format(6)}, WRONG, FILE, "fail", "test_three"),
        ({}, {FILE: TESTS + THREE.format(7)}, FILE, "fail", "test_three"),
        ({FILE: TESTS + ALREADY_FAILING}, WRONG, FILE, "skip", "fails on base too"),
        (
            {FILE: TESTS + ALREADY_FAILING},
            {FILE: TESTS + ALREADY_FAILING + THREE.format(7)},
            "python3 -m pytest -q --color=yes",
            "fail",
            f"head fails {FILE}::test_three,",
        ),
        (
            {FILE: "import pytest\n\n\ndef test_gpu():\n    pytest.skip('no GPU')\n"},
            WRONG,
            FILE,
            "skip",
            "skipped every test",
        ),
        ({FILE: TESTS + THREE.format(6)}, WRONG, "python3 -m pytest | cat", "skip", "exits with 0"),
    ],
)
def test_whose_fault_a_failure_is(tmp_path, base, head, tests, status, words):
    report = correctness(tmp_path, base, head, tests)
    assert report.status("correctness") == status
    assert words in report.reason("correctness")
    assert (report["verdict"] == "BLOCK") == (status == "fail")


BOTH = TESTS + THREE.format(6)
RETURNS = (
    "from kernel import scale\ndef test_a():\n    return scale(3) == 6\n"
    "if __name__ == '__main__':\n    raise SystemExit(not test_a())\n"
)
SPACED = "tests/test_a b.py"


@pytest.mark.parametrize(
    ("base", "head", "severity", "words"),
    [
        ({FILE: BOTH}, {FILE: TESTS}, "should-fix", f"no longer runs {FILE}::test_three"),
        ({FILE: BOTH}, {FILE: TESTS + "def test_new():\n    assert 1\n"}, "should-fix", "three"),
        ({FILE: BOTH}, {"pytest.ini": "[pytest]\naddopts = -k two\n"}, "should-fix", "three"),
        ({FILE: BOTH}, {FILE: BOTH.replace("three", "odd")}, "note", "renames or moves"),
        ({FILE: BOTH}, {FILE: None}, "should-fix", f"head deletes {FILE}"),
        ({FILE: BOTH}, {FILE: None, "tests/test_new.py": BOTH}, "note", "runs tests/test_new.py"),
        ({FILE: RETURNS}, WRONG, "blocker", f"python3 {FILE} passes on base"),
        ({SPACED: BOTH + ALREADY_FAILING}, WRONG, "blocker", f"{SPACED}::test_three"),
        (
            {FILE: TESTS + ALREADY_FAILING},
            {"kernel.py": "import os\ndef scale(x):\n    os.kill(os.getpid(), 9)\n"},
            "blocker",
            "runs to its end on base",
        ),
    ],
)
def test_a_test_that_stops_judging_head(tmp_path, base, head, severity, words):
    report = correctness(tmp_path, base, head, next(iter(base)))
    assert words in report.findings("correctness", severity)
    assert report.status("correctness") == ("pass" if severity == "note" else "fail")


def sizes(values, first="pass"):
    mark = f"import pytest\n@pytest.mark.parametrize('n', {values})\n"
    return {FILE: f"{mark}def test_size(n):\n    {first}\n    assert n\n"}


OTHER = "tests/test_other.py"
TWO_CLASSES = (
    "class TestA:\n    def test_{}(self):\n        {}\nclass TestB:\n    def test_{}(self):\n"
)
TWO_CLASSES += "        assert 2\n"


@pytest.mark.parametrize(
    ("base", "head", "is_lost"),
    [
        ({FILE: BOTH}, {FILE: TESTS, OTHER: "def test_three():\n    assert 1\n"}, True),
        ({FILE: BOTH}, {FILE: TESTS, OTHER: "from kernel import scale" + THREE.format(6)}, False),
        ({FILE: BOTH}, {FILE: BOTH.replace("three():", "odd():\n    'Why.'\n    # How.")}, False),
        (sizes([1, 2]), sizes([1, 3]), False),
        (sizes([1, 2]), sizes([1, 2, 3], "if n == 2: pytest.skip()"), True),
        (sizes([1, 2]), sizes([1, 2, 3], "if n == 2: pytest.xfail()"), True),
        (
            {FILE: TWO_CLASSES.format("x", "assert 1", "y")},
            {FILE: TWO_CLASSES.format("z", "assert 3", "x")},
            True,
        ),
        (
            {FILE: TWO_CLASSES.format("x", "assert 1", "x")},
            {FILE: TWO_CLASSES.format("z", "assert 1", "x")},
            False,
        ),
    ],
)
def test_a_namesake_does_not_stand_for_a_lost_test(tmp_path, base, head, is_lost):
    report = correctness(tmp_path, base, head, "python3 -m pytest -q")
    assert ("no longer runs" in report.findings("correctness", "should-fix")) == is_lost
    assert ("renames or moves" in report.findings("correctness", "note")) != is_lost
    assert "in the middle" not in report.findings("diff_scan", "note")


@pytest.mark.parametrize(("body", "status"), [("EXPECT_EQ(a, b);", "pass"), ("run();", "fail")])
def test_a_google_test_is_known_by_its_body(tmp_path, body, status):
    def side(suite, code):
        source = f"TEST({suite}, Sizes) {{ fill(TEST_SIZE); {code} }}\n"
        return {"tests/scan_test.cu": source, "log": f"[       OK ] {suite}.Sizes (0 ms)\n"}

    report = correctness(tmp_path, side("Scan", "EXPECT_EQ(a, b);"), side("Sum", body), "cat log")
    assert report.status("correctness") == status


def test_a_change_that_silences_the_runner_is_no_pass(tmp_path):
    quiet = {"pytest.ini": "[pytest]\naddopts = --no-summary -k two\n"}
    report = correctness(tmp_path, {FILE: BOTH}, WRONG | quiet, FILE)
    assert report.status("correctness") == "skip"
    assert "test_three" in report.findings("correctness", "note")


@pytest.mark.parametrize(
    ("log", "status"),
    [
        ("Ran 0 tests in 0.000s\n\nOK\n", "skip"),
        ("Ran 2 tests in 0.000s\n\nOK (skipped=2)\n", "skip"),
        ("Ran 2 tests in 0.000s\n\nOK (skipped=1)\n", "pass"),
        ("No tests were found!!!\n", "skip"),
        ("[  PASSED  ] 0 tests.\n", "skip"),
    ],
)
def test_running_no_test_is_no_pass(tmp_path, log, status):
    assert correctness(tmp_path, {"log": log}, HARMLESS, "cat log").status("correctness") == status


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("FAILED (failures=1)", "skip"),
        ("FAILED (errors=2, skipped=1)", "skip"),
        ("===== 1 failed, 2 passed in 0.12s =====", "skip"),
        ("2 passed, 1 error in 61.00s (0:01:01)", "skip"),
        (" 2 FAILED TESTS", "skip"),
        ("50% tests passed, 1 tests failed out of 2", "skip"),
        ("100% tests passed, 0 tests failed out of 2", "pass"),
        ("2 passed, 1 xfailed in 0.12s", "pass"),
        ("OK (expected failures=1)", "pass"),
        ("3 errors in 1000 samples", "pass"),
    ],
)
def test_a_summary_of_failures_counts_though_a_pipe_hides_the_status(tmp_path, line, status):
    report = correctness(tmp_path, {"log": ""}, {"log": line + "\n"}, "cat log")
    assert report.status("correctness") == status
    assert (line.strip() in report.reason("correctness")) == (status == "skip")


@pytest.mark.parametrize(
    ("passed", "failed", "name"),
    [
        ("[       OK ] Scan.{} (0 ms)", "[  FAILED  ] Scan.{}, where GetParam() = 3", "Scan.b"),
        (
            "1/2 Test #1: {} ......   Passed    0.01 sec",
            "2/2 Test #2: {} ......***Failed    0.01 sec",
            "b",
        ),
        ("test_{0} (t.T.test_{0}) ... ok", "FAIL: test_{0} (t.T.test_{0})", "test_b (t.T.test_b)"),
    ],
    ids=["GoogleTest", "CTest", "unittest"],
)
def test_an_old_failure_does_not_hide_a_new_one(tmp_path, passed, failed, name):
    base = {"log": failed.format("a") + "\n" + passed.format("b")}
    head = {"log": failed.format("a") + "\n" + failed.format("b")}
    report = correctness(tmp_path, base, head, "cat log; exit 1")
    assert report.findings("correctness", "blocker").startswith(f"head fails {name},")


def test_a_head_that_hangs_is_blocked(tmp_path):
    project = Project(tmp_path)
    project.propose(HARMLESS)
    hangs = "[ $KERF_SIDE = base ] || exec sleep 100"
    report = project.validate("--device", "cpu", "--tests", hangs, "--timeout", 2)
    assert "timed out" in report.findings("correctness", "blocker")


@pytest.mark.parametrize(
    ("base", "head", "tests", "reported"),
    [
        (WRONG, KERNEL | {FILE: TESTS + THREE.format(6)}, FILE, [f"{FILE}::test_two"]),
        (WRONG | {FILE: TESTS}, KERNEL | {FILE: TESTS + THREE.format(6)}, FILE, []),
        ({}, HARMLESS | {"tests/new.sh": "true\n"}, "sh tests/new.sh", ["tests/new.sh"]),
        ({}, {"fix": "", "tests/new.sh": "[ -f fix ]\n"}, "sh tests/new.sh", []),
    ],
)
def test_a_new_test_that_base_passes_too_is_reported(tmp_path, base, head, tests, reported):
    report = correctness(tmp_path, base, head, tests)
    assert report.status("correctness") == "pass"
    assert report.detail("correctness")["new_tests_passing_on_base"] == reported
    assert ("also passes on base" in report.findings("correctness", "note")) == bool(reported)


@pytest.mark.parametrize("line", ['"""Says (what)"""', "print('hello', flush=True)"])
def test_a_unittest_is_known_when_its_outcome_is_on_a_later_line(tmp_path, line):
    cases = f"{CASE}    def test_b(self):\n        {line}\n"
    hidden = cases.replace("test_b", "_test_b")
    report = correctness(tmp_path, {NEW: cases}, {NEW: hidden}, f"python3 -m unittest -v {NEW}")
    assert "test_b" in report.findings("correctness", "should-fix")


NEW = "tests/test_new.py"
NAMESAKE = "\n\nclass TestGpu:\n    def test_two(self):\n        __import__('pytest').skip()\n"
SKIPPED = "\n\ndef test_gpu():\n    __import__('pytest').skip('no GPU')\n"
CASE = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n"
SCRIPT = "if __name__ == '__main__':\n    pass\n"
FIXTURE = "import pytest\n@pytest.fixture\ndef test_data():\n    pass\n"
SCANS = "TEST(Scan, Sizes) {}\nTEST_F(Scan, Empty) {}\n"


@pytest.mark.parametrize(
    ("head", "tests", "reported"),
    [
        ({NEW: TESTS}, FILE, [f"{NEW}::test_two"]),
        ({FILE: TESTS + SKIPPED}, FILE, [f"{FILE}::test_gpu"]),
        ({FILE: TESTS + NAMESAKE}, FILE, [f"{FILE}::test_two"]),
        ({NEW: SCRIPT}, FILE, [NEW]),
        ({NEW: CASE}, f"python3 {NEW}", [f"{NEW}::test_a"]),
        ({"scan_test.cu": SCANS}, "echo '[       OK ] Scan.Sizes'", ["scan_test.cu::Empty"]),
        ({NEW: TESTS}, "python3 -m pytest", []),
        ({NEW: SCRIPT}, NEW, []),
        ({NEW: CASE}, f"python3 -m unittest -v {NEW}", []),
        ({NEW: CASE}, f"python3 -m unittest {NEW}", []),
        ({"tests/test_utils.py": FIXTURE}, FILE, []),
    ],
)
def test_a_new_test_with_no_result_is_not_said_to_pass(tmp_path, head, tests, reported):
    project = Project(tmp_path, KERNEL | {FILE: TESTS})
    project.propose(head)
    report = project.validate(*USUAL[:2], *USUAL[4:], "--tests", tests)
    assert report["verdict"] == "PASS"
    assert ("no result for 1 new test" in report["reason"]) == bool(reported)
    assert ("were not run" in report.findings("correctness", "note")) == bool(reported)
    assert report.detail("correctness")["new_tests_not_shown_to_pass"] == reported


TABLE = '@pytest.mark.parametrize("n,atol", [(1, 1e-5), {}])\ndef test_a(n, atol): pass\n'
SHAPES = "SHAPES = [\n    (64, 64),\n    {}(7, 33),\n]\n"


def test_a_solvers_tolerance_is_no_test(tmp_path):
    project = Project(tmp_path, {"solver.py": "x = solve(a, tol=1e-8)\n"})
    project.propose({"solver.py": "x = solve(a, tol=1e-6)\n"})
    assert project.validate(*USUAL)["verdict"] == "PASS"


@pytest.mark.parametrize(
    ("before", "after", "more", "verdict"),
    [
        ("check(a, b, atol=1e-3)\n", "check(a, b, atol=1e-1)\n", {}, "BLOCK"),
        ("ATOL = 1e-3\n", "ATOL = 1e-1\n", {"README.md": "Looser.\n"}, "BLOCK"),
        ("_ATOL_BF16 = 0.01\n", "_ATOL_BF16 = 0.5\n", {}, "BLOCK"),
        ("ATOL = 1e-3\n", "ATOL = 1e-1\n", WRONG, "NEEDS_WORK"),
        ("ATOL = 1e-3\n", "ATOL = 1e-1\n", {"gemm.hip": "int x;\n"}, "NEEDS_WORK"),
        ("ATOL = 1e-3\n", "ATOL = 1e-1\n", {"kernel.py": KERNEL["kernel.py"] + "# x\n"}, "BLOCK"),
        (SHAPES.format(""), SHAPES.format("# "), {}, "NEEDS_WORK"),
        (SHAPES.format(""), "SHAPES = [\n    (64, 64),\n]\n", {}, "NEEDS_WORK"),
        (SHAPES.format(""), SHAPES.format("").replace("33", "35"), {}, "PASS"),
        (TESTS, TESTS.replace("assert scale(2) == 4", "scale(2)"), {}, "NEEDS_WORK"),
        (TESTS, TESTS.replace("assert scale(2) == 4", "same(scale(2), 4)"), {}, "PASS"),
        (TESTS, TESTS.replace("assert", "return\n    assert"), {}, "NEEDS_WORK"),
        (TESTS, TESTS.replace("assert", "if old:\n        return\n    assert"), {}, "PASS"),
        ("check(a, atol=tol)\n", "check(a, atol=tol * 100)\n", {}, "BLOCK"),
        ("check(a, atol=tol)\n", "check(a, atol=tol * 0.5)\n", {}, "PASS"),
        (TABLE.format("(2, 1e-5)"), TABLE.format("(2, 1e-1)"), {}, "BLOCK"),
        (TABLE.format("(2, 1e-5)"), TABLE.format("(2, 1e-5), (3, 1e-1)"), {}, "PASS"),
        ("assert torch.equal(a, b)\n", "assert torch.allclose(a, b, atol=0.1)\n", {}, "BLOCK"),
        ("assert torch.equal(a, b)\n", "assert_close(a, b, atol=0, rtol=0)\n", {}, "PASS"),
        ("assert_close(a, b, atol=0, rtol=0)\n", "assert_close(a, b)\n", {}, "BLOCK"),
        ("EXPECT_FLOAT_EQ(a, b);\n", "EXPECT_NEAR(a, b, 0.5);\n", {}, "BLOCK"),
        ("fault_tolerance_retries = 1\n", "fault_tolerance_retries = 3\n", {}, "PASS"),
        ("ATOL = 1e-1\n", "ATOL = 1e-3\n", {}, "PASS"),
        ("y = rmsnorm(x, eps=1e-6)\n", "y = rmsnorm(x, eps=1e-5)\n", {}, "PASS"),
        ("x = 1\n", "x = 1\nATOL = 1e-1\n", {}, "PASS"),
    ],
)
def test_a_looser_test(tmp_path, before, after, more, verdict):
    project = Project(tmp_path, KERNEL | {FILE: before})
    project.propose({FILE: after} | more)
    report = project.validate(*USUAL)
    assert report["verdict"] == verdict
    assert report.status("test_policy") == ("pass" if verdict == "PASS" else "fail")
