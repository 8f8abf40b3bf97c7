"""Writes the synthetic bundle of `./dev demo`: a sum whose loop waits for each load at once."""

import sys

from trace_builder import Launches, Step, Trace, branch, write_bundle

LOOP_START, LOOP_END, ITERATIONS = 4, 9, 32
STEPS = [
    "s_load_dwordx4 s[4:7], s[0:1], 0x0",
    "v_lshl_or_b32 v1, s2, 8, v0",
    "v_lshlrev_b32_e32 v1, 4, v1",
    Step("s_waitcnt lgkmcnt(0)", stall=400),
    "global_load_dwordx4 v[4:7], v1, s[4:5]",
    "v_add_u32_e32 v1, 0x100000, v1",
    Step("s_waitcnt vmcnt(0)", stall=900),
    "v_add_f32_e32 v2, v2, v4",
    "s_cmp_lt_u32 s3, 32",
    branch("s_cbranch_scc1", LOOP_END, LOOP_START),
    "ds_bpermute_b32 v3, v0, v2",
    Step("s_waitcnt lgkmcnt(0)", stall=60),
    "v_add_f32_e32 v2, v2, v3",
    "global_store_dword v1, v2, s[6:7]",
    Step("s_endpgm", duration=500),
]
PATH = [
    *range(LOOP_START),
    *list(range(LOOP_START, LOOP_END + 1)) * ITERATIONS,
    *range(LOOP_END + 1, len(STEPS)),
]


def write_demo(folder):
    name = "synthetic_row_sum"
    trace = Trace(STEPS, name, source_file="synthetic/row_sum.hip").fill(PATH).mirror()
    return write_bundle(folder, trace, Launches([15_000 + 40 * n for n in range(12)], name))


if __name__ == "__main__":
    write_demo(sys.argv[1])
