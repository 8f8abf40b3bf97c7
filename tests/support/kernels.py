"""Instructions and small kernels for tests to plant faults in."""

from trace_builder import Launches, Step, Trace, branch

ADD = "v_add_f32_e32 v2, v2, v4"
LOAD = "global_load_dwordx4 v[4:7], v1, s[4:5]"
STORE = "global_store_dwordx4 v1, v[4:7], s[6:7]"
SCALAR_LOAD = "s_load_dwordx4 s[4:7], s[0:1], 0x0"
LDS_READ = "ds_read_b32 v3, v0"
SHUFFLE = "ds_bpermute_b32 v3, v0, v2"
END = "s_endpgm"
# Makes v1 an offset that differs in each lane of each workgroup, whose id is in s12.
OWN_OFFSET = ["v_lshl_or_b32 v1, s12, 8, v0", "v_lshlrev_b32_e32 v1, 4, v1"]


def vmcnt(stall, left=0):
    return Step(f"s_waitcnt vmcnt({left})", stall)


def lgkmcnt(stall):
    return Step("s_waitcnt lgkmcnt(0)", stall)


def straight(*body, **filling):
    """A kernel that runs `body` once and stores a result."""
    return Trace([*OWN_OFFSET, *body, STORE, END]).fill(**filling)


def looped(*body, iterations=8):
    first, last = len(OWN_OFFSET), len(OWN_OFFSET) + len(body)
    steps = [*OWN_OFFSET, *body, branch("s_cbranch_scc1", last, first), STORE, END]
    loop = list(range(first, last + 1))
    return Trace(steps).fill([*range(first), *loop * iterations, last + 1, last + 2])


def plain():
    """A kernel with nothing wrong with it, in one workgroup for each CU."""
    return straight(LOAD, vmcnt(2000), ADD).mirror()


def launches_of(trace, **shape):
    """Launches on a gfx950 that take as long as the traced waves."""
    cycles = max(wave.end for wave in trace.waves) - min(wave.begin for wave in trace.waves)
    return Launches([cycles / 2.2] * 3, trace.kernel, **shape)
