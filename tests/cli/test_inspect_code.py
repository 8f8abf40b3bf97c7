"""What kerf inspect finds in AMD instructions, and what it suggests from them."""

import pytest
from opencl import assembled, by_name, compile_kernels, sized, suggested

LOAD = "global_load_dword v{}, v[0:1], off\n"
USE = "v_add_f32 v9, v9, v{}\n"
DRAIN = "s_waitcnt vmcnt(0)\n"
LDS_READ = "ds_read_b32 v{}, v0\n"
LDS_DRAIN = "s_waitcnt lgkmcnt(0)\n"


def loop(body, label=1):
    return f"{label}:\n{body}s_cbranch_scc1 {label}b\n"


@pytest.fixture
def inspect(kerf, tmp_path):
    def run(source, *options, arch="gfx942", flags=()):
        return kerf.data("inspect", compile_kernels(tmp_path, source, arch, *flags)[0], *options)

    return run


def waits(kernel):
    return {(group["counter"], group["reason"]): group for group in kernel["waits"]}


def test_waits_are_grouped_by_counter_and_reason(inspect):
    cases = {
        ("vmem_load", "amdgpu.ssa_use"): LOAD.format(2) + DRAIN + USE.format(2),
        ("vmem_load", "amdgpu.read_result_reuse"): LOAD.format(2) + DRAIN + "v_mov_b32 v2, 0",
        ("vmem_load", "amdgpu.memory_source_reuse"): LOAD.format(2) + DRAIN + "v_mov_b32 v0, 0",
        ("vmem_load", "kerf.memory_order"): LOAD.format(2) + DRAIN + "buffer_inv sc1",
        ("vmem_load", "kerf.unattributed"): DRAIN + USE.format(2) + DRAIN + "s_branch 0",
        ("vmem_store", "amdgpu.program_exit"): "global_store_dword v[0:1], v2, off\n" + DRAIN,
        ("lds", "amdgpu.barrier"): "ds_write_b32 v0, v1\n" + LDS_DRAIN + "s_barrier",
        ("smem", "amdgpu.ssa_use"): "s_load_dword s4, s[0:1], 0\n"
        + LDS_DRAIN
        + "s_cmp_eq_u32 s4, 0",
        ("lds", "kerf.unordered"): "s_load_dword s4, s[0:1], 0\n"
        + LDS_READ.format(2)
        + LDS_DRAIN
        + USE.format(2),
    }
    kernels = by_name(inspect("".join(assembled(f"k{i}", c) for i, c in enumerate(cases.values()))))
    assert [list(waits(kernels[f"k{i}"])) for i in range(len(cases))] == [[key] for key in cases]


def test_the_nine_counts_leave_unknown_what_a_binary_cannot_tell(inspect):
    loads = "".join(map(LOAD.format, (2, 3, 4, 5)))
    body = loads + "s_waitcnt vmcnt(3)\n" + USE.format(2) + DRAIN + USE.format(5)
    kernels = by_name(inspect(assembled("k", body) + sized("idle")))
    assert kernels["idle"]["waits"] == []
    assert kernels["k"]["waits"] == [
        {
            "counter": "vmem_load",
            "reason": "amdgpu.ssa_use",
            "action_count": 2,
            "explicit_action_count": None,
            "planned_action_count": None,
            "full_drain_count": 1,
            "partial_wait_count": 1,
            "drained_count": 4,
            "max_drained_count": 3,
            "max_outstanding_before": 4,
            "max_full_drain_outstanding_before": 3,
        }
    ]


def test_gfx12_has_a_counter_for_each_kind(inspect):
    body = """
        global_load_b32 v2, v[0:1], off
        ds_load_b32 v3, v0
        s_wait_loadcnt_dscnt 0x0
        v_dual_mov_b32 v4, v2 :: v_dual_mov_b32 v5, v3
        global_store_b32 v[0:1], v4, off
        s_wait_storecnt 0x0
        s_barrier_signal -1
    """
    assert set(waits(inspect(assembled("k", body), arch="gfx1201")["kernels"][0])) == {
        ("vmem_load", "amdgpu.ssa_use"),
        ("lds", "amdgpu.ssa_use"),
        ("vmem_store", "amdgpu.barrier"),
    }


def test_a_wait_at_the_top_of_a_loop_is_for_the_load_at_its_bottom(inspect):
    data = inspect(assembled("k", loop(DRAIN + USE.format(2) + LOAD.format(2))))
    assert list(waits(data["kernels"][0])) == [("vmem_load", "amdgpu.ssa_use")]
    assert not suggested(data, "k")


def test_loops_mix_and_widths(inspect):
    inner = "ds_read_b128 v[4:7], v0\nv_mfma_f32_16x16x4_f32 a[0:3], v4, v5, a[0:3]\n"
    outer = "global_load_dwordx4 v[4:7], v[0:1], off\n" + loop(inner, label=2)
    tail = "global_store_short v[0:1], v2, off\nds_write2_b32 v0, v1, v2 offset1:1"
    (kernel,) = inspect(assembled("k", loop(outer) + tail))["kernels"]
    assert [(found["depth"], found["instructions"]) for found in kernel["loops"]] == [
        (1, 5),
        (2, 3),
    ]
    mix = {name: count for name, count in kernel["instruction_mix"].items() if count}
    assert mix == {
        "global_load": 1,
        "global_store": 1,
        "lds": 2,
        "matrix": 1,
        "branch": 2,
        "other": 1,
    }
    assert [tuple(width.values()) for width in kernel["access_widths"]] == [
        ("global", "load", 16, 1, 1),
        ("global", "store", 2, 1, 0),
        ("lds", "load", 16, 1, 1),
        ("lds", "store", 8, 1, 0),
    ]


