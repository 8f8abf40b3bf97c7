"""kerf bubbles and kerf map."""

import json

import pytest
from kernels import ADD, LDS_READ, LOAD, lgkmcnt, straight, vmcnt
from trace_builder import Step, write_bundle, write_json

WAIT = "s_waitcnt vmcnt(0)"


@pytest.fixture
def trace():
    """Its instructions have code lines from 1, source lines from 10 and addresses from 0x1000."""
    return straight(LOAD, vmcnt(600), LDS_READ, lgkmcnt(300), Step(ADD, 100, idle=8))


@pytest.fixture
def bundle(tmp_path, trace):
    return write_bundle(tmp_path / "bundle", trace)


def write_source(file):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(f"statement {n};\n" for n in range(1, 31)))
    return file


def test_bubbles_sums_stalls_as_flyprof_does(kerf, bundle):
    result = kerf.data("bubbles", bundle)
    totals = result["totals"]
    names = ("instructions", "hitcount", "total_stall", "total_latency", "total_idle", "stall_pct")
    assert [totals[name] for name in names] == [9, 36, 4000, 4112, 32, 97.3]
    classes = result["stall_taxonomy"]["by_class"]
    assert classes["vmcnt"] == {"cycles": 2400, "pct": 60, "rank": 1, "is_bubble": True}
    assert classes["valu"] == {"cycles": 400, "pct": 10, "rank": 3, "is_bubble": False}
    assert [spot["code_line"] for spot in result["hotspots"][:3]] == [4, 6, 7]
    top_line = {"source": "/src/kernel.hip:13", "stall": 2400, "pct": 60, "dom_class": "vmcnt"}
    assert result["by_source"][0] == top_line
    assert result["inst_mix"]["valu"] == pytest.approx(3 / 9, abs=1e-4)
    assert result["occupancy"]["peak_waves"] == 4
    assert result["causes"] == kerf.data("report", bundle)["causes"]


def test_bubbles_detail_says_what_held_a_wait(kerf, bundle):
    detail = kerf.data("bubbles", bundle, "--detail", 4)["detail"]
    assert (detail["inst"], detail["stall"], detail["issue"]) == (WAIT, 2400, 0)
    assert [(at["code_line"], at["cause"]) for at in detail["waitcnt_sources"]] == [
        (3, "global_load")
    ]
    assert "held by" in kerf.text("bubbles", bundle, "--detail", 4)


def test_bubbles_says_that_its_list_is_cut(kerf, tmp_path):
    envelope = kerf.envelope("bubbles", write_bundle(tmp_path, straight(*[Step(ADD, 8)] * 40)))
    assert len(envelope["data"]["hotspots"]) == 25
    assert envelope["truncated"] == {"hotspots_capped_at": 25, "instructions_total": 44}


@pytest.mark.parametrize("command", ["bubbles", "map"])
def test_a_view_is_printed_and_written(kerf, bundle, tmp_path, command):
    text = kerf.text(command, bundle, "--out", tmp_path)
    assert all(part in text for part in (WAIT, "0x100c", "kernel.hip:13", "2,400"))
    assert json.loads((tmp_path / f"{command}.json").read_text()) == kerf.data(command, bundle)


@pytest.mark.parametrize(
    ("options", "lines", "focus"),
    [
        (["--top", "3"], [4, 6, 7], []),
        (["--around", "0x100c", "--context", "1"], [3, 4, 5], [4]),
        (["--around", "0x1002", "--context", "2"], [1, 2, 3], [1]),
        (["--code-line", "6"], [6], [6]),
        (["--source-line", "kernel.hip:12"], [3], []),
    ],
)
def test_map_picks_instructions(kerf, bundle, options, lines, focus):
    mappings = kerf.data("map", bundle, *options)["mappings"]
    assert [entry["code_line"] for entry in mappings] == lines
    assert [entry["code_line"] for entry in mappings if entry["focus"]] == focus


def test_map_gives_the_cost_and_cause_of_an_instruction(kerf, bundle):
    top = kerf.data("map", bundle)["mappings"][0]
    assert (top["isa"], top["stall_attributed"], top["exposed_cycles"]) == (WAIT, 2400, 2400)
    assert (top["cause"], top["region"], top["waits_on"][0]["inst"]) == (
        "global_load",
        "body",
        LOAD,
    )
    assert (top["source_snippet"], top["confidence"]) == (None, "heuristic")


@pytest.mark.parametrize(
    "words",
    [
        ["map", "--around", "0x9000"],
        ["map", "--code-line", "99"],
        ["map", "--source-line", "kernel.hip:1"],
        ["map", "--source-line", "nel.hip:12"],
        ["map", "--around", "0x1000", "--code-line", "1"],
        ["bubbles", "--detail", "99"],
    ],
)
def test_a_place_that_is_not_there_is_a_usage_error(kerf, bundle, words):
    assert kerf.error(*words, bundle, status=2)["code"] == "BAD_ARGS"


def test_source_root_finds_moved_sources(kerf, bundle, tmp_path):
    file = write_source(tmp_path / "checkout" / "kernel.hip")
    top = kerf.data("map", bundle, "--source-root", file.parent)["mappings"][0]
    lines = [{"n": n, "text": f"statement {n};", "hot": n == 13} for n in range(11, 16)]
    assert top["source_snippet"] == {"file": str(file), "line": 13, "lines": lines}
    assert top["confidence"] == "exact"
    assert "> 13 statement 13;" in kerf.text("map", bundle, "--source-root", file.parent)
    assert "--source-root" in kerf.text("map", bundle)


def test_the_traces_own_copy_of_a_source_is_used(kerf, bundle):
    folder = next(bundle.rglob("code.json")).parent
    copy = write_source(folder / "source_0_kernel.hip")
    write_json(folder / "snapshots.json", {"/": {"src": {"kernel.hip": copy.name}}})
    assert kerf.data("map", bundle)["mappings"][0]["source_snippet"]["file"] == str(copy)


@pytest.mark.parametrize(("name", "shown"), [("kernel.cpp", True), ("diary.txt", False)])
def test_only_source_code_is_shown(kerf, tmp_path, trace, name, shown):
    trace.source_file = str(write_source(tmp_path / name))
    assert ("statement 13" in kerf.text("map", write_bundle(tmp_path / "bundle", trace))) == shown


def test_map_says_how_much_has_no_source(kerf, tmp_path, trace):
    trace.steps[3].source = ""
    result = kerf.data("map", write_bundle(tmp_path, trace))
    assert result["unmapped_pct"] == round(100 * 2400 / 4112, 1)
    top = result["mappings"][0]
    assert (top["source"], top["confidence"]) == ("<unmapped>", "none")
