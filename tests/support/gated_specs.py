"""Specs whose candidates the gate tells apart, and a command that times them."""

import shutil
import sys
from pathlib import Path

# Work-items past `limit` skip the barrier, so a larger block is refused.
GUARDED = """\
// UNUSED is named only here.
kernel void guarded(global int* out, float scale, uint limit, local int* staging) {
#if TILE == 13
#error unlucky
#endif
  if (get_local_id(0) < limit) barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = TILE * scale;
}
"""
BENCH = """
grid_x = 4
args = [
  { kind = "out_i32", len = 4096 },
  { kind = "f32", value = 0.5 },
  { kind = "u32", value = 64 },
  { kind = "local_i32", len = "block_x" },
]
"""
# Larger blocks are faster.
WORKER = """\
import json, os, sys
print(json.dumps({"schema": "kerf.worker.v1", "arch": os.environ.get("ARCH", "")}), flush=True)
for request in map(json.loads, sys.stdin):
    times = [1000 / request["parameters"]["block_x"]] * request["repeats"]
    print(json.dumps({"id": request["id"], "correct": True, "times_ms": times}), flush=True)
"""


def gated_spec(folder, source=GUARDED, *, name="k.cl", bench=BENCH, kernel="", **dims):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(source)
    (folder / "worker.py").write_text(WORKER)
    tables = "".join(f"[dims.{key}]\nvalues = {list(values)}\n" for key, values in dims.items())
    (folder / "kernel.toml").write_text(
        f'[kernel]\nname = "guarded"\nsource = "{name}"\n{kernel}\n{tables}[bench]\n{bench}'
    )
    return folder


def tune_words(spec, *options):
    worker = [sys.executable, spec / "worker.py"]
    return ["tune", spec, "--out", spec / "run", "--repeats", 10, *options, "--", *worker]


def verdicts(document):
    return [each["verdict"] for each in document["candidates"]]


def counting_clang(folder):
    """The environment in which each compile adds a line to `folder`/compiles."""
    clang = shutil.which("clang-22", path=Path(sys.executable).parent) or shutil.which("clang-22")
    script = folder / "clang"
    script.write_text(
        f'#!/bin/sh\ncase "$*" in *-emit-llvm*) echo >>"{folder}/compiles";; esac\n'
        f'exec "{clang}" "$@"\n'
    )
    script.chmod(0o755)
    return {"KERF_CLANG": str(script)}


def compiles(folder):
    return len((folder / "compiles").read_text())
