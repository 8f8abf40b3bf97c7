"""`kerf gate`: its inputs, its output, and that a failure is never a pass."""

import subprocess

import pytest
from gating import HAS_CUDA, RUNAWAY, write_kernels

GUARDED = {"guard": "if (X < LIMIT) SYNC; out[X] = 1;", "guard_none": "SYNC; out[X] = n;"}

# LLVM's own uniformity analysis calls this uniform, unless it is given a target machine.
IR = """\
target triple = "{triple}"
declare i32 @{thread_id}()
declare void @{barrier}()
define {kind} void @guard(ptr addrspace(1) %out, i32 %n) {{
  %t = call i32 @{thread_id}()
  %early = icmp ult i32 %t, 32
  br i1 %early, label %meet, label %store
meet:
  call void @{barrier}()
  br label %store
store:
  store i32 %t, ptr addrspace(1) %out
  ret void
}}
"""
AMD_IR = IR.format(
    triple="amdgcn-amd-amdhsa",
    kind="amdgpu_kernel",
    thread_id="llvm.amdgcn.workitem.id.x",
    barrier="llvm.amdgcn.s.barrier",
)
NVIDIA_IR = IR.format(
    triple="nvptx64-nvidia-cuda",
    kind="ptx_kernel",
    thread_id="llvm.nvvm.read.ptx.sreg.tid.x",
    barrier="llvm.nvvm.barrier0",
)


@pytest.fixture
def guarded(tmp_path):
    return write_kernels(tmp_path, "cl", GUARDED)


def write(file, text):
    file.write_text(text)
    return file


def test_the_verdict_is_the_worst_of_the_kernels(kerf, guarded):
    words = ["gate", guarded, "--block", "8,8", "--grid", 3, "--arg", "n=5", "-D", "LIMIT=4"]
    data = kerf.data(*words, status=1)
    assert data["verdict"] == "disqualified"
    assert [kernel["verdict"] for kernel in data["kernels"]] == ["disqualified", "clean"]
    assert (data["arch"], data["arch_is_default"], data["evaluated"]) == ("gfx942", True, True)
    assert data["launch"]["block"] == [8, 8, 1]
    assert data["launch"]["grid"] == [3, 1, 1]
    assert kerf.data(*words, status=1, env={"KERF_GATE_TIMING": "1"}) == data

    text = kerf.text(*words, status=1)
    assert text.startswith(
        "disqualified: guard at block 8,8 OpenCL source for gfx942 (the default)"
    )
    assert data["rules"][0]["witness"] in text
    assert "## Refused" in kerf.text(*words, "-f", "markdown", status=1)


def test_a_pass_says_what_it_does_not_prove(kerf, guarded):
    text = kerf.text("gate", guarded, "--block", 32, "-DLIMIT=32", "--arch", "gfx1100")
    assert text.startswith(
        "clean: 2 of 2 kernels at block 32 OpenCL source for gfx1100, waves of 32"
    )
    assert "data races" in text


def test_a_whole_name_chooses_one_kernel_and_a_pattern_several(kerf, guarded):
    def chosen(pattern):
        data = kerf.data("gate", guarded, "--block", 32, "-DLIMIT=32", "--kernel", pattern)
        return [kernel["name"] for kernel in data["kernels"]]

    assert chosen("guard") == ["guard"]
    assert chosen("gu.rd") == ["guard", "guard_none"]
    error = kerf.error("gate", guarded, "--block=32", "-DLIMIT=32", "--kernel=other", status=66)
    assert "guard, guard_none" in error["help"]


