"""A damaged file gets an error that names it, or a skip that the report shows."""

import csv
import gzip
import json
import os
import random
import re

import pytest
from kernels import LOAD, STORE, looped, plain, straight, vmcnt
from reports import checks
from trace_builder import Launches, Step, write_bundle

DAMAGE = {
    "cut off": lambda data: data[: len(data) - 25],
    "empty": lambda _: b"",
    "binary": lambda _: bytes(range(256)),
    "another document": lambda _: b"[1, 2, 3]",
    "too deep": lambda _: b'{"deep":' + b"[" * 100_000 + b"]" * 100_000 + b"}",
}
COMPANIONS = ["se0_sm0_sl0_wv0.json", "occupancy.json", "filenames.json"]
TABLES = ["discover_kernel_trace.csv", "discover_agent_info.csv"]


@pytest.fixture
def bundle(tmp_path):
    return write_bundle(tmp_path, plain(), Launches([900, 1000, 1400]))


def damaged(bundle, name, change):
    file = next(bundle.rglob(name))
    file.write_bytes(change(file.read_bytes()))
    return file


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_listing_is_an_error_that_names_it(kerf, bundle, damage):
    file = damaged(bundle, "code.json", DAMAGE[damage])
    error = kerf.error("report", bundle, status=65)
    assert str(file) in error["message"] and error["help"]


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", COMPANIONS + TABLES)
def test_a_damaged_companion_is_a_skip_that_the_report_shows(kerf, bundle, name, damage):
    file = damaged(bundle, name, DAMAGE[damage])
    result = kerf.data("report", bundle)
    assert [entry["file"] for entry in result["skipped"]] == [str(file)]
    assert checks(result)["skipped_files"] == "warning"
    assert name in kerf.text("report", bundle)


@pytest.mark.parametrize("name", TABLES)
def test_a_damaged_file_that_the_user_named_is_an_error(kerf, bundle, name):
    file = damaged(bundle, name, DAMAGE["cut off"])
    assert f"{file}: line " in kerf.error("report", bundle, file, status=65)["message"]


def test_an_error_in_text_goes_to_stderr_with_its_place(kerf, bundle):
    file = damaged(bundle, "code.json", lambda data: data.replace(b"8000,8000", b"8000,8001"))
    result = kerf.run("report", bundle)
    assert (result.returncode, result.stdout) == (65, "")
    assert all(part in result.stderr for part in (str(file), "/code/4", "Stall is above Latency"))


def test_the_limit_on_nesting_is_stated(kerf, bundle):
    damaged(bundle, "code.json", DAMAGE["too deep"])
    assert "64" in kerf.error("report", bundle, status=65)["message"]


