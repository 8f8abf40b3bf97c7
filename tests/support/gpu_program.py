"""What a test's program imports to launch kernels on the stand-in for rocprofv3."""

import json
import os
from pathlib import Path

USUAL = {
    "ns": 15_000,
    "workgroups": 256,
    "variant": 0,  # Each variant of a name is compiled apart, and so has its own kernel id.
    "line_tables": True,
    "cus": list(range(8)),  # Those that get waves.
    "busy_cu": None,  # If set, waves on the others exit at once.
    "trace_bytes": 0,  # A smaller buffer cuts the waves off.
}


def launch(kernel, times=10, **traits):
    with (Path(os.environ["STAND_IN_LAUNCHES"]) / str(os.getpid())).open("a") as log:
        log.write((json.dumps({"kernel": kernel} | USUAL | traits) + "\n") * times)
