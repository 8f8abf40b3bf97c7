"""Seeds of specs, runs, changes, benchmarks' output and tools' answers."""

import gzip
import json
import re
import textwrap

import smi_stand_in
import test_compare_formats
import test_review_rules
import test_tune_replay
import test_tune_report
import tuning
from changes import Repository
from machine import Machine
from program import ROOT
from seed_compiled import PTX
from seed_profiles import STORED, files_in


def shown_in(page, language):
    """The examples of a page of the manual."""
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def spec(scratch):
    source = '#include "tile.h" /* a\n b */\n#if A\n#include <x.h>\n#else\n#endif // "c"\n'
    sources = {"scale.cl": source, "tile.h": "#pragma once\n#define T(a) a##1\n"}
    yield {"kernel.toml": shown_in("tune-spaces.md", "toml")[0]} | sources
    yield {"k.t1.json": shown_in("tune-spaces.md", "json")[0]} | sources
    yield {"k.t1.json": (ROOT / "examples/gpu_check/constant.t1.json").read_bytes()}
    for example in ("tune", "gpu_check"):
        yield {"kernel.toml": (ROOT / "examples" / example / "kernel.toml").read_bytes()}
    more = '[bench]\ncommand = ["sh", "-c", "python3 run.py {x} > out; python3 -m a.b"]\n'
    dims = {"x": [1, 2, 64], "y": [3, 8]}
    file = tuning.write_spec(scratch, dims, ["x * y + 1 <= 64 / 2", "x % 2 != y - 3"], more=more)
    yield {"kernel.toml": file.read_bytes(), "run.py": "from a import b, c  # d\n", "a/b.py": ""}
    values = {"x": "[2**i for i in range(4) if i != 1]", "y": "list(range(1, 9, 2))", "s": "['a']"}
    for conditions in (
        ["1 <= x << 1 < 64 and not y in [3, 5]", "s == 'a' or -x // 3 % 2 > 0.5"],
        ["max(x, y) / min([x, 2][0], 4) ** 2 >= (abs(x) ^ y | 1 & 3 if x > 1 else 0)"],
    ):
        yield {"k.t1.json": tuning.write_t1(scratch / "t1", values, conditions).read_bytes()}


def run(scratch):
    yield from (files_in(folder) for folder in sorted(STORED.iterdir()) if folder.is_dir())
    rows = [("clean", [2.0, 2.1, 2.2]), ("disqualified", [1.0, 1.1]), ("tool_error", [3.0])]
    plan = {"plan.json": '{"allow_unsafe_reason": "why"}'}
    yield files_in(test_tune_report.write_run(scratch, rows)) | plan
    cache = tuning.cache_text(test_tune_replay.ENTRIES)
    yield {"recording": cache}
    yield {"recording": gzip.compress(cache.encode(), 0, mtime=0)}
    yield {"recording": tuning.cache_text(test_tune_replay.ENTRIES, closed=False)}
    result = {"configuration": {"x": 1}, "invalidity": "correct", "times": {"runtimes": [1, 3]}}
    results = [result | {"measurements": [{"name": "time", "value": 2}]}]
    yield {"recording": json.dumps({"metadata": {"timeunit": "seconds"}, "results": results})}
    yield {
        "replies": 'wait{"schema": "kerf.worker.v1", "device": "GPU"}\nt (us): 3\nt (us): 1 s\n'
        'compiling...{"id": "c1-0", "correct": true, "times_ms": [1, 2.5]}\n{"error": "no"}\n'
    }
    device = dict.fromkeys(["backend", "name", "arch", "driver", "compiler", "cache_policy"], "a\\")
    messages = {
        "device": device | {"max_block_threads": 256},
        "timing": {"warmup": 0, "repeats": 3, "timeout_seconds": 1.5},
        "measurement": {"status": 0, "detail": "", "checked": True, "times_ms": [1]},
        "error": {"code": 2, "message": "no", "help": ""},
    }
    yield {"messages": json.dumps(messages)}


def review(scratch):
    for case in test_review_rules.CASES:
        marked = {case.path: case.text} | case.others
        sample = {f"marked/{path}": textwrap.dedent(text) for path, text in marked.items()}
        yield sample | {f"tree/{path}": text for path, text in case.unchanged.items()}
    test = (
        "def test_a():\n" + "    x = f('''a\n    b''')\n" * 4 + "    assert close(x, atol=1e-5)\n"
    )
    repository = Repository(scratch / "repository")
    repository.commit({"tests/test_a.py": test, "old.cpp": "int a;\n" * 9, "gone.sh": "true"})
    moved = {"old.cpp": None, "caf\u00e9 b.cpp": "int a;\n" * 9 + '/* gfx950 */ int b = R"(x)";'}
    looser = {"tests/test_a.py": test.replace("1e-5", "0.1"), "gone.sh": None, "data": "\0"}
    repository.commit(moved | looser)
    diff = repository.git("diff", "HEAD~")
    yield {"change.diff": diff, "alone": ""}
    yield {"change.diff": diff, "tree/tests/test_a.py": test}
    yield {"change.diff": re.sub(r"Date: .*", "", repository.git("format-patch", "-1", "--stdout"))}
    yield {"change.diff": "--- k.py\t2024-01-01\n+++ k.py\t2024-01-02\n@@ -1 +1 @@\n-a\n+b\n"}
    for page in ("review.md", "compare.md", "validate.md"):
        change = {"marked/kernels/softmax.py": "+torch.cuda.synchronize()\n"}
        yield from ({"kerf.toml": text} | change for text in shown_in(page, "toml"))


