"""kerf diff on what compilers write."""

import shutil
import subprocess

import pytest
from accesses import NVCC, needs_cuda
from loom_reports import report, save

SOURCE = """
#define ID __builtin_amdgcn_workitem_id_x()
kernel void copy(global float* out, global const float* in) { out[ID] = in[ID]; }
kernel void lookup(global float* out, global const int* in) {
#ifdef WORSE
  volatile float table[64];
  for (int i = 0; i < 64; ++i) table[i] = in[i];
  local float tile[16000];
  tile[in[ID]] = table[in[ID + 1]];
  __builtin_amdgcn_s_barrier();
  out[ID] = tile[ID];
#else
  out[ID] = in[ID];
#endif
}
#ifdef WORSE
kernel void fresh(global float* out) { out[ID] = 1; }
#endif
"""


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    if not shutil.which("clang"):
        pytest.skip("no clang")
    folder = tmp_path_factory.mktemp("builds")
    (folder / "k.cl").write_text(SOURCE)

    def run(name, *flags, arch="gfx942"):
        words = ["--target=amdgcn-amd-amdhsa", f"-mcpu={arch}", "-nogpulib", "-O2", "-c", *flags]
        subprocess.run(["clang", *words, "k.cl", "-o", name], cwd=folder, check=True)
        return folder / name

    return run


def test_two_code_objects(kerf, build):
    before, after = build("before.o"), build("after.o", "-DWORSE")
    gates = ("--fail-on", "spills,occupancy,private")
    data = kerf.data("diff", before, after, *gates, status=1)
    rows = {row["function"]: row for row in data["functions"]}
    assert [rows[name]["change"] for name in ("copy", "fresh", "lookup")] == [
        "unchanged",
        "added",
        "changed",
    ]
    assert rows["lookup"]["delta"]["local_bytes"] == 64000
    assert rows["lookup"]["waves_per_simd"] == {"before": 8, "after": 1, "delta": -7}
    assert rows["lookup"]["delta"]["bank_extra_rounds"] is None
    worse = {(finding["gate"], finding["function"]) for finding in data["verdict"]["worse"]}
    assert worse == {("occupancy", "lookup"), ("private", "lookup")}
    assert any(row["counter"] == "lds" and row["change"] == "added" for row in data["waits"])
    assert {row["change"] for row in data["waits"] if row["function"] == "copy"} == {"unchanged"}
    assert "Removed function" in kerf.text("diff", after, before, *gates)
    wide = kerf.data("diff", before, after, "--block", 1024, "--kernel", "lookup")["functions"]
    assert [row["waves_per_simd"]["after"] for row in wide] == [4]


def test_another_target_mode_or_compiler(kerf, build, tmp_path):
    plain = build("wgp.o", arch="gfx1151")
    loom = save(tmp_path / "loom.json", report())
    for other, named in [
        (build("cdna.o"), "targets differ"),
        (build("cu.o", "-mcumode", arch="gfx1151"), "processor mode"),
        (loom, "--across-compilers"),
    ]:
        assert named in kerf.data("diff", plain, other, status=3)["verdict"]["reason"]
    assert kerf.data("diff", plain, loom, "--across-compilers")["waits"] is None


def ptxas_log(path, *registers):
    path.write_text(
        "".join(
            "ptxas info    : Compiling entry function 'scale' for 'sm_90'\n"
            "ptxas info    : Function properties for scale\n"
            "    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
            f"ptxas info    : Used {count} registers, used 0 barriers\n"
            for count in registers
        )
    )
    return path


def test_logs_that_name_no_compiler_compare_with_a_warning(kerf, tmp_path):
    before, after = ptxas_log(tmp_path / "a.log", 32), ptxas_log(tmp_path / "b.log", 128)
    envelope = kerf.envelope("diff", before, after, "--fail-on", "occupancy", status=1)
    assert "Neither input names its compiler" in envelope["warnings"][0]
    assert envelope["data"]["functions"][0]["delta"]["vector_registers"] == 96
    assert envelope["data"]["waits"] is None