def test_instructions_are_counted_by_source_line(inspect):
    source = """__kernel void k(__global int* p, int n) {
        int x = p[ID];
        x = x / n;
        p[ID] = x;
    }"""
    (kernel,) = inspect(source, flags=["-gline-tables-only"])["kernels"]
    assert kernel["expansions"][0]["source"].endswith("kernels.cl:4")
    counted = sum(line["instructions"] for line in kernel["expansions"])
    assert counted + kernel["instructions_without_source"] == kernel["instructions"]
    assert inspect(source)["kernels"][0]["expansions"] is None


@pytest.mark.parametrize("arch", ["gfx90a", "gfx942", "gfx1201"])
def test_spills_and_private_arrays_are_told_apart(inspect, arch):
    source = """
    __kernel __attribute__((amdgpu_num_vgpr(24))) void spills(volatile __global float* p, int n) {
      float kept[80];
      #pragma unroll
      for (int i = 0; i < 80; ++i) kept[i] = p[ID + i];
      for (int trip = 0; trip < n; ++trip) {
        #pragma unroll
        for (int i = 0; i < 80; ++i) p[ID + i] = kept[i];
      }
    }
    __kernel void array(__global int* p) { volatile int a[200]; a[p[ID]] = 1; p[ID] = a[p[1]]; }
    """
    data = inspect(source + sized("clean"), arch=arch)
    kernels = by_name(data)
    sites = kernels["spills"]["spill_sites"]
    assert (sites[0]["operation"], sites[0]["loop_depth"]) == ("reload", 1)
    assert any(site["operation"] == "spill" for site in sites)
    assert len(sites) == kernels["spills"]["instruction_mix"]["scratch"]
    assert kernels["array"]["spill_sites"] == []
    assert kernels["array"]["instruction_mix"]["scratch"] == 2
    kinds = {"amdgpu.spill_traffic", "amdgpu.private_memory"}
    assert {name: kinds & set(suggested(data, name)) for name in kernels} == {
        "spills": {"amdgpu.spill_traffic"},
        "array": {"amdgpu.private_memory"},
        "clean": set(),
    }


@pytest.mark.parametrize("arch", ["gfx90a", "gfx950", "gfx1100", "gfx1250"])
def test_a_compiled_loop_that_drains_each_load_is_found(inspect, arch):
    template = """__kernel void {}(__global float* out, __global const float* in, int n) {{
      float sum = 0;
      #pragma nounroll
      for (int i = 0; i < n; ++i) {{ __global const float* p = in + ID + 4096 * i; sum += {}; }}
      out[ID] = sum;
    }}\n"""
    source = template.format("one", "p[0]") + template.format("two", "p[0] * p[256] + p[512]")
    data = inspect(source, arch=arch, flags=["-gline-tables-only"])
    assert "kernels.cl:5" in suggested(data, "one")["amdgpu.serialized_loop_loads"]["action"]
    assert "amdgpu.serialized_loop_loads" not in suggested(data, "two")


LONE = LOAD.format(2) + DRAIN + USE.format(2)
BATCH = (
    LOAD.format(2) + LOAD.format(3) + "s_waitcnt vmcnt(1)\n" + USE.format(2) + DRAIN + USE.format(3)
)
LONE_LDS = LDS_READ.format(2) + LDS_DRAIN + USE.format(2)
REUSE = LOAD.format(2) + DRAIN + "v_mov_b32 v0, 0\n"
COPY = LOAD.format(2) + USE.format(3) + DRAIN + "v_mov_b32 v3, v2\n"
DIVISION = "v_div_fixup_f32 v0, v1, v2, v3\n"
PLANTED = {
    "amdgpu.serialized_loop_loads": (
        loop(LONE * 2),
        [LONE * 2, loop(BATCH), loop(BATCH + LONE)],
    ),
    "amdgpu.lds_ssa_use_serialization": (LONE_LDS * 8, [LONE_LDS * 7, LONE_LDS * 8 + LONE * 33]),
    "amdgpu.vmem_source_reuse_serialization": (REUSE * 8, [REUSE * 7, REUSE * 8 + LONE * 25]),
    "amdgpu.pipeline_copy_waits": (loop(COPY), [COPY, loop(BATCH)]),
    "math.inspect_native_fastmath": (loop(DIVISION), [DIVISION]),
}


@pytest.mark.parametrize("kind", PLANTED)
def test_each_rule_trips_on_its_fault_alone(inspect, kind):
    fault, near_misses = PLANTED[kind]
    quiet = "".join(assembled(f"quiet{i}", body) for i, body in enumerate(near_misses))
    data = inspect(assembled("fault", fault) + quiet)
    assert [(found["function"], found["kind"]) for found in data["suggestions"]] == [
        ("fault", kind)
    ]


def test_a_barrier_in_a_workgroup_of_one_wave(inspect):
    source = assembled("k", "s_barrier") + assembled("none", "s_nop 0")
    (found,) = inspect(source, "--block", 64)["suggestions"]
    assert found["kind"] == "amdgpu.single_subgroup_workgroup_communication"
    assert not inspect(source, "--block", 128)["suggestions"]


def test_a_wave_size_that_is_not_the_default(inspect):
    (found,) = inspect(sized("k"), arch="gfx1100", flags=["-mwavefrontsize64"])["suggestions"]
    assert found["kind"] == "amdgpu.nondefault_wave_size"
    assert not inspect(sized("k"), arch="gfx1100")["suggestions"]
