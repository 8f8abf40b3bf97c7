"""`kerf inspect` compiles source, with kerf's own headers where there is no ROCm."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from program import ROOT

SOURCES = ROOT / "tests" / "sources"
OWN = {"KERF_DEVICE_LIBRARY": "kerf"}
NVCC = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
needs_cuda = pytest.mark.skipif(not NVCC, reason="the CUDA toolkit is not installed")

TILE_HIP = """\
#include <hip/hip_runtime.h>
#include "rows.h"
__global__ void __launch_bounds__(64) stage(float* data) {
  __shared__ float tile[ROWS * COLUMNS];
  tile[threadIdx.x] = expf(data[threadIdx.x]);
  __syncthreads();
  data[threadIdx.x] = twice(tile[63 - threadIdx.x]);
}
"""
ROWS_H = "#define ROWS 8\n__device__ inline float twice(float x) { return 2 * x; }\n"
FILL_CL = "__kernel void fill(__global int* data) { data[get_global_id(0)] = 1; }\n"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def program(path, script):
    write(path, "#!/bin/sh\n" + script + "\n").chmod(0o755)
    return str(path)


def by_name(data):
    return {kernel["name"].split("(")[0]: kernel for kernel in data["kernels"]}


@pytest.fixture
def scratch(tmp_path):
    """Variables that give kerf a TMPDIR of its own, which it must leave empty."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    yield OWN | {"TMPDIR": str(folder)}
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(("arch", "wave"), [("gfx950", 64), ("gfx1201", 32)])
def test_everyday_hip_compiles_with_no_rocm(kerf, arch, wave):
    data = kerf.data("inspect", SOURCES / "everyday.hip", "--arch", arch, env=OWN)
    kernels = by_name(data)
    assert len(kernels) == 7 and {"vectors", "void math<double>", "narrow"} <= set(kernels)
    assert {(kernel["wave_size"], kernel["spills"]) for kernel in data["kernels"]} == {(wave, 0)}
    assert kernels["vectors"]["private_bytes"] == kernels["narrow"]["private_bytes"] == 0
    assert kernels["void math<float>"]["occupancy"]["block_size"] == 128
    assert data["inputs"][0]["compiler"].endswith("with kerf's headers and device library")


@pytest.mark.parametrize("arch", ["gfx90a:xnack-", "MI355X", "gfx1100", "gfx1250"])
def test_everyday_opencl_compiles_with_no_rocm(kerf, arch):
    data = kerf.data("inspect", SOURCES / "everyday.cl", "--arch", arch, env=OWN)
    kernels = by_name(data)
    assert set(kernels) == {"reduce", "math"}
    assert kernels["reduce"]["local_bytes"] == 256
    assert kernels["reduce"]["occupancy"]["block_size"] == 64
    assert data["inputs"][0]["compiler"].endswith("with kerf's device library")


def test_macros_and_folders_reach_the_compiler_and_lines_are_the_users(kerf, tmp_path, scratch):
    source = write(tmp_path / "my kernels" / "tile.cpp", TILE_HIP)
    header = write(tmp_path / "more" / "rows.h", ROWS_H)
    options = ["--arch", "gfx942", "-D", "COLUMNS=32", "-I", "more"]
    data = kerf.data("inspect", "my kernels/tile.cpp", *options, env=scratch, cwd=tmp_path)
    [kernel] = data["kernels"]
    assert kernel["local_bytes"] == 8 * 32 * 4
    lines = {expansion["source"] for expansion in kernel["expansions"]}
    assert {f"{source}:5", f"{source}:6", f"{source}:7", f"{header}:2"} <= lines
    assert all(line.startswith((str(source), str(header))) for line in lines)
    assert data["facts"]["/kernels/0"]["cites"] == [{"file": str(source), "row": 5}]
    assert scratch["TMPDIR"] not in json.dumps(data)


def test_the_text_says_which_library_was_used(kerf, tmp_path):
    text = kerf.text("inspect", write(tmp_path / "fill.cl", FILL_CL), "--arch", "gfx950", env=OWN)
    assert "OpenCL source, compiled by" in text and "with kerf's device library" in text