def test_equal_copies_of_one_symbol_pair_first(kerf, tmp_path):
    before, after = ptxas_log(tmp_path / "a.log", 32, 128), ptxas_log(tmp_path / "b.log", 128, 32)
    data = kerf.data("diff", before, after, "--fail-on", "occupancy")
    assert [row["change"] for row in data["functions"]] == ["unchanged"] * 2


@pytest.mark.skipif(not shutil.which("clang"), reason="no clang")
def test_source_is_compiled_with_the_same_options_on_both_sides(kerf, tmp_path):
    kernel = "kernel void k(global int* p) { volatile int t[SIZE]; t[p[0]] = 1; p[1] = t[p[2]]; }"
    (tmp_path / "a.cl").write_text(kernel)
    (tmp_path / "b.cl").write_text(kernel.replace("SIZE", "2 * SIZE"))
    words = ["diff", tmp_path / "a.cl", tmp_path / "b.cl", "--arch", "gfx950", "-D", "SIZE=100"]
    (row,) = kerf.data(*words, "--fail-on", "private", status=1)["functions"]
    assert 400 <= row["before"]["private_bytes"] < 800 <= row["after"]["private_bytes"]


def test_a_kernel_that_gains_a_parameter_is_held_to_what_it_was(kerf, tmp_path):
    def source(name, more, floats):
        body = f"__shared__ volatile float t[{floats}]; t[(int)*p] = 1; *p = t[0];"
        text = f"#include <hip/hip_runtime.h>\n__global__ void k(float* p{more}) {{ {body} }}"
        (tmp_path / name).write_text(text)
        return tmp_path / name

    words = ("--arch", "gfx942", "--fail-on", "occupancy")
    before = source("a.hip", "", 64)
    kerf.data("diff", before, source("b.hip", ", int", 64), *words)
    data = kerf.data("diff", before, source("c.hip", ", int", 16_000), *words, status=1)
    assert "fell from 8 to 1 waves per SIMD (it replaces k(float*))" in data["verdict"]["reason"]


@pytest.mark.parametrize(
    ("head", "sizes", "status"),
    [
        ("template <int N> __global__ void k(float*, int)", (64, 4000), 0),
        ("template <int N> __global__ void k(float*, int)", (4000, 4000), 1),
        ("template <int N, bool = true> __global__ void k(float*)", (64, 64), 0),
        ("template <int N, bool = true> __global__ void k(float*)", (4000, 4000), 3),
        ("template <int N, bool = true> __global__ void k(float*)", (64, 16_000), 1),
    ],
)
def test_instances_of_a_changed_template_are_held_to_the_old(kerf, tmp_path, head, sizes, status):
    def source(name, head, sizes):
        (tmp_path / name).write_text(f"""#include <hip/hip_runtime.h>
            {head} {{ __shared__ volatile float t[N ? {sizes[1]} : {sizes[0]}];
                      t[threadIdx.x] = 1; }}
            void* instances[] = {{(void*)k<0>, (void*)k<1>}};""")
        return tmp_path / name

    before = source("a.hip", "template <int N> __global__ void k(float*)", (64, 4000))
    words = ("--arch", "gfx942", "--block", 256, "--fail-on", "occupancy")
    kerf.data("diff", before, source("b.hip", head, sizes), *words, status=status)


CALLER = """
__device__ __noinline__ void helper(float* p, int n) {
  float a[LIVE];
  _Pragma("unroll") for (int i = 0; i < LIVE; i++) a[i] = p[i * n];
  for (int k = 0; k < n; k++)
    _Pragma("unroll") for (int i = 0; i < LIVE; i++) a[i] = a[i] * a[(i + 1) % LIVE] + p[k];
  _Pragma("unroll") for (int i = 0; i < LIVE; i++) p[i * n] = a[i];
}
__global__ void __launch_bounds__(1024) k(float* p, int n) { helper(p + threadIdx.x, n); }
"""


@pytest.fixture
def callers(tmp_path):
    """Two kernels that spill nothing themselves. The second one's helper does."""
    for live in 4, 200:
        (tmp_path / f"{live}.cu").write_text(f"#define LIVE {live}{CALLER}")
    return tmp_path / "4.cu", tmp_path / "200.cu"


