"""kerf diff on two Loom reports, and the rules of --fail-on."""

import json

import pytest
from loom_reports import MISSING, edited, entry, report, save, sidecar, wait, wrapped

U64 = 2**64 - 1
ALL_GATES = ("--fail-on", "spills,occupancy,private")


@pytest.fixture
def paths(tmp_path):
    return lambda *sides: [save(tmp_path / f"{i}.json", side) for i, side in enumerate(sides)]


@pytest.fixture
def diff(kerf, paths):
    return lambda before, after, *options, status=0: kerf.data(
        "diff", *paths(before, after), *options, status=status
    )


def built(*entries, **tables):
    return wrapped(report(list(entries) or None, **tables))


def spilling(count, name="attention"):
    return entry(name, allocation_spill_count=count)


def test_functions_pair_by_name_in_byte_order(diff):
    before = built(entry("b"), entry("é"), entry("gone"), entry("Z", vgprs=200))
    after = built(entry("Z", vgprs=168), entry("new"), entry("é"), spilling(None, "b"))
    data = diff(before, after)
    assert data["verdict"]["outcome"] == "changed"
    rows = {row["function"]: row for row in data["functions"]}
    assert [(name, row["change"]) for name, row in rows.items()] == [
        ("Z", "changed"),
        ("b", "changed"),
        ("gone", "removed"),
        ("new", "added"),
        ("é", "unchanged"),
    ]
    assert rows["Z"]["delta"]["vector_registers"] == -32
    assert (rows["b"]["delta"]["spills"], rows["b"]["delta"]["code_bytes"]) == (None, 0)
    assert (rows["gone"]["after"], rows["new"]["before"]) == (None, None)
    assert list(rows["new"]["delta"].values()) == [None] * 11


def test_deltas_take_65_bits(kerf, diff, paths):
    low, high = (built(entry(code_byte_count=n), waits=[wait(drained_count=n)]) for n in (0, U64))
    for before, after, delta in ((low, high, U64), (high, low, -U64)):
        data = diff(before, after)
        assert data["functions"][0]["delta"]["code_bytes"] == delta
        assert data["waits"][0]["delta"]["drained_count"] == delta
        assert f"{delta:+}" in kerf.text("diff", *paths(before, after))


def test_waits_pair_by_function_counter_and_reason(diff):
    before = built(waits=[wait(), wait(counter="smem")])
    after = built(waits=[wait(reason="amdgpu.barrier"), wait(full_drain_count=1)])
    added, changed, removed = diff(before, after)["waits"]
    assert (added["reason"], added["before"]) == ("amdgpu.barrier", None)
    assert (changed["delta"]["full_drain_count"], changed["delta"]["drained_count"]) == (-2, None)
    assert (removed["counter"], list(removed["delta"].values())) == ("smem", [None] * 9)
    assert diff(built(waits=[]), built(waits=[]))["waits"] == []
    uncollected = edited(built(), {"/document/wait_reason_summary_rows": MISSING})
    assert diff(uncollected, built())["waits"] is None


@pytest.mark.parametrize(
    "faulty",
    [
        built(entry(None)),
        built(entry("")),
        built(entry(), entry()),
        built(waits=[wait(), wait()]),
        built(waits=[wait(reason=None)]),
        built(waits=[wait(action_count="1")]),
        edited(built(), {"/document/entries": None, "/document/status/code": 3}),
    ],
)
def test_what_cannot_be_paired_is_an_error(kerf, paths, faulty):
    uncollected = edited(built(), {"/document/wait_reason_summary_rows": MISSING})
    assert "1.json" in kerf.error("diff", *paths(uncollected, faulty), status=65)["message"]


def test_a_fault_in_a_table_that_a_diff_does_not_use_is_no_error(diff):
    after = edited(built(), {"/document/residency_constraints/count": 9})
    assert diff(built(), after)["verdict"]["outcome"] == "unchanged"


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"/target": "gfx1100"}, "gfx1100"),
        ({"/processor_mode": "compute_unit"}, "processor mode"),
        ({"/document/backend": "amdgpu-hsaco"}, "backend"),
        ({"/document/target_key": "gfx11-generic"}, "target_key"),
        ({"/document/mode": "summary"}, "summary"),
        ({"/document/mode": MISSING}, "mode"),
    ],
)
def test_another_target_or_mode_is_never_comparable(diff, changes, named):
    data = diff(built(), edited(built(), changes), "--across-compilers", status=3)
    assert (data["verdict"]["outcome"], data["functions"]) == ("not_comparable", [])
    assert named in data["verdict"]["reason"]


