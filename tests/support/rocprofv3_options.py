"""The options and counter limits of the real rocprofv3, for its stand-in.

The option names are those of projects/rocprofiler-sdk/source/bin/rocprofv3.py in
ROCm/rocm-systems at 000b9c0. Options that the stand-in does not act on are left out, and refused.
"""

import argparse
from collections import Counter

SLOTS = {"SQ": 8, "TCC": 4, "GL2C": 4, "GRBM": 2}
# How many slots of which block a derived counter takes.
DERIVED = {"FETCH_SIZE": ("GL2C", 4), "WRITE_SIZE": ("GL2C", 2)}


def named(template, parts):
    return [template.format(part) for part in parts.split()]


def cdna(fabric, reads, matrix_types):
    return [
        *named("GRBM_{}", "GUI_ACTIVE COUNT"),
        *named("SQ_{}", "WAVES INSTS_VALU INSTS_MFMA VALU_MFMA_BUSY_CYCLES ACTIVE_INST_VALU"),
        *named("SQ_{}", "LDS_BANK_CONFLICT LDS_IDX_ACTIVE"),
        *named("SQ_INSTS_VALU_MFMA_MOPS_{}", f"F64 F32 F16 BF16 I8 {matrix_types}"),
        *named("TCC_{}_sum", "HIT MISS"),
        *named(f"TCC_{fabric}_{{}}_sum", f"RDREQ RDREQ_32B WRREQ WRREQ_64B {reads}"),
    ]


COUNTERS = {
    "gfx90a": cdna("EA", "", ""),
    "gfx942": [*cdna("EA0", "", "F8"), "TCC_BUBBLE_sum"],
    "gfx950": [*cdna("EA0", "RDREQ_64B RDREQ_128B", "F8 F6F4"), "TCC_BUBBLE_sum"],
    "gfx1100": ["GRBM_GUI_ACTIVE", "SQ_WAVES", "FETCH_SIZE", "GL2C_HIT_sum", "GL2C_MISS_sum"],
}


def refusal_of(counters, arch):
    """Why the hardware could not collect these in one pass, if it could not."""
    used = Counter()
    for name in counters:
        if name not in COUNTERS[arch]:
            return f"{arch} has no counter {name}"
        block, slots = DERIVED.get(name, (name.split("_")[0], 1))
        used[block] += slots
    over = [block for block in used if used[block] > SLOTS[block]]
    return f"too many {over[0]} counters for one pass" if over else None


def number(least, most):
    def parse(text):
        value = int(text, 16 if "0x" in text else 10)
        if not least <= value <= most:
            raise ValueError(text)
        return value

    return parse


def iterations(text):
    """Reads "6", "[6,8]" or "[1, [3-5]]"."""
    chosen = set()
    for part in text.translate(str.maketrans("[],", "   ")).split():
        first, _, last = part.partition("-")
        chosen.update(range(int(first), int(last or first) + 1))
    return chosen


def parser(with_thread_trace):
    options = argparse.ArgumentParser("rocprofv3", allow_abbrev=False)
    add = options.add_argument
    add("-v", "--version", action="store_true")
    add("-L", "--list-avail", action="store_true")
    add("-d", "--output-directory", default=".")
    add("-o", "--output-file", default="%pid%")
    formats = ["csv", "json", "pftrace", "otf2", "rocpd"]
    add("-f", "--output-format", nargs="+", choices=formats, default=["rocpd"])
    add("--kernel-trace", action="store_true")
    add("--stats", action="store_true")
    add("--pmc", nargs="*")
    add("--kernel-include-regex", default=".*")
    add("--kernel-iteration-range", nargs="+", type=iterations)
    options.set_defaults(att=False)
    if with_thread_trace:
        add("--att", "--advanced-thread-trace", action="store_true")
        add("--att-library-path", nargs="+", default=[])
        add("--att-target-cu", type=number(0, 15), default=1)
        add("--att-shader-engine-mask", type=number(1, 2**32 - 1), default=1)
        add("--att-simd-select", type=number(0, 15), default=15)
        add("--att-buffer-size", type=number(2**20, 2**31), default=384 << 20)
    return options