def test_spills_in_a_called_function_are_no_pass_on_amd(kerf, callers):
    words = ("--arch", "gfx942", "--fail-on", "spills")
    reason = kerf.data("diff", *callers, *words, status=3)["verdict"]["reason"]
    assert "the functions that it calls" in reason
    kerf.data("diff", callers[1], callers[1], *words)


@needs_cuda
@pytest.mark.parametrize("suffix", [".cubin", ".log"])
def test_spills_in_a_function_compiled_apart_are_no_pass(kerf, callers, suffix):
    for source in callers:
        flags = ["-arch=sm_90", "-rdc=true", "-maxrregcount=64", "-cubin", "-Xptxas=-v"]
        with source.with_suffix(".log").open("w") as log:
            words = [NVCC, *flags, source, "-o", source.with_suffix(".cubin")]
            subprocess.run(words, stderr=log, check=True)
    built = [source.with_suffix(suffix) for source in callers]
    reason = kerf.data("diff", *built, "--fail-on", "spills", status=3)["verdict"]["reason"]
    assert "the functions that it" in reason
    kerf.data("diff", *built, "--fail-on", "private", status=3)


CALLS = """
#define ARRAY(N) volatile float a[N]; a[n % N] = p[n]; p[0] = a[(n + 3) % N];
__device__ __noinline__ void helper(float* p, int n) { ARRAY(32) }
__device__ __noinline__ int walk(float* p, int n) {
  ARRAY(16) return n < 2 ? 1 : walk(p, n - 1) * a[n % 16];
}
__device__ __noinline__ void one(float* p, int n) { ARRAY(20) }
__device__ __noinline__ void other(float* p, int n) { ARRAY(24) }
__device__ void (*table[2])(float*, int) = {one, other};
extern "C" __global__ void direct(float* p, int n) { ARRAY(100) helper(p, n); }
extern "C" __global__ void by_pointer(float* p, int n) { table[n & 1](p, n); }
extern "C" __global__ void recursive(float* p, int n) { p[3] = walk(p, n); }
extern "C" __global__ void recursive_with_frame(float* p, int n) { ARRAY(100) p[3] = walk(p, n); }
"""


@needs_cuda
@pytest.mark.parametrize("arch", ["sm_75", "sm_90"])
def test_a_recursive_kernels_stack_is_unknown_in_a_cubin(kerf, tmp_path, arch):
    source, cubin = tmp_path / "k.cu", tmp_path / "k.cubin"
    source.write_text(CALLS)
    subprocess.run([NVCC, f"-arch={arch}", "-cubin", source, "-o", cubin], check=True)
    stacks = {k["name"]: k["private_bytes"] for k in kerf.data("inspect", cubin)["kernels"]}
    assert stacks["recursive"] is stacks["recursive_with_frame"] is None
    assert stacks["direct"] >= 4 * 132
    assert stacks["by_pointer"] >= 4 * 24
    for gate in "spills", "private":
        kerf.data("diff", cubin, cubin, "--fail-on", gate, status=3)


@pytest.mark.parametrize(
    ("frame", "spilled", "gate"), [(0, 496, "spills"), (808, 0, "private")], ids=str
)
def test_a_log_is_no_pass_where_its_other_functions_got_worse(kerf, tmp_path, frame, spilled, gate):
    def log(name, frame, spilled):
        (tmp_path / name).write_text(
            "ptxas info    : Compiling entry function 'k' for 'sm_90'\n"
            "ptxas info    : Function properties for k\n"
            "    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
            "ptxas info    : Used 32 registers\n"
            "ptxas info    : Function properties for helper\n"
            f"    {frame} bytes stack frame, {spilled} bytes spill stores, 0 bytes spill loads\n"
        )
        return tmp_path / name

    good, bad = log("good.log", 0, 0), log("bad.log", frame, spilled)
    (other,) = {"spills", "private"} - {gate}
    reason = kerf.data("diff", good, bad, "--fail-on", gate, status=3)["verdict"]["reason"]
    assert "does not say who calls them" in reason
    kerf.data("diff", good, bad, "--fail-on", other)
    kerf.data("diff", bad, bad, "--fail-on", gate)
