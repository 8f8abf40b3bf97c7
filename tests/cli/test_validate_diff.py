"""The stage diff_scan: the review's advice, and the compile-time diff of --artifacts."""

import pytest
from program import validator
from smi_stand_in import install
from validating import HARMLESS, USUAL, Project

COPY = """
#define ID __builtin_amdgcn_workitem_id_x()
kernel void lookup(global float* out, global const int* in) {{
  {}
}}
"""
PLAIN = {"k.cl": COPY.format("out[ID] = in[ID];")}
IN_PRIVATE_MEMORY = {
    "k.cl": COPY.format("volatile float t[64]; t[in[0]] = 1; out[ID] = t[in[ID]];")
}
BUILD = (
    "--build-cmd",
    "mkdir -p out/gpu && "
    "clang-22 --target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O2 -c k.cl -o out/gpu/k.o",
)
RULE = """
[[review.rule]]
id = "X1"
pattern = "sync_everything"
message = "This stalls the whole device"
severity = "should-fix"
"""


@pytest.mark.parametrize(("line", "count"), [("sync_everything()\n", 1), ("sync_block()\n", 0)])
def test_the_review_advises_and_never_blocks(tmp_path, line, count):
    project = Project(tmp_path, {"kerf.toml": RULE})
    project.propose({"kernels/scan.py": line})
    report = project.validate(*USUAL)
    review = report.detail("diff_scan")["review"]
    validator("kerf.review.v1").validate(review)
    assert (report["verdict"], report.status("diff_scan")) == ("PASS", "info")
    assert [finding["rule"] for finding in review["findings"]].count("X1") == count
    assert report.findings("diff_scan", "note").count("kernels/scan.py:1: X1") == count


def test_kernels_are_diffed_with_no_gpu(tmp_path):
    project = Project(tmp_path, PLAIN)
    project.propose(IN_PRIVATE_MEMORY)
    install(tmp_path / "bin", "amd-smi", {}, [])
    report = project.validate(*BUILD, "--device", "amd", "--artifacts", "**/*.o")
    (artifact,) = report.detail("diff_scan")["artifacts"]
    validator("kerf.build_diff.v1").validate(artifact["diff"])
    assert (report["verdict"], report["degraded_mode"]) == ("INCONCLUSIVE", "NO_GPU")
    assert artifact["diff"]["functions"][0]["delta"]["private_bytes"] >= 256
    assert report.findings("diff_scan", "note").startswith("out/gpu/k.o: ")
    assert "## Compiled kernels" in (tmp_path / "validation_report.md").read_text()


@pytest.mark.parametrize(
    ("head", "artifacts", "gates", "verdict"),
    [
        (IN_PRIVATE_MEMORY, "out/*/*.o", "private", "NEEDS_WORK"),
        (IN_PRIVATE_MEMORY, "out/*/*.o", "spills", "PASS"),
        (HARMLESS, "out/*/*.o", "private,spills,occupancy", "PASS"),
        (HARMLESS, "*.hsaco", "private", "INCONCLUSIVE"),
        (HARMLESS, "bench.sh", "private", "INCONCLUSIVE"),
    ],
)
def test_a_gate_on_the_compiled_kernels(tmp_path, head, artifacts, gates, verdict):
    project = Project(tmp_path, PLAIN)
    project.propose(head)
    report = project.validate(*USUAL, *BUILD, "--artifacts", artifacts, "--fail-on", gates)
    assert report["verdict"] == verdict
