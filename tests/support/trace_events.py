"""Reads trace-event JSON by the rules of Perfetto's importer, and fails where that would drop or
misplace an event. It stands in for Perfetto's trace processor, whose program no package carries."""

import gzip
import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field


@dataclass
class Slice:
    name: str
    cat: str
    ts: int
    dur: int
    args: dict
    children: list = field(default_factory=list)

    @property
    def end(self):
        return self.ts + self.dur


class Imported:
    """`tracks` and `counters` are by the names of their process and of their own."""

    def __init__(self, file):
        data = file.read_bytes()
        data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
        # The format is told by its first bytes, and displayTimeUnit is counted as a fault.
        assert data.startswith(b'{"traceEvents":[')
        self.document = json.loads(data)
        assert "displayTimeUnit" not in self.document
        self.tracks, self.counters = defaultdict(list), defaultdict(list)
        self.names, self.stacks, self.process_of = {}, defaultdict(list), {}
        events = self.document["traceEvents"]
        for event in events:
            self.check(event)
        timed = [event for event in events if event["ph"] != "M"]
        # Of slices that start together, the longest is taken as the outermost.
        for event in sorted(timed, key=lambda each: (each["ts"], -each.get("dur", 0))):
            (self.add_slice if event["ph"] == "X" else self.add_count)(event)

    def check(self, event):
        assert 0 < event["pid"] < 2**32
        assert 0 < event["tid"] < 2**32
        assert self.process_of.setdefault(event["tid"], event["pid"]) == event["pid"]
        if event["ph"] != "M":
            assert event["ph"] in "XC"
            assert all(isinstance(event.get(key, 0), int) for key in ("ts", "dur"))
            assert 0 <= event["ts"] <= event["ts"] + event.get("dur", 0) < 2**63 // 1000
        elif event["name"].endswith("_name"):
            kind = event["name"].removesuffix("_name")
            self.names[kind, event["pid" if kind == "process" else "tid"]] = event["args"]["name"]
        else:
            assert isinstance(event["args"]["sort_index"], int)

    def add_slice(self, event):
        new = Slice(event["name"], event["cat"], event["ts"], event["dur"], event["args"])
        stack = self.stacks[event["tid"]]
        while stack and stack[-1].end <= new.ts:
            stack.pop()
        if stack:
            assert new.end <= stack[-1].end, f"{new} overlaps the end of {stack[-1].name}"
            stack[-1].children.append(new)
        else:
            track = self.names["process", event["pid"]], self.names["thread", event["tid"]]
            self.tracks[track].append(new)
        stack.append(new)

    def add_count(self, event):
        for key, value in event["args"].items():
            assert isinstance(value, int)
            track = self.names["process", event["pid"]], f"{event['name']} {key}"
            self.counters[track].append((event["ts"], value))

    def slices(self, cat):
        return [each for track in self.tracks.values() for each in track if each.cat == cat]

    def causes(self):
        """Cycles by cause, from the slices in waves, which must fill each wave exactly."""
        total = Counter()
        for wave in self.slices("wave"):
            of_wave = Counter()
            for inner in wave.children:
                assert not inner.children
                cause = inner.name if inner.cat == "stall" else "executing"
                cycles = inner.args["cycles"] if inner.cat == "mixed" else {cause: inner.dur}
                assert sum(cycles.values()) == inner.dur
                of_wave.update(cycles)
            assert not wave.children or of_wave == wave.args["cycles"]
            assert sum(wave.args["cycles"].values()) == wave.dur
            total.update(wave.args["cycles"])
        return dict(total)