def test_a_template_is_chosen_with_or_without_its_arguments(kerf, tmp_path):
    (tmp_path / "limit.h").write_text(
        "template <int N> __device__ bool in(int t) { return t < N; }"
    )
    source = """#include <hip/hip_runtime.h>
    #include <limit.h>
    template <int N>
    __global__ void step(int* o) { if (in<N>(threadIdx.x)) __syncthreads(); *o = 1; }
    template __global__ void step<32>(int*);
    template __global__ void step<64>(int*);
    """
    words = ["gate", write(tmp_path / "step.cpp", source), "-I", tmp_path, "--block=64", "--kernel"]
    assert len(kerf.data(*words, "step", status=1)["kernels"]) == 2
    data = kerf.data(*words, "step<64>")
    assert (data["verdict"], data["format"], data["arch"]) == ("clean", "HIP source", "gfx942")


@pytest.mark.parametrize(
    ("text", "arch"), [(AMD_IR, "gfx942"), (NVIDIA_IR, "sm_90")], ids=["amd", "nvidia"]
)
@pytest.mark.parametrize("suffix", [".ll", ".bc"])
def test_ir_from_any_front_end_is_gated(kerf, tmp_path, text, arch, suffix):
    file = write(tmp_path / "guard.ll", text)
    if suffix == ".bc":
        subprocess.run(["llvm-as", file], check=True)
        file = file.with_suffix(suffix)
    assert kerf.data("gate", file, "--block", 32, "--arg", "n=1")["verdict"] == "clean"
    data = kerf.data("gate", file, "--block", 64, status=1)
    assert (data["format"], data["arch"]) == ("LLVM IR", arch)
    [rule] = data["rules"]
    assert rule["rule"] == "RC001"
    assert rule["span"] == (f"{file}:9:0" if suffix == ".ll" else str(file))
    assert "threads 32-63" in rule["witness"]


def test_debug_information_may_name_no_file(kerf, tmp_path):
    text = AMD_IR.replace("i32 %n) {", "i32 %n) !dbg !2 {") + (
        "!llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!3}\n"
        "!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)\n"
        '!1 = !DIFile(filename: "k.c", directory: "")\n'
        '!2 = distinct !DISubprogram(name: "guard", unit: !0, spFlags: DISPFlagDefinition)\n'
        '!3 = !{i32 2, !"Debug Info Version", i32 3}\n'
    )
    [rule] = kerf.data("gate", write(tmp_path / "k.ll", text), "--block", 64, status=1)["rules"]
    assert "an unknown place" in rule["witness"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "--block"),
        (["--block", "0"], "--block 0"),
        (["--block", "8", "--grid", "1,2,3,4"], "--grid"),
        (["--block", "8", "--arg", "n"], "NAME=VALUE"),
        (["--block", "8", "--arg", "n=many"], "many"),
        (["--block", "8", "--arg", "n=1", "--arg", "n=2"], "two values"),
        (["--block", "8", "--arg", "count=1"], "They are n."),
        (["--block", "8", "--arch", "h100x"], "no GPU architecture"),
    ],
)
def test_a_usage_error_says_what_is_wrong(kerf, guarded, words, message):
    error = kerf.error("gate", guarded, "-DLIMIT=4", *words, status=2)
    assert message in error["message"] + error["help"]


@pytest.mark.parametrize(
    ("name", "text", "status", "message"),
    [
        ("typo.cl", "kernel void k() { barier(); }", 65, "barier"),
        ("none.cl", "int twice(int x) { return 2 * x; }", 66, "no GPU kernel"),
        ("notes.txt", "hello", 65, "not in a format"),
        ("k.ptx", ".version 8.0\n.target sm_90\n", 65, "PTX"),
        ("cut.ll", AMD_IR[:-30], 65, "cut.ll"),
        ("host.ll", 'target triple = "x86_64-linux-gnu"\ndefine void @f() { ret void }', 65, "x86"),
        ("absent.cl", None, 66, "no such file"),
    ],
)
def test_unusable_input_is_an_error(kerf, tmp_path, name, text, status, message):
    file = write(tmp_path / name, text) if text else tmp_path / name
    assert message in kerf.error("gate", file, "--block", 64, status=status)["message"]


