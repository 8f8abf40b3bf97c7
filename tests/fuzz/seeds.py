"""Each target's seeds, and the sources whose string literals make its dictionary."""

import re
import tempfile
from pathlib import Path

import seed_compiled
import seed_profiles
import seed_text
from program import ROOT

TARGETS = {
    "trace": (seed_profiles.trace, "isa/[imo]|read/(code_listing|occupancy|trace|wave)"),
    "rocprof": (
        seed_profiles.rocprof,
        "read/(agent|counter|flyprof|kernel_[st]|launch|results|rocpd)",
    ),
    "ncu": (seed_profiles.ncu, "isa/sass|read/ncu"),
    "saved": (seed_profiles.saved, "read/(fixture|saved)"),
    "compiler_text": (seed_compiled.compiler_text, "isa/[imo]|read/(amd_[lm]|assembly|loom|ptxas)"),
    "amd_binary": (seed_compiled.amd_binary, "read/(amd_[cm]|gpu_binary|offload)"),
    "nvidia_binary": (seed_compiled.nvidia_binary, "read/(cubin|fatbin)"),
    "gate": (seed_compiled.gate, "read/reconverge|simt/(lower|read_ir)"),
    "spec": (seed_text.spec, "tune/(expression|kernel_toml|python|source_text|t1|unknown)"),
    "run": (
        seed_text.run,
        "tune/(command_reply|journal|launchbound|printed|recording|run|stage|verdicts)",
    ),
    "review": (seed_text.review, "read/.*diff|review/|validate/.*settings"),
    "benchmark": (seed_text.benchmark, "read/(benchmark|test_log)|evidence/benchmark"),
    "tools": (seed_text.tools, "isa/|toolchain/(amd_driver|gpu_monitor)|workflow/gemm_text"),
}


def write_seeds(target, folder):
    """In the form that sample.h describes."""
    folder.mkdir(parents=True, exist_ok=True)
    files = []
    with tempfile.TemporaryDirectory() as scratch:
        for number, sample in enumerate(TARGETS[target][0](Path(scratch))):
            parts = (f"\n@@@ {name}\n".encode() + as_bytes(text) for name, text in sample.items())
            files.append(folder / f"seed{number}")
            files[-1].write_bytes(b"".join(parts))
    return files


def as_bytes(text):
    return text if isinstance(text, bytes) else text.encode()


def dictionary(target):
    top = ROOT / "src" / "kerf"
    sources = [f for f in top.rglob("*.*") if re.match(TARGETS[target][1], str(f.relative_to(top)))]
    literals = {
        text for f in sources for text in re.findall(r'"((?:[^"\\\n]|\\.)*)"', f.read_text())
    }
    words = (text for text in literals if re.fullmatch(r"(?!kerf/)[^\s\\]{2,60}", text))
    return "".join(f'"{word}"\n' for word in sorted(words))
