"""Each row of the policy, in each language. One file holds them all, and is gated once a launch."""

import json
import shutil
from functools import cache
from pathlib import Path

import pytest
from gating import HAS_CUDA, write_kernels
from program import validator

LANGUAGES = ["cu", "hip", "cl"]
VERDICTS = {"P": "clean", "C": "admitted_with_caveats", "R": "disqualified"}

SMALL = "--block 64"
LARGE = "--block 128"
STRICT = "--block 128 --strict"
FLAT = "--block 32,2"
TALL = "--block 32,4"
WHOLE = "--block 128 --grid 8 --arg n=1024"
RAGGED = "--block 128 --grid 8 --arg n=1000"
# The last wave lacks 16 lanes.
PARTIAL = "--block 112"

HELPERS = """\
DEVICE int is_early(int t) { return t < 64; }
DEVICE void meet_if(int wanted) { if (wanted) SYNC; }
DEVICE void meet(void) { SYNC; }
DEVICE void elsewhere(void);
"""
GROUPS = """\
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
DEVICE void join(cg::thread_group group) { group.sync(); }
"""
MATRIX_LOAD = (
    'asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];" : "=r"(out[X]) : "l"(in));'
)

ALWAYS = {SMALL: "PPP", LARGE: "PPP"}
PAST_64 = {SMALL: "PPP", LARGE: "RRR"}
EXITS = {SMALL: "PPP", LARGE: "CCR", STRICT: "RRR"}

