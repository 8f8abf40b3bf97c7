"""Times `kerf inspect` against `llvm-objdump -d`, and measures its heap on a library of 1 GB.

The kernels are generated and the library is synthetic. KERF_TEST_ROCRAND adds a real library.
Exits 1 if a target is missed.
"""

import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests" / "support"))

from amd_binaries import bundle, code_object, unbundle, write_host_library  # noqa: E402

ROUNDS = 5
GIGABYTE = 10**9
TARGETS = ["gfx942", "gfx950", "gfx1201"]
KERNELS = 24
SMALL_COPIES = 10

# Tiles of several sizes, and a table such as libraries keep beside their code.
SOURCE = """
__attribute__((device, used)) const float table[1 << 19] = {1};
template <int M, int N>
__attribute__((global, amdgpu_flat_work_group_size(256, 256)))
void gemm(const float* a, const float* b, float* c, int depth) {
  __attribute__((shared)) float left[256 * M], right[256 * N];
  const int t = __builtin_amdgcn_workitem_id_x();
  float sum[M][N] = {};
  for (int k = 0; k < depth; k++) {
    for (int m = 0; m < M; m++) left[m * 256 + t] = a[(m * depth + k) * 256 + t];
    for (int n = 0; n < N; n++) right[n * 256 + t] = b[(n * depth + k) * 256 + t];
    __builtin_amdgcn_s_barrier();
#pragma unroll
    for (int i = 0; i < 4 * M * N; i++)
      sum[i / N % M][i % N] +=
          left[i / N % M * 256 + (t ^ i / (M * N))] * right[i % N * 256 + (t ^ i / (M * N))];
  }
#pragma unroll
  for (int i = 0; i < M * N; i++) c[i * 256 + t] = sum[i / N][i % N] * table[t + i];
}
""" + "".join(
    f"template __attribute__((global)) void gemm<{3 + i // 6}, {3 + i % 6}>"
    "(const float*, const float*, float*, int);\n"
    for i in range(KERNELS)
)


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str | Path]) -> tuple[float, float]:
    """Elapsed and CPU seconds."""
    start, cpu = time.perf_counter(), cpu_seconds()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start, cpu_seconds() - cpu


def compare(title: str, kerf: Path, library: Path, objects: list[Path]) -> tuple[str, bool]:
    # Interleaved, so that a busy moment slows both alike.
    rounds = [
        (*timed(["llvm-objdump", "-d", *objects]), *timed([kerf, "--json", "inspect", library]))
        for _ in range(ROUNDS)
    ]
    objdump, objdump_cpu, ours, our_cpu = map(statistics.median, zip(*rounds, strict=True))
    cores = len(os.sched_getaffinity(0))
    print(f"{title}, {len(objects)} code objects; medians of {ROUNDS} runs on {cores} cores")
    print(f"  llvm-objdump -d    {objdump * 1e3:7.0f} ms ({objdump_cpu * 1e3:.0f} ms of CPU)")
    print(f"  kerf inspect       {ours * 1e3:7.0f} ms ({our_cpu * 1e3:.0f} ms of CPU)")
    return f"{objdump / ours:.1f} times as fast as llvm-objdump on {title} (over 1)", ours < objdump


def heap(title: str, kerf: Path, library: Path) -> tuple[str, bool]:
    """Samples anonymous memory. RLIMIT_DATA fails the run on a peak between two samples."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [kerf, "--json", "inspect", library],
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (GIGABYTE, GIGABYTE)),
    )
    peak = 0
    while process.poll() is None:
        found = re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        peak = max(peak, int(found[1]) * 1024 if found else 0)
        time.sleep(0.02)
    elapsed = time.perf_counter() - start
    text = f"{peak / 1e6:.0f} MB of heap (under 1000) in {elapsed:.0f} s on {title}"
    return text, process.returncode == 0 and peak < GIGABYTE


def main(build: Path) -> int:
    kerf = build / "bin" / "kerf"
    work = build / "bench-inspect"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    (work / "gemm.hip").write_text(SOURCE)
    objects = [code_object(work / "gemm.hip", work / f"{t}.co", t) for t in TARGETS]
    one = bundle({file.stem: file.read_bytes() for file in objects})

    small = write_host_library(work / "small.so", [one] * SMALL_COPIES)
    targets = [compare("generated kernels", kerf, small, objects * SMALL_COPIES)]
    if rocrand := os.environ.get("KERF_TEST_ROCRAND"):
        targets.append(compare("rocRAND", kerf, Path(rocrand), unbundle(Path(rocrand), work)))

    copies = GIGABYTE // len(one) + 1
    large = write_host_library(work / "large.so", [one] * copies)
    kernels = copies * len(TARGETS) * KERNELS
    targets.append(heap(f"a synthetic library of 1 GB with {kernels:,} kernels", kerf, large))
    shutil.rmtree(work)

    for text, met in targets:
        print(f"{'ok    ' if met else 'MISSED'} {text}")
    return 0 if all(met for _, met in targets) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
