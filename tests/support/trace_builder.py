"""Writes synthetic captures in rocprofv3's formats. No GPU ran any of them."""

import csv
import json
from dataclasses import dataclass, field
from pathlib import Path

ISSUE_CYCLES = 4
WAITS = ("s_wait", "s_barrier", "s_nop")
GPUS = {
    # product, CUs, shader engines, dies, MHz
    "gfx90a": ("AMD Instinct MI210", 104, 8, 1, 1700),
    "gfx942": ("AMD Instinct MI300X", 304, 32, 8, 2100),
    "gfx950": ("AMD Instinct MI350X", 256, 32, 8, 2200),
    "gfx1100": ("Radeon RX 7900 XTX", 96, 6, 1, 2500),
    "gfx1201": ("AMD Radeon RX 9070 XT", 64, 4, 1, 2970),
}


@dataclass
class Step:
    """One instruction, and what it usually costs. `idle` is the gap before it."""

    text: str
    stall: int = 0
    idle: int = 0
    duration: int | None = None
    source: str | None = None

    def cycles(self):
        if self.duration is not None:
            return self.duration
        return self.stall + (0 if self.text.startswith(WAITS) and self.stall else ISSUE_CYCLES)


def branch(mnemonic, at, target):
    """A branch from step `at` to step `target`. Every instruction here takes one word."""
    return f"{mnemonic} {(target - at - 1) & 0xFFFF}"


@dataclass
class Wave:
    engine: int
    cu: int
    simd: int
    slot: int
    begin: int
    end: int
    events: list  # [time, category, stall, duration, line number]


@dataclass
class Trace:
    """A thread trace. Instructions are recorded on CU 1; `mirror` fills the engine's other CUs."""

    steps: list
    kernel: str = "synthetic_kernel"
    gfxip: int = 9
    source_file: str | None = "/src/kernel.hip"
    waves: list = field(default_factory=list)

    def __post_init__(self):
        self.steps = [Step(step) if isinstance(step, str) else step for step in self.steps]

    def add_wave(self, path=None, *, engine=0, cu=1, simd=0, slot=0, begin=1000, stalls=None):
        """Runs the steps whose indices are `path`, all by default. `stalls` overrides by index."""
        time, events = begin, []
        for index in range(len(self.steps)) if path is None else path:
            step = self.steps[index]
            if stalls and index in stalls:
                step = Step(step.text, stalls[index], step.idle)
            time += step.idle
            events.append([time, 0, step.stall, step.cycles(), index + 1])
            time += step.cycles()
        self.waves.append(Wave(engine, cu, simd, slot, begin, time, events))
        return self.waves[-1]

    def fill(self, path=None, *, waves_per_simd=1, rounds=1):
        """Runs the same wave in the first slots of all four SIMDs, `rounds` times over."""
        for simd in range(4):
            for slot in range(waves_per_simd):
                begin = 1000 + simd + 16 * slot
                for _ in range(rounds):
                    begin = self.add_wave(path, simd=simd, slot=slot, begin=begin).end + 4
        return self

    def mirror(self, cus=8):
        """Has `cus` CUs in all hold the same waves as CU 1."""
        traced = list(self.waves)
        for cu in [0, *range(2, cus)][: cus - 1]:
            self.waves += [Wave(w.engine, cu, w.simd, w.slot, w.begin, w.end, []) for w in traced]
        return self

    def rows(self):
        rows = [[f"; {self.kernel}", 0, 0, "", 1, 0x1000, 0, 0, 0, 0]]
        for index, step in enumerate(self.steps):
            line = f"{self.source_file}:{10 + index}" if self.source_file else ""
            source = line if step.source is None else step.source
            rows.append([step.text, 0, index + 1, source, 1, 0x1000 + 4 * index, 0, 0, 0, 0])
        for wave in self.waves:
            latest = wave.begin
            for time, _, stall, duration, line in wave.events:
                for column, value in enumerate((1, duration, stall, max(0, time - latest)), 6):
                    rows[line][column] += value
                latest = max(latest, time + duration)
        return rows

    def write(self, folder):
        folder = Path(folder)
        folder.mkdir(parents=True)
        header = "ISA, _, LineNumber, Source, Codeobj, Vaddr, Hit, Latency, Stall, Idle"
        write_json(folder / "code.json", {"code": self.rows(), "header": header})
        index, occupancy = {}, {}
        for w in self.waves:
            occupancy.setdefault(str(w.engine), []).extend(
                [[w.begin, w.cu, w.simd, w.slot, 1, 1], [w.end, w.cu, w.simd, w.slot, 0, 1]]
            )
            if not w.events:
                continue
            slot = index.setdefault(w.engine, {}).setdefault(w.simd, {}).setdefault(w.slot, {})
            name = f"se{w.engine}_sm{w.simd}_sl{w.slot}_wv{len(slot)}.json"
            slot[len(slot)] = [name, w.begin, w.end]
            wave = {"begin": w.begin, "cu": w.cu, "end": w.end, "instructions": w.events}
            write_json(folder / name, {"num_insts": len(w.events), "wave": wave})
        write_json(folder / "filenames.json", {"gfxip": self.gfxip, "wave_filenames": index})
        events = {engine: sorted(events) for engine, events in occupancy.items()}
        write_json(folder / "occupancy.json", {**events, "dispatches": {"1": self.kernel}})
        return folder