# A kernel, and for each launch whether CUDA, HIP and OpenCL pass it, add a caveat or refuse it.
BARRIERS = {
    "argument_guard": ("if (n > 3) SYNC; out[X] = 1;", ALWAYS),
    "constant_guard": ("if (WIDTH > 100) SYNC; out[X] = 1;", ALWAYS),
    "block_guard": ("if (BLOCK % 2) SYNC; out[X] = 1;", ALWAYS),
    "block_returns": ("if (BLOCK * WIDTH >= n) return; SYNC; out[X] = 1;", ALWAYS),
    "branch_rejoins": ("if (X % 2) out[X] = 2; else out[X] = in[X]; SYNC; out[X]++;", ALWAYS),
    "loop_rejoins": ("for (int i = X; i < in[X]; i++) out[X] += i; SYNC; out[X]++;", ALWAYS),
    "tree": (
        "for (int s = WIDTH / 2; s; s /= 2) { if (X < s) out[X] += out[X + s]; SYNC; }",
        ALWAYS,
    ),
    "uniform_unknown_trips": ("for (int i = 0; i < n; i++) { out[X] += i; SYNC; }", ALWAYS),
    "skips_then_stores": ("if (X < 64) SYNC; out[X] = 1;", PAST_64),
    "skips_then_meets": ("if (X < 64) SYNC; SYNC;", PAST_64),
    "global_guard": (
        "if (GLOBAL < n) SYNC; out[X] = 1;",
        {WHOLE: "PPP", RAGGED: "RRR", LARGE: "CCC"},
    ),
    "global_return": (
        "if (GLOBAL >= n) return; SYNC; out[X] = 1;",
        {WHOLE: "PPP", RAGGED: "CCR", LARGE: "CCC"},
    ),
    "one_late_block": (
        "if (BLOCK == 1000 && X == 5) SYNC; out[X] = 1;",
        {WHOLE: "PPP", LARGE: "RRR"},
    ),
    "early_return": ("if (X >= 64) return; SYNC; out[X] = 1;", EXITS),
    "others_only_exit": ("if (X < 64) { SYNC; out[X] = 1; }", EXITS),
    "each_arm": ("if (X < 64) { out[X] = 1; SYNC; } else { out[X] = 2; SYNC; }", PAST_64),
    "identical_arms": ("if (X < 64) SYNC; else SYNC; out[X] = 1;", PAST_64),
    "one_helper_in_each_arm": ("if (X < 64) meet(); else meet(); out[X] = 1;", PAST_64),
    "uneven_trips": ("for (int i = X; i < 192; i += WIDTH) SYNC; out[X] = 1;", PAST_64),
    "uneven_trips_then_exit": ("for (int i = X; i < 192; i += WIDTH) { out[i] = 1; SYNC; }", EXITS),
    "breaks_out": (
        "for (int i = 0; i < 9; i++) { if (i == 7 && X >= 64) break; SYNC; } out[X] = 1;",
        PAST_64,
    ),
    "splits_once_reached": ("for (int i = 0; i < n; i++) if (X < 64) SYNC; out[X] = 1;", PAST_64),
    "reached_by_data": (
        "if (in[0]) { if (X < 64) SYNC; } out[X] = 1;",
        {SMALL: "PPP", LARGE: "CCC"},
    ),
    "loaded_guard": ("if (in[X] > 0) SYNC; out[X] = 1;", {SMALL: "CCC", STRICT: "CCC"}),
    "shared_flag": (
        "SHARED int flag; if (X == 0) flag = in[0]; SYNC; if (flag) SYNC; out[X] = 1;",
        ALWAYS,
    ),
    "shared_flag_rewritten": (
        "SHARED int flag; if (X == 0) flag = in[0]; SYNC;"
        "if (X == 1) flag = 0; if (flag) SYNC; out[X] = 1;",
        {LARGE: "CCC"},
    ),
    "opaque_call": ("elsewhere(); out[X] = 1;", {SMALL: "CCC"}),
    "guard_in_helper": ("if (is_early(X)) SYNC; out[X] = 1;", PAST_64),
    "barrier_in_helper": ("meet_if(X < 64); out[X] = 1;", PAST_64),
    "behind_division": ("if (X / 64 == 0) SYNC; out[X] = 1;", PAST_64),
    "behind_bits": ("if (((3 * GLOBAL - 3 * BLOCK * WIDTH) >> 6) < 3) SYNC; out[X] = 1;", PAST_64),
    "behind_a_flag": ("int go = 0; if (X < 64) go = 1; if (go) SYNC; out[X] = 1;", PAST_64),
    "behind_an_array": (
        "int ends[3] = {128, WIDTH, 64};"
        "for (int i = 0; i < 3; i++) if (X < ends[i]) SYNC; out[X] = 1;",
        PAST_64,
    ),
    "behind_a_float": ("if (X * 0.5f < 32) SYNC; out[X] = 1;", PAST_64),
    "one_late_iteration": ("for (int i = X; i < 640064; i += WIDTH) SYNC; out[X] = 1;", PAST_64),
    "set_by_some": (
        "int tiles; if (X < 64) tiles = 4; for (int i = 0; i < tiles; i++) SYNC; out[X] = 1;",
        {SMALL: "PPP", LARGE: "CCC"},
    ),
    "rounded_bound": (
        "for (int i = X; i < ((n + 63) & ~63); i += WIDTH) SYNC; out[X] = 1;",
        {SMALL: "PPP", LARGE: "CCC"},
    ),
    "row_guard": ("if (Y < 2) SYNC; out[X] = 1;", {FLAT: "PPP", LARGE: "PPP", TALL: "RRR"}),
    "linear_guard": ("if (Y * WIDTH + X < 64) SYNC; out[X] = 1;", {FLAT: "PPP", TALL: "RRR"}),
}
# These are spelled differently in each language.
SPECIAL_BARRIERS = {
    "voted_guard": (
        {
            "cu": "if (__syncthreads_or(in[X])) SYNC; out[X] = 1;",
            "hip": "if (__syncthreads_or(in[X])) SYNC; out[X] = 1;",
            "cl": "if (work_group_any(in[X])) SYNC; out[X] = 1;",
        },
        ALWAYS,
    ),
    "assembly": (
        {
            "cu": 'asm volatile("bar.arrive 1, 64;"); out[X] = 1;',
            "hip": 'asm volatile("s_barrier_signal -1"); out[X] = 1;',
            "cl": '__asm__ volatile("s_barrier_signal -1"); out[X] = 1;',
        },
        {LARGE: "CCC"},
    ),
    "group_by_value": (
        {"cu": "auto g = cg::this_thread_block(); join(g); join(cg::tiled_partition<16>(g));"},
        {LARGE: "P--"},
    ),
    "part_of_a_group": (
        {"cu": "if (X < 64) join(cg::this_thread_block()); out[X] = 1;"},
        {SMALL: "P--", LARGE: "R--"},
    ),
    "matrix_instruction": (
        {"cu": f"if (X >= 112) return; {MATRIX_LOAD}"},
        {SMALL: "P--", LARGE: "R--", "--block 48": "R--"},
    ),
    "matrix_instruction_in_each_arm": (
        {"cu": f"if (X < 80) {{ {MATRIX_LOAD} }} else {{ {MATRIX_LOAD} }}"},
        {SMALL: "P--", LARGE: "R--"},
    ),
    "whole_grid": ({"cu": "cg::this_grid().sync(); out[X] = 1;"}, {LARGE: "C--"}),
    "counted": ({"cu": "__nvvm_barrier_sync_cnt(1, 64); out[X] = 1;"}, {LARGE: "C--"}),
}
COLLECTIVES = {
    "full_mask": ("out[X] = __shfl_xor_sync(FULL, in[X], 1);", {SMALL: "PP-", LARGE: "PP-"}),
    "one_wave": ("if (X < WAVE) out[X] = __any_sync(FULL, in[X]); out[X]++;", {LARGE: "PP-"}),
    "exact_mask": ("if (X < 16) out[X] = __any_sync(0xffff, in[X]); out[X]++;", {LARGE: "PP-"}),
    "mask_by_ballot": (
        "auto mask = __ballot_sync(FULL, X < 20); if (X < 20) out[X] = __any_sync(mask, in[X]);"
        "out[X]++;",
        {LARGE: "PP-"},
    ),
    "caller_not_in_mask": (
        "if (X < 16 || X >= 64) out[X] = __any_sync(0xffff, in[X]);",
        {SMALL: "PP-", LARGE: "RR-"},
    ),
    "narrow_full_mask": ("out[X] = __shfl_sync(0xffffffffu, in[X], 0);", {SMALL: "PR-"}),
    "named_lane_skips": (
        "if (X < 80) out[X] = __ballot_sync(FULL, in[X]); out[X]++;",
        {SMALL: "PP-", LARGE: "RR-"},
    ),
    "vote_after_exits": (
        "if (X >= 80) return; out[X] = __any_sync(FULL, in[X]);",
        {SMALL: "PP-", LARGE: "PC-"},
    ),
    "vote_with_absent_lanes": ("out[X] = __all_sync(FULL, in[X]);", {LARGE: "PP-", PARTIAL: "PC-"}),
    "syncwarp_with_absent_lanes": ("__syncwarp(FULL); out[X] = 1;", {LARGE: "PP-", PARTIAL: "PC-"}),
    "absent_lane_stored": (
        "out[X] = __shfl_down_sync(FULL, in[X], 8);",
        {LARGE: "PP-", PARTIAL: "RR-"},
    ),
    "exited_lane_stored": (
        "if (X >= 80) return; out[X] = __shfl_down_sync(FULL, in[X], 8);",
        {SMALL: "PP-", LARGE: "RR-"},
    ),
    "absent_lane_dropped": (
        "int v = __shfl_down_sync(FULL, in[X], 8); if (X + 8 < WIDTH) out[X] = v;",
        {LARGE: "PP-", PARTIAL: "CC-"},
    ),
    "mask_by_unknown_ballot": (
        "int v = in[X]; auto mask = __ballot_sync(FULL, v > 0);"
        "if (v > 0) out[X] = __any_sync(mask, n); out[X]++;",
        {LARGE: "PP-"},
    ),
    "mask_by_another_ballot": (
        "int v = in[X]; auto mask = __ballot_sync(FULL, v > 0);"
        "if (v > 1) out[X] = __any_sync(mask, n); out[X]++;",
        {LARGE: "CC-"},
    ),
    "guarded_tiles": (
        "auto tile = (FULL & 0xff) << (X % WAVE / 8 * 8);"
        "if (in[GLOBAL / 8] > 0) out[X] = __shfl_down_sync(tile, in[X], 4, 8); out[X]++;",
        {LARGE: "PP-"},
    ),
    "guard_splits_tiles": (
        "auto tile = (FULL & 0xff) << (X % WAVE / 8 * 8);"
        "if (in[GLOBAL / 4] > 0) out[X] = __shfl_down_sync(tile, in[X], 4, 8); out[X]++;",
        {LARGE: "CC-"},
    ),
    "masks_differ": (
        "out[X] = __any_sync(X % WAVE == 0 ? 3 : FULL - 1, in[X]);",
        {SMALL: "RR-"},
    ),
    "same_call_in_each_arm": (
        "if (X % 2) out[X] = __shfl_xor_sync(FULL, in[X], 1);"
        "else out[X] = __shfl_xor_sync(FULL, n, 1);",
        {SMALL: "CR-"},
    ),
    "active_mask": ("if (in[X]) out[X] = __any_sync(__activemask(), n);", {SMALL: "CC-"}),
}
ROWS = BARRIERS | SPECIAL_BARRIERS | COLLECTIVES


