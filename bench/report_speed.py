"""Times `kerf report` on the softmax trace, and on that trace with ten times the waves.

The yardstick is Python's json.load merely reading the same files. Exits 1 if a target is missed.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tarfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("KERF_TEST_DATA", ROOT.parent / "shared" / "data"))
ROUNDS = 11
SCALE = 10
WAVE_FILE = re.compile(r"(se\d+_sm\d+_sl\d+_wv)(\d+)\.json")


@dataclass
class Run:
    seconds: float
    megabytes: float


def run_kerf(kerf: Path, bundle: Path, out: Path) -> Run:
    command = [str(kerf), "report", str(bundle), "--out", str(out)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return Run(seconds, usage.ru_maxrss * 1024 / 1e6)


def python_load_seconds(files: list[Path]) -> float:
    start = time.perf_counter()
    for file in files:
        with file.open() as stream:
            json.load(stream)
    return time.perf_counter() - start


def write_json(file: Path, value: Any) -> None:
    file.write_text(json.dumps(value, separators=(",", ":")))


def repeat_waves(trace: Path, period: int) -> None:
    index = json.loads((trace / "filenames.json").read_text())
    for file in sorted(trace.glob("se*_wv*.json")):
        document = json.loads(file.read_text())
        wave = document["wave"]
        stem, number = WAVE_FILE.findall(file.name)[0]
        slot = index["wave_filenames"][document["name"][2:]][str(wave["simd"])][str(wave["slot"])]
        for repeat in range(1, SCALE):
            wave["begin"] += period
            wave["end"] += period
            for event in wave["instructions"]:
                event[0] += period
            new_number = int(number) + 1000 * repeat
            slot[str(new_number)] = [f"{stem}{new_number}.json", wave["begin"], wave["end"]]
            write_json(trace / f"{stem}{new_number}.json", document)
    write_json(trace / "filenames.json", index)


def make_longer(bundle: Path, longer: Path) -> None:
    """A synthetic trace: the real one's waves, run again and again. Its grid no longer fits."""
    shutil.copytree(bundle, longer)
    trace = next(longer.rglob("code.json")).parent
    occupancy = json.loads((trace / "occupancy.json").read_text())
    engines = [key for key in occupancy if key.isdigit()]
    period = max(event[0] for engine in engines for event in occupancy[engine])
    for engine in engines:
        events = occupancy[engine]
        occupancy[engine] = [[e[0] + n * period, *e[1:]] for n in range(SCALE) for e in events]
    write_json(trace / "occupancy.json", occupancy)
    code = json.loads((trace / "code.json").read_text())
    for row in code["code"]:
        row[6:10] = [SCALE * figure for figure in row[6:10]]
    write_json(trace / "code.json", code)
    repeat_waves(trace, period)


def prepare(work: Path) -> None:
    archive = DATA / "traces" / "softmax.tar.xz"
    if not archive.is_file():
        sys.exit(f"{archive} is missing; set KERF_TEST_DATA to the folder of real profiles")
    shutil.rmtree(work, ignore_errors=True)
    with tarfile.open(archive) as packed:
        packed.extractall(work)
    make_longer(work / "softmax", work / "longer")
    (work / "ready").touch()


def main(build: Path) -> int:
    work = build / "bench"
    if not (work / "ready").exists():
        # In its own process, because a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, __file__, "--prepare", work], check=True)
    kerf = build / "bin" / "kerf"
    files = sorted((work / "softmax").rglob("*.json"))

    # Interleaved, so that a busy moment slows all three alike.
    python, short, long = [], [], []
    for _ in range(ROUNDS):
        python.append(python_load_seconds(files))
        short.append(run_kerf(kerf, work / "softmax", work / "out"))
        long.append(run_kerf(kerf, work / "longer", work / "out"))
    python_s = statistics.median(python)
    short_s = statistics.median(run.seconds for run in short)
    long_s = statistics.median(run.seconds for run in long)
    long_mb = max(run.megabytes for run in long)

    size_mb = sum(file.stat().st_size for file in files) / 1e6
    cores = len(os.sched_getaffinity(0))
    print(f"softmax, {size_mb:.0f} MB; medians of {ROUNDS} runs on {cores} cores")
    print(f"  Python json.load   {python_s * 1e3:7.0f} ms")
    print(f"  kerf report        {short_s * 1e3:7.0f} ms")
    print(f"  {SCALE} times the waves {long_s * 1e3:7.0f} ms (synthetic)")
    targets = [
        (
            f"{python_s / short_s:.1f} times faster than json.load (at least 8)",
            python_s >= 8 * short_s,
        ),
        (
            f"{long_s / short_s:.1f} times the time at {SCALE} times (at most 11)",
            long_s <= 11 * short_s,
        ),
        (f"{long_mb:.0f} MB at {SCALE} times (under 200)", long_mb < 200),
    ]
    for text, met in targets:
        print(f"{'ok    ' if met else 'MISSED'} {text}")
    return 0 if all(met for _, met in targets) else 1


if __name__ == "__main__":
    if sys.argv[1] == "--prepare":
        prepare(Path(sys.argv[2]))
    else:
        sys.exit(main(Path(sys.argv[1])))