def test_two_nulls_agree_but_two_gaps_do_not(diff):
    for value, status in ((None, 0), (MISSING, 3)):
        side = edited(built(), {"/document/backend": value})
        diff(side, side, status=status)


@pytest.mark.parametrize(
    "sides",
    [
        (built(), wrapped(report(), compiler="newer")),
        (built(), sidecar(report())),
        (report(), report()),
    ],
)
def test_another_or_an_unknown_compiler_needs_the_flag(diff, sides):
    assert "--across-compilers" in diff(*sides, status=3)["verdict"]["reason"]
    assert diff(*sides, "--across-compilers")["verdict"]["outcome"] == "unchanged"


NO_OCCUPANCY = entry(target_resources={})


@pytest.mark.parametrize(
    ("before", "after", "worse", "unjudged"),
    [
        ([spilling(5)], [spilling(5)], [], []),
        ([spilling(5)], [spilling(4)], [], []),
        ([spilling(5)], [spilling(6)], ["spills"], []),
        ([entry()], [entry(), spilling(1, "new")], ["spills"], []),
        ([entry()], [entry(), entry("new", tiers=(3, 4))], [], []),
        ([entry(), spilling(None, "old")], [entry()], [], []),
        ([spilling(None)], [spilling(0)], [], []),
        ([spilling(None)], [spilling(1)], [], ["spills"]),
        ([spilling(0)], [spilling(None)], [], ["spills"]),
        ([entry()], [entry(private_memory_bytes=4)], ["private"], []),
        ([entry()], [entry(tiers=(3, 4))], ["occupancy"], []),
        ([entry(tiers=(3, 4))], [entry()], [], []),
        ([entry()], [NO_OCCUPANCY], [], ["occupancy"]),
        ([entry()], [NO_OCCUPANCY | {"allocation_spill_count": 1}], ["spills"], ["occupancy"]),
    ],
)
def test_fail_on_trips_only_for_what_got_worse(diff, before, after, worse, unjudged):
    status = 1 if worse else 3 if unjudged else 0
    verdict = diff(built(*before), built(*after), *ALL_GATES, status=status)["verdict"]
    assert [finding["gate"] for finding in verdict["worse"]] == worse
    assert [finding["gate"] for finding in verdict["unjudged"]] == unjudged


def test_only_the_named_gates_and_kernels_count(kerf, diff, paths):
    sides = built(), built(entry(), spilling(1, "new"))
    diff(*sides)
    diff(*sides, "--fail-on", "private")
    diff(*sides, *ALL_GATES, "--kernel", "attention")
    assert diff(*sides, *ALL_GATES, "--kernel", "new", status=1)["waits"] == []
    kerf.error("diff", *paths(*sides), "--kernel", "neither", status=66)


def test_a_failed_compile_passes_no_gate(diff):
    failed = edited(built(), {"/document/status/code": 3, "/document/entries": {"count": 0}})
    assert diff(built(), failed, *ALL_GATES, status=3)["verdict"]["outcome"] == "undecided"


def test_out_saves_the_document(diff, tmp_path):
    data = diff(built(), built(), "--out", tmp_path / "out")
    assert json.loads((tmp_path / "out" / "diff.json").read_text()) == data


def test_usage_errors(kerf, paths, tmp_path):
    before, after = paths(built(), built())
    profile = tmp_path / "a_kernel_stats.csv"
    profile.write_text("Name,Calls\n")
    for words, named in [
        ((before, profile), "is a profile"),
        ((profile, after), "is a profile"),
        ((before, after, "--fail-on", "spill"), "'spill'"),
        ((before, after, "--margin", 5), "--margin"),
        ((profile, profile, "--fail-on", "spills"), "--fail-on"),
    ]:
        assert named in kerf.error("diff", *words, status=2)["message"]
    kerf.error("diff", before, tmp_path / "absent.json", status=66)
    kerf.error("diff", tmp_path / "absent.o", tmp_path / "gone.o", *ALL_GATES, status=66)