def benchmark(_):
    yield from ({"output": sample(12.5)} for sample, *_ in test_compare_formats.SAMPLES)
    yield {"output": test_compare_formats.google(3), "metric": "real_time"}
    console = "Benchmark Time CPU Iterations\n---\nscan/4 13.4 us 13.3 us 520 items=1.1G/s\n"
    yield {"output": console + "scan/4_median 13 us 13 us 3\nsort ERROR OCCURRED: 'no'\n"}
    yield {"output": 'name,iterations,real_time,cpu_time,time_unit,error_occurred\n"a",5,1,2,ns,\n'}
    result = {"command": "a", "median": 0.5, "user": 0.1, "system": 0.1, "exit_codes": [0]}
    yield {"output": json.dumps({"results": [result]})}
    timed = {"fullname": "a.py::b", "stats": {"median": 0.5, "ops": 2}}
    yield {"output": json.dumps({"machine_info": {}, "benchmarks": [timed]}), "metric": "ops"}
    for regex in (r"(?m)^(?P<label>\w+) took (?P<value>[\d.,]+)", r"took ([\d.,]+)"):
        yield {"output": "a took \x1b[1m1,200.5\x1b[0m ms\r\nb took 2 GB/s\n", "regex": regex}
    yield {
        "tests.log": "FAILED a.py::test_b[7 - 1] - no\nPASSED a.py::test_c\n1 passed in 0.1s\n"
        "test_d (m.C.test_d) ... ok\nFAIL: test_e (m.C)\nRan 3 tests in 0s\nOK (skipped=1)\n"
        "[       OK ] A.B (3 ms)\n[  FAILED  ] A.C/0, where x\n2/3 Test #2: f ..***Failed 0.1 sec\n"
    }


def answers_of(folder, name):
    """What a stand-in would print, by the words that its command starts with."""
    cases = re.findall(r'"([^"]*)"\) cat <<END\n(.*?)\nEND', (folder / name).read_text(), re.DOTALL)
    return {f"said/{name} {words}": re.sub(r"\$\(.*?\)", "7", text) for words, text in cases}


def tools(scratch):
    smi_stand_in.install_amd_smi(scratch, [[0], [0]])
    yield answers_of(scratch, "amd-smi")
    smi_stand_in.install_nvidia_smi(scratch, [[0], [0]])
    yield answers_of(scratch, "nvidia-smi")
    Machine(scratch / "machine")
    driver = {"system/proc/driver/nvidia/version": "NVRM version: Kernel Module  580.65.06  Sun\n"}
    yield driver | {
        f"system/sys/{n}": text for n, text in files_in(scratch / "machine/sys").items()
    }
    yield {
        "said/rocprofv3": "  version: 1.0.0\nrocm_version: 7.1\nName:\tgfx942\nCounter_Name : SQ\n",
        "said/ncu": "NVIDIA (R) Nsight Compute\nVersion 2026.1.0.0 (build 1)\n",
    }
    yield {"complaint": "// a\n.version 8.0\n.target sm_90, debug\nk.cu:3:1: error: no\n  3 | x\n"}
    instructions = [
        "s_waitcnt vmcnt(3) expcnt(0) lgkmcnt(1)\ns_waitcnt 0xc07f\ns_wait_loadcnt_dscnt 0x101",
        "v_mfma_scale_f32_32x32x64_f8f6f4 a[0:15], v[0:7], v[8:15], a[0:15] cbsz:4 blgp:2",
        "v_smfmac_i32_16x16x64_i8 v[0:3], -|v4|, ttmp[2:3]\ns_cbranch_execz 65530",
        "buffer_load_dwordx4 v1, s[0:3], 0 offen lds\nflat_atomic_add_x2 v[0:1], v[2:3] glc",
        "@!P0 LDG.E.64 R2, desc[UR4][R6.64+0x80]\n@P1 BRA 0x70\nHMMA.16816.F32 R4, R8.reuse, R4",
        *PTX,
    ]
    yield from ({"instructions": text} for text in instructions)
    yield {"name": "gemm<[0-9]+>|caf\u00e9\x1b"}
    yield {"inspect": "--block 16x16\n--grid 32,32\n--arg n = 7\n--dynamic-lds 0x100"}
    yield {"gate": "--block 64,2,2\n--grid 1024", "diff": "--fail-on spills, private"}
    yield {"tile": "--shape (M=4096, N=64 x 128)\n--dtype torch.float16\n--bm 128\n--split-k 2"}
    yield {"tune": "--budget 1.5 min\n--timeout 90\n--seed 3\n--strategy random"}
    yield {"tune": "--shard 2/4\n--sbatch -p gpu --time 10 --comment=a b"}
    yield {"said/sbatch": "note\n812;north\n", "said/squeue": "812|3|RUNNING|None|/run/job.sh\n"}
    yield {"compare": "--margin a=b|*=3,10%\n--catch-margin 2.5%\n--metric-regex t=([0-9]+)"}
    yield {"capture": "--buffer-size 384 MiB\n--engine-mask 0xf\n--timeout 2.5"}
