"""kerf inspect on Loom's compile reports."""

import json

import pytest
from loom_reports import (
    MISSING,
    at,
    bank_group,
    constraints,
    edited,
    entry,
    report,
    save,
    sidecar,
    wait,
    wrapped,
)

ENTRY = "/entries/rows/0"
RESIDENCY = ENTRY + "/target_resources/residency"
VGPR = "/residency_constraints/rows/1"
LDS = "/residency_constraints/rows/2"
CUT = "/reduction_units_to_next_better_tier"
WAIT = "/wait_reason_summary_rows/rows/0"
EXPANSIONS = "/source_low/selection_summaries"
GROUPS = "/source_low/memory/bank_service_groups"
ROUNDS = GROUPS + "/0/summary/structural"
CLIFF = "amdgpu.residency_cliff"
BANKS = "amdgpu.lds_bank_service"
U64 = 2**64 - 1


@pytest.fixture
def inspect(kerf, tmp_path):
    return lambda document, *options: kerf.data(
        "inspect", save(tmp_path / "loom.json", document), *options
    )


def kinds(data):
    return [suggestion["kind"] for suggestion in data["suggestions"]]


@pytest.mark.parametrize(
    ("contain", "root", "compiler"),
    [(dict, "", None), (sidecar, "/compile_report", None), (wrapped, "/document", "c0ffee")],
)
def test_every_container_gives_the_same_evidence(inspect, contain, root, compiler):
    data = inspect(contain(report()))
    assert data["inputs"][0]["compiler"] == compiler
    (kernel,) = data["kernels"]
    expected = {"name": "attention", "arch": "gfx1151", "code_bytes": 9000, "spills": 0}
    expected |= {"scalar_registers": 78, "vector_registers": 237, "local_bytes": 61952}
    assert kernel | expected == kernel
    occupancy = kernel["occupancy"]
    assert (occupancy["waves_per_simd"], occupancy["percent"]) == (6, 37)
    assert occupancy["limiters"] == ["registers", "lds"]
    assert (kernel["waits"][0]["action_count"], kernel["waits"][0]["drained_count"]) == (12, None)
    assert kernel["expansions"][0]["instructions"] == 40
    assert kernel["expansions"][0]["maximum_emitted_low_op_count"] is None
    assert kinds(data) == [CLIFF, BANKS]
    cliff, banks = data["suggestions"]
    assert list(cliff["evidence"]) == [VGPR, LDS, RESIDENCY]
    for pointer, value in (cliff["evidence"] | banks["evidence"]).items():
        assert value == at(report(), pointer)
    assert [cite["pointer"] for cite in banks["cites"]] == [root + GROUPS + "/0"]
    for words in ("k_tile", "4 of 6", "24 extra", "not cycles", "unproven", "residency and timing"):
        assert words in banks["action"]


def test_the_marks_of_a_container_may_come_late(kerf, tmp_path):
    path = tmp_path / "sorted.json"
    path.write_text(json.dumps(report([entry(f"k{i}") for i in range(200)]), sort_keys=True))
    assert path.read_text().index("loom.compile_report") > 65536
    assert "200 kernels" in kerf.text("inspect", path)


GEMM = report(
    [entry("gemm", 256, 256, 55328, (4, 5), 1)],
    constraints("gemm", (256, 5, None), (55328, 4, 12320), 16),
)
NO_POOLS = {VGPR + "/pool_units": MISSING, LDS + "/pool_units": MISSING}


@pytest.mark.parametrize(
    ("document", "said", "tiers", "cuts"),
    [
        (report(), 7, (6, 9), [(69, 168), (18944, 43008)]),
        (GEMM, 5, (4, 6), [(16, 240), (12320, 43008)]),
        (edited(GEMM, NO_POOLS), 5, (4, 6), [(16, 240), (12320, 43008)]),
        (edited(GEMM, {"/target_key": "gfx11-generic"}), 5, (4, 6), [(16, 240), (12320, 43008)]),
    ],
)
def test_an_unreachable_tier_gives_way_to_the_next(inspect, document, said, tiers, cuts):
    data = inspect(document)
    tier = data["kernels"][0]["occupancy"]["next_tier"]
    assert (tier["waves_per_simd"], tier["workgroups"]) == (tiers[1], 3)
    assert [(cut["reduction"], cut["ceiling"]) for cut in tier["cuts"]] == cuts
    action = data["suggestions"][0]["action"]
    assert f"amdgpu.vgpr by {cuts[0][0]} registers/subgroup (to at most {cuts[0][1]})" in action
    assert f"together to go from {tiers[0]} to {tiers[1]} waves" in action
    assert f"tier, {said}, is unreachable" in action
    assert "need not be faster" in action


