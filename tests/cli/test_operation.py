"""A capture with many kernels: their order, the default, the gaps and the user's own timing."""

import pytest
from kernels import launches_of, plain
from trace_builder import Launches, write_bundle, write_kernel_trace

KOKKOS = "void Kokkos::Impl::hip_parallel_launch_local_memory<Kokkos::Impl::ParallelFor<{}, P> >()"


@pytest.fixture
def capture(tmp_path):
    return write_kernel_trace(
        tmp_path / "kernel_trace.csv",
        Launches([90_000] * 2, "void at::native::vectorized_elementwise_kernel<4>()"),
        Launches([1000] * 4, "norm"),
        Launches([10_000] * 4, "gemm_kernel"),
        Launches([3000] * 4, "gemm"),
    )


def test_the_report_opens_with_all_kernels(kerf, capture):
    report = kerf.data("report", capture)
    kernels = report["operation"]["kernels"]
    assert [kernel["total_ns"] for kernel in kernels] == [180_000, 40_000, 12_000, 4000]
    assert report["kernel"] == "gemm_kernel"
    assert report["operation"]["gaps"]["total_ns"] == 13 * 1000
    text = kerf.text("report", capture)
    assert text.index("by total time") < text.index("occupancy")


@pytest.mark.parametrize(
    "options, kernel",
    [(("--kernel", "^no"), "norm"), (("--kernel", "gemm"), "gemm"), (("--dispatch", 4), "norm")],
)
def test_flags_choose_the_kernel(kerf, capture, options, kernel):
    assert kerf.data("report", capture, *options)["kernel"] == kernel


def test_a_wrong_choice_lists_the_kernels(kerf, capture):
    error = kerf.error("report", capture, "--dispatch", 99, status=66)
    assert "gemm_kernel, dispatch 7" in error["help"]


@pytest.mark.parametrize(
    "name, helper",
    [
        ("__amd_rocclr_fillBufferAligned", True),
        (KOKKOS.format("Kokkos::Impl::ViewFill<V>"), True),
        (KOKKOS.format("main::{lambda(int)#1}"), False),
        ("void mine(at::Half*)", False),
    ],
)
def test_helpers(kerf, tmp_path, name, helper):
    file = write_kernel_trace(tmp_path / "kernel_trace.csv", Launches([1000], name))
    assert kerf.data("report", file)["operation"]["kernels"][0]["helper"] == helper


def test_the_costliest_kernels_trace_is_the_default(kerf, tmp_path):
    cheap, costly = plain(), plain()
    cheap.kernel, costly.kernel = "cheap", "costly"
    write_bundle(tmp_path, costly, dispatch=1)
    write_bundle(tmp_path, cheap, dispatch=4)
    write_kernel_trace(tmp_path / "kernel_trace.csv", launches_of(costly), Launches([9], "cheap"))
    assert kerf.data("report", tmp_path)["kernel"] == "costly"


@pytest.mark.parametrize(
    "measured_us, pct, words",
    [(200, 5, "host overhead"), (5, 200, "wait for the GPU"), (11, 90.9, None)],
)
def test_the_users_own_timing(kerf, capture, measured_us, pct, words):
    report = kerf.data("report", capture, "--measured-us", measured_us)
    assert report["operation"]["measured"]["explained_pct"] == pct
    assert words in report["headline"] if words else "your" not in report["headline"]


def test_a_shape_adds_tiles(kerf, tmp_path):
    report = kerf.data("report", write_bundle(tmp_path, plain()), "--shape", "4096,4096,4096")
    alone = kerf.data("tile", "--shape", "4096,4096,4096", "--arch", "MI350X")
    assert report["tile"]["recommended"] == alone["recommended"]