def test_the_padding_before_preloaded_arguments_is_not_counted(kerf, tmp_path):
    words = ["inspect", write(tmp_path / "fill.cl", FILL_CL), "--arch", "gfx942"]
    preload = OWN | {"KERF_CLANG_FLAGS": "-mllvm -amdgpu-kernarg-preload-count=1"}
    [plain], [preloaded] = (kerf.data(*words, env=env)["kernels"] for env in (OWN, preload))
    assert preloaded["code_bytes"] > 256 > plain["code_bytes"]
    assert preloaded["instructions"] < plain["instructions"] + 10


def test_a_compile_error_shows_the_compilers_message(kerf, tmp_path, scratch):
    source = write(tmp_path / "bad.cl", "__kernel void bad(void) {\n  nonsense = 1;\n}\n")
    result = kerf.run("inspect", source, "--arch", "gfx950", env=scratch)
    assert result.returncode == 65
    assert f"\n  {source}:2:3: error: use of undeclared identifier 'nonsense'\n" in result.stderr


def test_a_function_that_kerf_lacks_is_named_with_the_remedy(kerf, tmp_path, scratch):
    source = write(tmp_path / "k.cl", "__kernel void k(__global float* x) { *x = tgamma(*x); }")
    error = kerf.error("inspect", source, "--arch", "gfx950", env=scratch, status=65)
    assert "tgamma" in error["message"] and "ROCM_PATH" in error["help"]
    assert scratch["TMPDIR"] not in error["message"]


def test_source_with_no_kernel_says_so(kerf, tmp_path, scratch):
    source = write(tmp_path / "none.cl", "int one(void) { return 1; }\n")
    error = kerf.error("inspect", source, "--arch", "gfx950", env=scratch, status=66)
    assert error["message"].startswith(str(source)) and "instantiated" in error["help"]


@pytest.mark.parametrize("arch", [None, "gfx9999", "sm_90", "pentium"])
def test_source_needs_a_gpu_that_fits(kerf, tmp_path, scratch, arch):
    options = ["--arch", arch] if arch else []
    source = write(tmp_path / "fill.cl", FILL_CL)
    assert "--arch" in kerf.error("inspect", source, *options, env=scratch, status=2)["help"]


@pytest.mark.parametrize(
    ("variable", "name", "arch"),
    [
        ("KERF_CLANG", "k.hip", "gfx950"),
        ("KERF_LLD", "k.cl", "gfx950"),
        ("KERF_NVCC", "k.cu", "sm_90"),
        ("KERF_PTXAS", "k.ptx", "sm_90"),
    ],
)
def test_a_missing_tool_says_what_to_install(kerf, tmp_path, scratch, variable, name, arch):
    env = scratch | {variable: str(tmp_path / "absent")}
    error = kerf.error("inspect", write(tmp_path / name, "\n"), "--arch", arch, env=env, status=69)
    assert error["help"].startswith("Install") and variable in error["help"]


@pytest.mark.parametrize("name", ["fill.cl", "fill.hip"])
def test_the_named_linker_is_the_one_that_runs(kerf, tmp_path, scratch, name):
    env = scratch | {"KERF_LLD": program(tmp_path / "linker", "echo 'error: my linker'; exit 1")}
    error = kerf.error(
        "inspect", write(tmp_path / name, ""), "--arch", "gfx950", env=env, status=65
    )
    assert "my linker" in error["message"]


def test_a_compiler_that_hangs_is_ended(kerf, tmp_path, scratch):
    clang = program(tmp_path / "clang", 'touch "$TMPDIR/left"; sleep 100')
    env = scratch | {"KERF_CLANG": clang, "KERF_COMPILE_TIMEOUT": "0.2"}
    source = write(tmp_path / "fill.cl", FILL_CL)
    error = kerf.error("inspect", source, "--arch", "gfx950", env=env, status=75)
    assert "KERF_COMPILE_TIMEOUT" in error["help"]