def test_a_reachable_tier_stands(inspect):
    rows = constraints(lds=(1024, 16, None), slots=16)
    action = inspect(report([entry(threads=128, limiting=1)], rows))["suggestions"][0]["action"]
    assert "amdgpu.vgpr by 21 registers/subgroup (to at most 216) to go from 6 to 7" in action
    assert "unreachable" not in action


def test_a_tier_is_unchecked_without_the_workgroup_size(inspect):
    document = edited(report(), {ENTRY + "/workload": MISSING})
    action = inspect(document)["suggestions"][0]["action"]
    assert "from 6 to 7" in action
    assert "unchecked" in action
    assert "from 6 to 9" in inspect(document, "--block", 384)["suggestions"][0]["action"]


def test_no_cut_is_suggested_where_no_workgroup_more_fits(kerf, tmp_path):
    rows = constraints(vgpr=(140, 10, 20), lds=(1024, 16, None), slots=12)
    document = report([entry(threads=768, tiers=(12, 16), limiting=1)], rows, groups=[])
    envelope = kerf.envelope("inspect", save(tmp_path / "full.json", document))
    assert envelope["data"]["suggestions"] == []
    assert "no further workgroup" in envelope["warnings"][0]


def test_occupancy_counts_whole_workgroups(inspect):
    occupancy = inspect(report([entry(tiers=(7, 8))]))["kernels"][0]["occupancy"]
    assert (occupancy["waves_per_simd"], occupancy["compiler_waves_per_simd"]) == (6, 7)
    assert occupancy["compiler_differs"][0]["cause"] == "whole_workgroups"
    assert inspect(report(), "--block", 128)["kernels"][0]["occupancy"]["waves_per_simd"] == 2


def test_cu_mode_has_two_simds(inspect):
    rows = constraints(vgpr=(237, 6, 21), lds=(1024, 16, None), slots=16)
    document = report([entry(threads=128, limiting=1)], rows)
    data = inspect(wrapped(document, processor_mode="compute_unit"))
    assert "from 6 to 8" in data["suggestions"][0]["action"]


def test_bank_figures_are_the_entrys_or_else_the_groups_sum(inspect):
    def banks(document):
        kernel = inspect(document)["kernels"][0]
        return [value for key, value in kernel.items() if key.startswith("bank_")]

    assert banks(report()) == [16, 2, 4, 24]
    own = {"bank_service": {"modeled_packet_count": 99}}
    assert banks(report([entry(source_low_memory=own)])) == [99, 2, 4, 24]
    assert banks(edited(report(), {ROUNDS: MISSING})) == [16, 2, None, None]
    assert banks(report(groups=[bank_group("other")])) == [None] * 4


@pytest.mark.parametrize("value", [MISSING, None, "7", -1, 7.0, True, {}])
def test_an_entrys_bad_value_is_unknown(inspect, value):
    data = inspect(edited(report(), {ENTRY + "/allocation_spill_count": value}))
    assert data["kernels"][0]["spills"] is None
    assert "allocation_spill_count" in data["facts"]["/kernels/0/spills"]["unknown"]


@pytest.mark.parametrize(
    ("barriers", "width"),
    [
        ("barrier_count", {"packet_bank_words": 2, "bank_word_bytes": 4}),
        ("execution_barrier_count", {"packet_bytes": 8}),
    ],
)
def test_renamed_fields_are_read_under_both_names(inspect, barriers, width):
    group = bank_group() | {"model": {"evidence": "public-vendor-documentation"} | width}
    data = inspect(report([entry(static_instruction_mix={barriers: 5})], groups=[group]))
    assert data["kernels"][0]["barrier_count"] == 5
    assert "8 bytes a lane" in data["suggestions"][1]["action"]


def test_counts_take_all_64_bits(inspect):
    document = report([entry(code_byte_count=U64)], waits=[wait(drained_count=U64)])
    kernel = inspect(document)["kernels"][0]
    assert kernel["code_bytes"] == kernel["waits"][0]["drained_count"] == U64


def test_not_collected_is_not_empty(inspect):
    empty = inspect(report(rows=[], waits=[], groups=[]))
    assert empty["kernels"][0]["waits"] == []
    assert (empty["residency_available"], empty["bank_service_available"]) == (True, True)
    tables = ("/residency_constraints", "/wait_reason_summary_rows", "/source_low")
    for nothing in (None, MISSING):
        data = inspect(edited(report(), dict.fromkeys(tables, nothing)))
        assert (data["kernels"][0]["waits"], data["kernels"][0]["expansions"]) == (None, None)
        assert (data["residency_available"], data["bank_service_available"]) == (False, False)