def bodies(language):
    found = {name: body for name, (body, _) in BARRIERS.items()}
    found |= {name: by[language] for name, (by, _) in SPECIAL_BARRIERS.items() if language in by}
    return found | {name: body for name, (body, _) in COLLECTIVES.items() if language != "cl"}


@pytest.fixture(scope="module")
def gated(kerf, tmp_path_factory):
    @cache
    def run(language, launch):
        helpers = HELPERS + (GROUPS if language == "cu" else "")
        file = write_kernels(tmp_path_factory.mktemp("policy"), language, bodies(language), helpers)
        result = kerf.run("gate", file, "--json", *launch.split())
        assert result.returncode == 1, result.stdout[-2000:]
        data = json.loads(result.stdout)["data"]
        validator("kerf.gate.v1").validate(data)
        return data, file.read_text().splitlines()

    return run


@pytest.mark.parametrize(
    ("name", "language", "launch", "expected"),
    [
        (name, language, launch, VERDICTS[letter])
        for name, (_, launches) in ROWS.items()
        for launch, letters in launches.items()
        for language, letter in zip(LANGUAGES, letters, strict=True)
        if letter != "-"
    ],
)
def test_policy(gated, name, language, launch, expected):
    if language == "cu" and not HAS_CUDA:
        pytest.skip("the CUDA toolkit is not installed")
    data, lines = gated(language, launch)
    [kernel] = [kernel for kernel in data["kernels"] if kernel["name"] == name]
    rules = [rule for rule in data["rules"] if rule["kernel"] == name]
    assert kernel["verdict"] == expected, (kernel["failure"], rules)
    for rule in rules:
        assert rule["rule"] == ("RC002" if name in COLLECTIVES or "matrix" in name else "RC001")
        file, line, _ = rule["span"].rsplit(":", 2)
        assert file == data["file"]
        assert lines[int(line) - 1].startswith((f"KERNEL({name})", "DEVICE"))