@dataclass
class Launches:
    """Launches of one kernel at one shape."""

    durations_ns: list
    kernel: str = "synthetic_kernel"
    workgroups: int = 256
    threads: int = 256
    vgprs: int = 32
    lds: int = 0
    scratch: int = 0
    gap_ns: int = 1000

    def columns(self):
        return {
            "Kernel_Name": self.kernel,
            "LDS_Block_Size": self.lds,
            "Scratch_Size": self.scratch,
            "VGPR_Count": self.vgprs,
            "Accum_VGPR_Count": 0,
            "SGPR_Count": 32,
        }


def write_json(file, value):
    Path(file).write_text(json.dumps(value, separators=(",", ":")))


def write_csv(file, rows):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    with Path(file).open("w", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0], quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    return Path(file)


def each_launch(groups):
    """Gives each launch's group and the columns that kernel traces and counter files share."""
    now, dispatch = 1_000_000_000_000_000, 0
    for kernel_id, group in enumerate(groups, 1):
        for duration in group.durations_ns:
            dispatch += 1
            ids = {"Agent_Id": "Agent 2", "Dispatch_Id": dispatch, "Kernel_Id": kernel_id}
            times = {"Start_Timestamp": now, "End_Timestamp": now + round(duration)}
            yield group, {**ids, **group.columns(), **times}
            now += round(duration) + group.gap_ns


def write_kernel_trace(file, *groups):
    rows = []
    for group, row in each_launch(groups):
        for name, x in (("Workgroup", group.threads), ("Grid", group.threads * group.workgroups)):
            row |= {f"{name}_Size_X": x, f"{name}_Size_Y": 1, f"{name}_Size_Z": 1}
        rows.append({"Kind": "KERNEL_DISPATCH", **row})
    return write_csv(file, rows)


def write_counters(file, group, counters):
    """A counter_collection.csv in which every launch of `group` has the same `counters`."""
    sizes = {"Grid_Size": group.threads * group.workgroups, "Workgroup_Size": group.threads}
    return write_csv(
        file,
        [
            {**row, **sizes, "Counter_Name": name, "Counter_Value": float(value)}
            for _, row in each_launch([group])
            for name, value in counters.items()
        ],
    )


def write_agent_info(file, arch="gfx950"):
    names = ("Product_Name", "Cu_Count", "Num_Shader_Banks", "Num_Xcc", "Max_Engine_Clk_Fcompute")
    cpu = {"Logical_Node_Id": 0, "Agent_Type": "CPU", "Name": "cpu", **dict.fromkeys(names, 0)}
    gpu = {"Logical_Node_Id": 2, "Agent_Type": "GPU", "Name": arch}
    return write_csv(file, [cpu, gpu | dict(zip(names, GPUS[arch], strict=True))])


def write_bundle(folder, trace, launches=None, *, arch="gfx950", tag="big", dispatch=1):
    """A bundle in the working layout. With no `launches` or `arch`, it lacks that file."""
    folder = Path(folder)
    trace.write(folder / "att" / tag / f"ui_output_agent_7_dispatch_{dispatch}")
    if launches:
        write_kernel_trace(folder / "discover_kernel_trace.csv", launches)
    if arch:
        write_agent_info(folder / "discover_agent_info.csv", arch)
    return folder