@pytest.mark.parametrize(
    ("changes", "left"),
    [
        ({"/target_family": "AMDGPU", "/entries/count": MISSING}, [CLIFF, BANKS]),
        ({EXPANSIONS + "/count": 9, GROUPS + "/0/source_root": MISSING}, [CLIFF, BANKS]),
        ({GROUPS + "/0/model/evidence": "public-vendor-documentation"}, [CLIFF, BANKS]),
        ({"/target_family": "spirv"}, []),
        ({"/status/code": 3, GROUPS: 5, VGPR + CUT: 999}, []),
        ({"/status/code": 3, "/entries": MISSING}, []),
        ({ENTRY + "/function": None}, []),
        ({RESIDENCY + "/next_better_tier": MISSING}, [BANKS]),
        ({RESIDENCY + "/next_better_tier": 6}, [BANKS]),
        ({RESIDENCY + "/limiting_resource_count": 1}, [BANKS]),
        ({VGPR + "/unit": MISSING, LDS + CUT: 0}, [BANKS]),
        ({GROUPS + "/0/function": "other"}, [CLIFF]),
        ({GROUPS + "/0/model/evidence": "vendor-software-model-unvalidated"}, [CLIFF]),
        ({ROUNDS + "/required_round_count": "56"}, [CLIFF]),
        ({ROUNDS + "/extra_round_count": 0}, [CLIFF]),
        ({ENTRY + "/private_memory_bytes": 64}, [CLIFF, BANKS, "amdgpu.private_memory"]),
        (
            {ENTRY + "/private_memory_bytes": 64, ENTRY + "/allocation_spill_count": 2},
            [CLIFF, BANKS, "amdgpu.spill_traffic"],
        ),
        (
            {ENTRY + "/allocation_materialized_reload_bytes": 8},
            [CLIFF, BANKS, "amdgpu.spill_traffic"],
        ),
    ],
)
def test_what_is_suggested(inspect, changes, left):
    assert kinds(inspect(edited(report(), changes))) == left


@pytest.mark.parametrize(
    ("changes", "place"),
    [
        ({"/kind": "loom.other"}, "/kind"),
        ({"/schema_version": 1}, "/schema_version"),
        ({"/schema_version": 0.0}, "/schema_version"),
        ({"/entries": MISSING}, "not collected"),
        ({"/entries/rows": None}, "/entries/rows"),
        ({"/entries/rows": MISSING}, "/entries/rows"),
        ({"/entries/count": 2}, "/entries/count"),
        ({"/entries/count": None}, "/entries/count"),
        ({ENTRY: 4}, ENTRY),
        ({ENTRY + "/function": ""}, ENTRY),
        ({"/entries": {"rows": [entry(), entry()]}}, "/entries/rows/1"),
        ({"/status/code": 3, "/residency_constraints/count": 9}, "/residency_constraints/count"),
        ({WAIT + "/summary": MISSING}, WAIT + "/summary"),
        ({WAIT + "/summary/action_count": -1}, "action_count"),
        ({WAIT + "/reason": 4}, WAIT + "/reason"),
        ({EXPANSIONS + "/rows": None}, EXPANSIONS),
        ({EXPANSIONS + "/rows/0/plan_key": 4}, "plan_key"),
        ({VGPR + CUT: 238}, VGPR),
        ({VGPR + CUT: 0}, VGPR),
        ({LDS + "/name": "amdgpu.vgpr"}, LDS),
        ({GROUPS: {}}, GROUPS),
        ({"/source_low/memory/bank_service_group_count": MISSING}, "bank_service_group_count"),
        ({ROUNDS + "/conflicted_packet_count": 7}, GROUPS + "/0"),
        ({ROUNDS + "/required_round_count": 57}, GROUPS + "/0"),
        ({ROUNDS + "/uncontended_round_count": 0, ROUNDS + "/extra_round_count": 56}, GROUPS),
        ({ROUNDS + "/uncontended_round_count": U64, ROUNDS + "/extra_round_count": 57}, GROUPS),
    ],
)
def test_a_faulty_report_is_refused(kerf, tmp_path, changes, place):
    error = kerf.error("inspect", save(tmp_path / "bad.json", edited(report(), changes)), status=65)
    assert "bad.json" in error["message"]
    assert place in error["message"]
    assert "Regenerate" in error["help"]


@pytest.mark.parametrize(
    ("key", "value"),
    [("compiler", ""), ("compiler", MISSING), ("processor_mode", "wgp"), ("document", None)]
    + [("target", name) for name in ("gfx90a:xnack-", "gfx90A", "gfx11", "gfx11511", "gf", "")],
)
def test_a_faulty_wrapper_is_refused(kerf, tmp_path, key, value):
    path = save(tmp_path / "bad.json", edited(wrapped(report()), {f"/{key}": value}))
    assert f"/{key}: unsupported" in kerf.error("inspect", path, status=65)["message"]


def test_a_cut_off_report_and_another_gpu_are_named(kerf, tmp_path):
    path = save(tmp_path / "loom.json", report())
    assert "gfx1151" in kerf.error("inspect", path, "--arch", "gfx950", status=66)["help"]
    path.write_text(path.read_text()[:60])
    assert "cut off" in kerf.error("inspect", path, status=65)["message"]