@pytest.mark.parametrize(("arch", "uses_rocm"), [("gfx950", True), ("gfx942", False)])
def test_rocm_is_used_for_the_gpus_that_it_supports(kerf, tmp_path, arch, uses_rocm):
    rocm = tmp_path / "rocm"
    for name in ("ocml", "oclc_abi_version_600", "oclc_isa_version_950"):
        write(rocm / "amdgcn" / "bitcode" / f"{name}.bc", "")
    write(rocm / "include" / "hip" / "hip_runtime.h", "")
    clang = program(tmp_path / "clang", 'printf "%s\\n" "$@" > "$0.words"; exit 1')
    env = {"ROCM_PATH": str(rocm), "KERF_CLANG": clang, "HIP_DEVICE_LIB_PATH": ""}
    kerf.error("inspect", write(tmp_path / "k.hip", ""), "--arch", arch, env=env, status=65)
    words = Path(clang + ".words").read_text().splitlines()
    assert (f"--rocm-path={rocm}" in words) == uses_rocm
    assert ("-nogpulib" in words) != uses_rocm


def test_plain_cpp_is_not_taken_for_a_kernel(kerf, tmp_path):
    source = write(tmp_path / "main.cpp", "int main() {}\n")
    error = kerf.error("inspect", source, "--arch", "gfx950", status=65)
    assert "no compiler output" in error["message"]


SPILLING_CU = """\
__global__ void __launch_bounds__(1024, 2) hold(volatile float* data) {
  constexpr int shape[] = {SHAPE};
  float held[shape[1]];
#pragma unroll
  for (int i = 0; i < shape[1]; ++i) held[i] = data[i];
#pragma unroll
  for (int i = 0; i < shape[1]; ++i) data[threadIdx.x] = held[i];
}
"""


@needs_cuda
def test_cuda_and_its_ptx_agree(kerf, tmp_path, scratch):
    source = write(tmp_path / "hold.cu", SPILLING_CU)
    ptx = tmp_path / "hold.ptx"
    subprocess.run([NVCC, "-ptx", "-arch=sm_90", r"-DSHAPE=1\,64", source, "-o", ptx], check=True)
    large = kerf.data("inspect", source, "--arch", "sm_90", "-DSHAPE=1,64", env=scratch)
    small = kerf.data("inspect", source, "--arch", "sm_90", "-DSHAPE=1,4", env=scratch)
    assembled = kerf.data("inspect", ptx, env=scratch)
    assert large["kernels"][0]["spills"] > 0 and small["kernels"][0]["spills"] == 0
    for field in ("arch", "vector_registers", "spills", "private_bytes"):
        assert assembled["kernels"][0][field] == large["kernels"][0][field]
    assert (large["kernels"][0]["file"], assembled["kernels"][0]["file"]) == (str(source), str(ptx))
    assert scratch["TMPDIR"] not in json.dumps([large, assembled])
    assert ".target" in kerf.error("inspect", ptx, "--arch", "sm_80", status=65)["message"]


def test_a_cuda_kernel_compiles_for_amd_as_hip(kerf, tmp_path):
    source = write(tmp_path / "hold.cu", SPILLING_CU)
    data = kerf.data("inspect", source, "--arch", "gfx90a", "-DSHAPE=1,64", env=OWN)
    assert data["inputs"][0]["format"] == "HIP source"
    assert data["kernels"][0]["vector_registers"] >= 64


def test_short_macro_names_do_not_clash_with_the_headers(kerf, tmp_path):
    text = "#include <hip/hip_runtime.h>\n__global__ void k(float4* p) { p[N] = p[S] * B; }\n"
    defines = [f"-D{name}=2" for name in "ABCDKMNS"]
    source = write(tmp_path / "k.hip", text)
    assert "k" in by_name(kerf.data("inspect", source, "--arch", "gfx942", *defines, env=OWN))


def test_dynamic_lds_that_is_not_given_is_a_warning(kerf, tmp_path):
    text = """#include <hip/hip_runtime.h>
    __global__ void k(float* p) {
      extern __shared__ float tile[];
      tile[threadIdx.x] = p[0];
      __syncthreads();
      p[threadIdx.x] = tile[threadIdx.x ^ 1];
    }"""
    words = ("inspect", write(tmp_path / "k.hip", text), "--arch", "gfx942")
    assert "--dynamic-lds" in kerf.envelope(*words, env=OWN)["warnings"][0]
    assert kerf.envelope(*words, "--dynamic-lds", 1024, env=OWN)["warnings"] == []
