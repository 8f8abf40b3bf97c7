"""Stands in for rocprofv3: checks its options, runs the program, and writes synthetic files.

The program says what it launched through `gpu_program.launch`. These variables set the scene:
  STAND_IN_ARCH     the GPU (gfx950)
  STAND_IN_RELEASE  "6" for a release with no thread trace
  STAND_IN_FAULT    "no_list", "busy_counters", or "no_trace"
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import trace_builder as build
from demo_trace import PATH, STEPS
from rocprofv3_options import COUNTERS, parser, refusal_of

ARCH = os.environ.get("STAND_IN_ARCH", "gfx950")
RELEASE = os.environ.get("STAND_IN_RELEASE", "7")
FAULT = os.environ.get("STAND_IN_FAULT")


def run_program(words):
    """Gives its exit status, and each process's launches."""
    with tempfile.TemporaryDirectory() as folder:
        status = subprocess.call(words, env=os.environ | {"STAND_IN_LAUNCHES": folder})
        return status, {
            file.name: [json.loads(line) for line in file.read_text().splitlines()]
            for file in Path(folder).iterdir()
        }


def table_rows(launches):
    """The rows of a kernel trace, each with the launch that it is of."""
    groups = [
        build.Launches([one["ns"]], one["kernel"], workgroups=one["workgroups"]) for one in launches
    ]
    ids = {}
    for launch, (group, row) in zip(launches, build.each_launch(groups), strict=True):
        row["Kernel_Id"] = ids.setdefault((launch["kernel"], launch["variant"]), len(ids) + 1)
        yield launch, row | {"Grid": group.workgroups * group.threads, "Block": group.threads}


def selected(rows, options):
    wanted = set().union(*options.kernel_iteration_range or [{1}])
    seen = Counter()
    for launch, row in rows:
        seen[row["Kernel_Id"]] += 1
        matches = re.search(options.kernel_include_regex, row["Kernel_Name"])
        if matches and seen[row["Kernel_Id"]] in wanted:
            yield launch, row


def sized(row, suffix):
    row = dict(row)
    return row | {
        f"Grid_Size{suffix}": row.pop("Grid"),
        f"Workgroup_Size{suffix}": row.pop("Block"),
    }


def write_timings(prefix, rows, with_stats):
    build.write_csv(f"{prefix}_kernel_trace.csv", [sized(row, "_X") for _, row in rows])
    totals = {}
    for launch, _ in rows:
        empty = {"Name": launch["kernel"], "Calls": 0, "TotalDurationNs": 0}
        total = totals.setdefault(launch["kernel"], empty)
        total["Calls"] += 1
        total["TotalDurationNs"] += launch["ns"]
    if with_stats:
        build.write_csv(f"{prefix}_kernel_stats.csv", list(totals.values()))


def write_counters(prefix, rows, counters):
    def value(name):
        return 0.0 if re.search("_32B|_64B|MFMA|CONFLICT|BUBBLE", name) else 1000.0

    records = [
        sized(row, "") | {"Counter_Name": name, "Counter_Value": value(name)}
        for _, row in rows
        for name in counters
    ]
    if records:
        build.write_csv(f"{prefix}_counter_collection.csv", records)


def write_trace(folder, launch, options):
    source = "synthetic/kernel.hip" if launch["line_tables"] else None
    gfxip = 9 if ARCH.startswith("gfx9") else 11
    trace = build.Trace(STEPS, launch["kernel"], gfxip=gfxip, source_file=source)
    traced_cu = options.att_target_cu
    for cu in launch["cus"]:
        path = PATH if launch["busy_cu"] in (None, cu) else [0, len(STEPS) - 1]
        if cu == traced_cu and options.att_buffer_size < launch["trace_bytes"]:
            path = path[: len(path) // 2]
        for simd in range(4):
            wave = trace.add_wave(path, cu=cu, simd=simd)
            if cu != traced_cu:
                wave.events = []
    trace.write(folder)
    if traced_cu not in launch["cus"]:
        build.write_json(folder / "code.json", {"code": None})


def check(options):
    if options.pmc and (refusal := refusal_of(options.pmc, ARCH)):
        sys.exit(refusal)
    if options.pmc and FAULT == "busy_counters":
        sys.exit("another profiler holds the counters")
    if not options.att:
        return
    if not any(list(Path(folder).glob("*trace-decoder.so")) for folder in options.att_library_path):
        sys.exit("found no trace decoder library")
    if not ARCH.startswith("gfx9") and options.att_simd_select > 3:
        sys.exit("this GPU traces one SIMD, chosen by its number")


def profile(options, program):
    check(options)
    status, processes = run_program(program)
    folder = Path(options.output_directory)
    for pid, launches in processes.items() if "csv" in options.output_format else ():
        prefix = folder / options.output_file.replace("%pid%", pid)
        rows = list(table_rows(launches))
        build.write_agent_info(f"{prefix}_agent_info.csv", ARCH)
        if options.kernel_trace:
            write_timings(prefix, rows, options.stats)
        if options.pmc:
            write_counters(prefix, selected(rows, options), options.pmc)
        for launch, row in selected(rows, options) if options.att and FAULT != "no_trace" else ():
            name = f"ui_output_agent_{pid}_dispatch_{row['Dispatch_Id']}"
            write_trace(folder / name, launch, options)
    return status


def main(words):
    split = words.index("--") if "--" in words else len(words)
    options = parser(with_thread_trace=RELEASE != "6").parse_args(words[:split])
    if options.version:
        print(f"         version: 1.1.0\n    rocm_version: {RELEASE}.2.0")
    elif options.list_avail:
        print(f"GPU:0\nName:{ARCH}")
        for name in COUNTERS[ARCH] if FAULT != "no_list" else ():
            print(f"Counter_Name        :\t{name}\nDescription         :\tA counter.\n")
    else:
        return profile(options, words[split + 1 :])
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