@pytest.mark.skipif(not HAS_CUDA, reason="needs the CUDA toolkit")
@pytest.mark.parametrize(
    "host",
    [
        "float longer(float a, int b) { return max(a, rsqrtf(a)) + min(b, 3); }\n",
        "#include <math.h>\nfloat lerp(float a, float b, float t) { return a + t * (b - a); }\n",
        "__device__ void keep(float* at) { __stcg(at, __tanhf(__ldca(at + 1))); }\n",
        "template <class T> concept Small = sizeof(T) < 8;\n",
    ],
)
def test_what_nvcc_compiles_is_gated(kerf, tmp_path, host):
    file = write_kernels(tmp_path, "cu", {"meets": "SYNC; out[X] = min(X, n);"}, host)
    assert kerf.data("gate", file, "--block", "64")["verdict"] == "clean"


def test_a_missing_compiler_is_an_error(kerf, guarded, tmp_path):
    env = {"KERF_CLANG": str(tmp_path / "missing")}
    assert "KERF_CLANG" in kerf.error("gate", guarded, "--block=64", env=env, status=69)["message"]


def test_a_runaway_analysis_ends_as_a_tool_error(kerf, tmp_path):
    file = write(tmp_path / "runaway.cl", RUNAWAY + "kernel void fine() {}\n")
    data = kerf.data("gate", file, "--block", 1024, status=3)
    assert data["verdict"] == "tool_error"
    assert [kernel["verdict"] for kernel in data["kernels"]] == ["tool_error", "clean"]
    assert "limit" in data["kernels"][0]["failure"]


def test_a_kernel_too_large_to_inline_is_a_tool_error(kerf, tmp_path):
    helpers = "void f0(int n) { if (n) SYNC; }\n"
    helpers += "".join(f"void f{i + 1}(int n) {{ f{i}(n); f{i}(n + 1); }}\n" for i in range(40))
    file = write_kernels(tmp_path, "cl", {"deep": "f40(n);"}, helpers)
    text = kerf.text("gate", file, "--block", 64, "--arg", "n=1", status=3)
    assert text.startswith("tool_error: deep")
    assert "Could not be analyzed" in text


TEMPLATES = """\
#include <hip/hip_runtime.h>
// template <int N> __global__ void commented(int* out) {}
template <int N> __global__ void declared(int* out);
namespace inner {
template <int N = (1 + 1)> __global__ __launch_bounds__(64) void used(int* out) { *out = N; }
template __global__ void used<4>(int*);
}
template <int N> __global__ void __launch_bounds__(N) unused(int* out) { *out = N; }
"""


def test_a_template_with_no_instance_is_said_to_be_unchecked(kerf, tmp_path):
    words = ("gate", write(tmp_path / "k.hip", TEMPLATES), "--block", 64)
    [warning] = kerf.envelope(*words)["warnings"]
    assert warning.startswith("Not checked: unused.")
    assert kerf.envelope(*words, "--kernel", "used")["warnings"] == []
    assert "has no instance" in kerf.error(*words, "--kernel", "unused", status=66)["message"]


def test_an_instance_of_a_namesake_hides_no_template(kerf, tmp_path):
    more = "#define MAKE(n) \\\n template <int N> __global__ void n(int* out) {}\n"
    more += "template <int N> __global__ void used(float* out) {}\n"
    words = ("gate", write(tmp_path / "k.hip", TEMPLATES + more), "--block", 64)
    [warning] = kerf.envelope(*words)["warnings"]
    assert warning.startswith("Not checked: unused, used on line 11.")


def test_a_block_below_the_kernels_least_is_refused(kerf, tmp_path):
    text = "__attribute__((amdgpu_flat_work_group_size(128, 256))) kernel void k() {}"
    file = write(tmp_path / "k.cl", text)
    assert kerf.data("gate", file, "--block", 128)["verdict"] == "clean"
    assert kerf.data("gate", file, "--block", 64, status=1)["rules"][0]["rule"] == "RC102"