def test_a_file_past_the_size_limit_is_refused_unread(kerf, bundle):
    file = next(bundle.rglob("code.json"))
    os.truncate(file, (2 << 30) + 1)
    error = kerf.error("report", bundle, status=65)
    file.unlink()
    assert error["code"] == "PAST_LIMIT" and str(file) in error["message"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("notes.txt", b"hello", "none of the profiler files"),
        ("nothing.csv", b"", "empty"),
        ("trace.gz", gzip.compress(b"{}", mtime=0), "compressed"),
        ("times.csv", "Kernel_Name,Grid_Size_X".encode("utf-16"), "UTF-16"),
        ("shader_engine_0.att", b"\x01\x02", "raw thread trace"),
        ("wave.json", b'{"num_insts": 1}', "one wave"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_file_is_told_what_it_is(kerf, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    error = kerf.error("report", tmp_path / name, status=65)
    assert name in error["message"] and cause in error["message"]


@pytest.mark.parametrize("name", ["absent", "."])
def test_a_path_with_nothing_in_it_exits_66(kerf, tmp_path, name):
    assert str(tmp_path) in kerf.error("report", tmp_path / name, status=66)["message"]


def test_a_link_back_up_the_tree_is_followed_once(kerf, bundle):
    (bundle / "att" / "again").symlink_to(bundle)
    assert kerf.data("report", bundle)["other_traces"] == []


def mutated(data, chance):
    """Most changes keep the syntax whole, so that they get past the parser."""
    if chance.random() < 0.25:
        at = chance.randrange(len(data))
        return data[:at] + chance.randbytes(chance.randrange(3)) + data[at + chance.randrange(9) :]
    for _ in range(chance.randint(1, 3)):
        number = chance.choice(list(re.finditer(rb"\d+", data)))
        value = chance.choice(
            [0, 0, 1, 3, 255, -1, 2**31, 2**32 - 1, 2**42, 2**62, 2**64, 0.5, "null"]
        )
        data = data[: number.start()] + str(value).encode() + data[number.end() :]
    return data


@pytest.mark.parametrize("name", ["code.json", *COMPANIONS, *TABLES])
def test_no_mutation_crashes(kerf, tmp_path, name):
    """KERF_MUTATIONS=10000 makes a longer search of it."""
    trace = looped(LOAD, vmcnt(900), Step("s_barrier", 50), STORE, iterations=2).mirror()
    file = next(write_bundle(tmp_path, trace, Launches([900, 1000])).rglob(name))
    original = file.read_bytes()
    for seed in range(int(os.environ.get("KERF_MUTATIONS", "100"))):
        chance = random.Random(seed)
        file.write_bytes(mutated(original, chance))
        command = chance.choice(["report", "report", "bubbles", "map"])
        result = kerf.run("--json", command, tmp_path)
        assert result.returncode in (0, 65, 66), (seed, result.stdout, result.stderr)
        assert json.loads(result.stdout)["ok"] == (result.returncode == 0)


def save_again(file, encoding="utf-8", title=(), cell=str, **dialect):
    rows = list(csv.reader(file.read_text().splitlines()))
    with file.open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream, **dialect).writerows([*title, *(map(cell, row) for row in rows)])


@pytest.mark.parametrize(
    "how",
    [
        {"encoding": "utf-8-sig", "lineterminator": "\r\n"},
        {"delimiter": ";"},
        {"delimiter": "\t"},
        {"title": [["Tuesday's run"], []]},
        {"cell": lambda text: f"{int(text):,}" if text.isdigit() else text},
    ],
)
def test_tables_as_spreadsheets_save_them_give_the_same_answer(kerf, bundle, how):
    before = kerf.data("report", bundle)
    for name in TABLES:
        save_again(bundle / name, **how)
    after = kerf.data("report", bundle)
    for part in ("gpu", "launch", "timing", "occupancy", "roofline", "checks"):
        assert after[part] == before[part]


def test_timestamps_that_a_spreadsheet_rounded_are_not_taken_for_zero_time(kerf, bundle):
    save_again(bundle / TABLES[0], cell=lambda text: re.sub(r"^1\d{15}$", "1.00000E+15", text))
    result = kerf.data("report", bundle)
    assert result["timing"] is None
    assert "a spreadsheet has rounded it" in result["skipped"][0]["reason"]


ODD_NAME = "k\x1b[31m\x9b1m\r\n# <b>x</b> [a](b) `c` | d"


@pytest.mark.parametrize("command", [["report", "--full"], ["bubbles"], ["map"]])
def test_names_stay_text(kerf, tmp_path, command):
    trace = straight(Step("s_nop 0 " + ODD_NAME, 900, source=f"/src/{ODD_NAME}.hip:3"))
    trace.kernel = ODD_NAME
    write_bundle(tmp_path, trace)
    text, markdown = (
        kerf.run("-f", form, *command, tmp_path).stdout for form in ("text", "markdown")
    )
    for output in (text, markdown):
        assert "[31m" in output
        assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", output)
    assert r"# &lt;b>x&lt;/b> \[a\](b) \`c\` \| d" in markdown
    assert not re.search(r"<b>|[^\\]\[a|^# &lt;", markdown, re.MULTILINE)
    assert kerf.data(*command, tmp_path)["kernel"] == ODD_NAME


def test_a_name_in_an_error_stays_text(kerf, tmp_path):
    result = kerf.run("report", tmp_path / "a\x1b[31mb")
    assert result.returncode == 66 and "a [31mb" in result.stderr