@pytest.fixture
def copied_headers(tmp_path):
    """A second copy of the toolkit's cooperative groups, as pip's CUDA packages bring."""
    headers = Path("/usr/local/cuda/include")
    if not (headers / "cooperative_groups.h").exists():
        pytest.skip("the CUDA toolkit is not in /usr/local/cuda")
    shutil.copytree(headers / "cooperative_groups", tmp_path / "copy/cooperative_groups")
    shutil.copy(headers / "cooperative_groups.h", tmp_path / "copy")
    return tmp_path / "copy"


def test_a_grids_barrier_is_known_in_any_copy_of_the_headers(kerf, tmp_path, copied_headers):
    file = write_kernels(tmp_path, "cu", {"whole_grid": "cg::this_grid().sync();"}, GROUPS)
    data = kerf.data("gate", file, "--block", 128, "-I", copied_headers)
    assert data["kernels"][0]["verdict"] == VERDICTS["C"]


def test_the_toolkits_headers_come_before_the_systems(kerf, tmp_path, copied_headers):
    (copied_headers / "cooperative_groups.h").write_text("#error another toolkit's\n")
    file = write_kernels(tmp_path, "cu", {"block": "cg::this_thread_block().sync();"}, GROUPS)
    system = {"KERF_CLANG_FLAGS": f"-isystem {copied_headers}"}
    assert kerf.data("gate", file, "--block", 128, env=system)["kernels"][0]["verdict"] == "clean"
