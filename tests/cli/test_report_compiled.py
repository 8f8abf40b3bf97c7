"""kerf report on compiler output, alone and beside a trace."""

import subprocess

import pytest
from kernels import launches_of
from reports import checks, message
from trace_builder import Trace, write_bundle

SOURCE = """
extern "C" __attribute__((global)) void scale(float* data) {
  __attribute__((shared)) float tile[1000];
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  tile[lane] = data[lane];
  __builtin_amdgcn_s_barrier();
  data[lane] = FORMULA;
}
"""


def build(folder, formula="tile[lane ^ 1]", arch="gfx950"):
    (source := folder / "scale.hip").write_text(SOURCE)
    flags = f"-x hip --offload-arch={arch} --offload-device-only --no-gpu-bundle-output -O3"
    bare = ["-nogpulib", "-nogpuinc", f"-DFORMULA={formula}"]
    subprocess.run(
        ["clang", *flags.split(), *bare, "-c", source, "-o", folder / "k.co"], check=True
    )
    return folder / "k.co"


@pytest.fixture
def bundle(tmp_path):
    """A synthetic trace of the real build's instructions, with the profiler's rounded figures."""
    listing = subprocess.check_output(["llvm-objdump", "-d", build(tmp_path)], text=True)
    steps = [line.split("//")[0].strip() for line in listing.splitlines() if line.startswith("\t")]
    trace = Trace(steps[: steps.index("s_endpgm") + 1], "scale").fill().mirror()
    return write_bundle(tmp_path / "bundle", trace, launches_of(trace, vgprs=132, lds=4096))


def test_exact_resources_replace_the_profilers(kerf, bundle, tmp_path):
    recorded = kerf.data("report", bundle)["occupancy"]
    assert (recorded["allocated_vgpr"], recorded["lds_bytes"]) == (264, 4096)
    report = kerf.data("report", bundle, tmp_path / "k.co")
    occupancy = report["occupancy"]
    assert (occupancy["allocated_vgpr"], occupancy["lds_bytes"]) == (8, 4000)
    assert occupancy["model_waves_per_simd"] == 8
    assert report["facts"]["/occupancy/lds_bytes"]["cites"][0]["file"].endswith("k.co")
    assert report["compiled"]["kernel"]["name"] == "scale"
    assert "build_mismatch" not in checks(report)
    dynamic = kerf.data("report", bundle, tmp_path / "k.co", "--dynamic-lds", 60_000)["occupancy"]
    assert (dynamic["lds_bytes"], dynamic["model_waves_per_simd"]) == (64_000, 2)


@pytest.mark.parametrize(
    "change, cause",
    [({"formula": "tile[lane ^ 1] * 3"}, "instructions"), ({"arch": "gfx942"}, "gfx950")],
)
def test_another_build_is_not_used(kerf, bundle, tmp_path, change, cause):
    report = kerf.data("report", bundle, build(tmp_path, **change))
    assert cause in message(report, "build_mismatch")
    assert (report["occupancy"]["lds_bytes"], report["compiled"]) == (4096, None)


def test_compiler_output_alone(kerf, tmp_path):
    report = kerf.data("report", build(tmp_path), "--block", 64, "--out", tmp_path / "out")
    inspected = kerf.data("inspect", tmp_path / "k.co", "--block", 64)["kernels"][0]
    assert report["compiled"]["kernel"] == inspected
    assert report["occupancy"]["model_waves_per_simd"] == inspected["occupancy"]["waves_per_simd"]
    assert (report["gpu"]["arch"], report["timing"], report["recommendations"]) == (
        "gfx950",
        None,
        [],
    )
    assert checks(report) == {"no_profile": "info"}
    assert "4,000" in (tmp_path / "out" / "REPORT.md").read_text()
