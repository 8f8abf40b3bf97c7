"""Each rule fires on a planted fault, and stays quiet once one edit has mended it."""

from dataclasses import dataclass, field

import pytest
from changes import Repository, added

KERNEL = "kernels/k.py"
TEST = "tests/test_k.py"


@dataclass
class Case:
    rule: str
    severity: str
    path: str
    text: str
    # Each is (old, new) in `text`.
    mends: list
    unchanged: dict = field(default_factory=dict)
    others: dict = field(default_factory=dict)
    witness: str = ""
    needs_repository: bool = False


TRAITS = """
     class Traits:
         M: int
    +    PAD: bool

         @property
         def cache_tag(self):
             return (self.M,)

     def build(t):
         return t.M + t.PAD
"""
CASES = [
    Case(
        "A1",
        "should-fix",
        "python/compiler/jit.py",
        """
         _CACHE_INVALIDATING_ENV_VARS = (
             "A",
             "B",
             "C",
             "D",
        +    "MY_GPU_ARCH",
         )
        """,
        [
            ("GPU_ARCH", "OPT_LEVEL"),
            ("GPU_ARCH", "SEARCH_PATH"),
            ("_CACHE_INVALIDATING", "_LOGGED"),
        ],
    ),
    Case(
        "A2",
        "should-fix",
        "python/compiler/jit.py",
        added("sig = inspect.signature(\n    f,\n)"),
        [("f,", "f, eval_str=True"), ("sig =", "# sig =")],
    ),
    Case(
        "A3",
        "blocker",
        KERNEL,
        TRAITS,
        [
            ("(self.M,)", "(self.M, self.PAD)"),
            ("return t.M + t.PAD", "return Traits(M=t, PAD=t > 4)"),
        ],
        witness="PAD=True",
        needs_repository=True,
    ),
    Case(
        "A4",
        "should-fix",
        KERNEL,
        """
         def kernel(t):
        -    if t.LAZY:
        -        rescale()
        +    rescale()
        """,
        [("+    rescale()", "+    rescale(t.LAZY)")],
        {"kernels/t.py": "class T:\n    def cache_tag(self):\n        return (self.LAZY,)"},
        needs_repository=True,
    ),
    Case(
        "B2",
        "should-fix",
        KERNEL,
        """
        -def attend(q, varlen):
        +def attend(q, varlen, lpt=True):
             if varlen:
        -        return _build_varlen(q)
        +        return _build_varlen(q, lpt=lpt)
             return _build_dense(q)
        """,
        [("_build_dense(q)", "_build_dense(q, lpt=lpt)"), ("_build_dense", "_shape_of")],
    ),
    Case(
        "B3",
        "should-fix",
        KERNEL,
        """
         class T:
        +    REMAP: bool = False
             M: int
         def kernel(t):
        -    if const_expr(not t.SPLIT and t.H % 8 == 0):
        +    if const_expr(
        +        t.REMAP and not t.SPLIT
        +        and t.H % 8 == 0
        +    ):
                 remap()
        """,
        [
            ("= False", "= True"),
            ("-    if const_expr(not t.SPLIT and t.H % 8 == 0):", "-    if x:"),
        ],
    ),
    Case(
        "B4",
        "should-fix",
        KERNEL,
        added("if const_expr(False and n > 64):\n    fast()"),
        [
            ("False and", "ok is False and"),
            ("False and", "False or"),
            ("False and", "'False and' in"),
        ],
    ),
    Case("B4", "should-fix", "k.cu", added("if (n > 64 && false) {\n}"), [("false", "f(false)")]),
    Case(
        "C1",
        "blocker",
        KERNEL,
        added("w = 32 if is_rdna_arch(a) else 64"),
        [("32 if is_rdna_arch(a) else 64", "get_warp_size(a)"), ("(a)", "(a) or a == 'gfx1250'")],
        witness="gfx1250",
    ),
    Case(
        "C1",
        "blocker",
        KERNEL,
        added("def lanes(a):\n    if is_rdna_arch(a):\n        return 32\n    return 64"),
        [("return 32", "return 3")],
    ),
    Case(
        "C2",
        "should-fix",
        KERNEL,
        added('def atom(a):\n    if a.startswith(("gfx11", "gfx12")):\n        return wmma()'),
        [('"gfx12"', '"gfx120"'), ("def atom", "def get_warp_size")],
    ),
    Case(
        "C5",
        "should-fix",
        "python/runtime/device.py",
        """
         def get_warp_size(arch):
        +    if arch == "gfx1300":
        +        return 32
             return 64
        """,
        [("gfx1300", "gfx950")],
        {"python/utils/smem.py": 'SMEM_CAPACITY_MAP = {"gfx950": 163840}'},
        needs_repository=True,
    ),
    Case(
        "D1",
        "should-fix",
        KERNEL,
        added("def load(page):\n    page_id = table[page]\n    o = (page_id * heads + h) * dim"),
        [
            ("(page_id *", "(fx.Int64(page_id) *"),
            ("table[page]", "table[page].to(tl.int64)"),
            ("(page_id * heads", "(page_size * heads"),
        ],
    ),
    Case(
        "D1",
        "blocker",
        KERNEL,
        added("HEADS = 8\nDIM = 128\no = fx.Int64(phys_row[i] * HEADS * DIM)"),
        [("DIM = 128", "DIM = 2")],
        witness="phys_row = 2097152",
    ),
    Case(
        "D1",
        "should-fix",
        "k.hip",
        added("int page_id = table[i];\nauto o = page_id * heads * dim;"),
        [("int page_id", "int64_t page_id")],
    ),
    Case(
        "D2",
        "should-fix",
        KERNEL,
        added("def launch(x):\n    xf = x.contiguous().view(-1)"),
        [("(-1)", "(-1).tolist()"), ("(-1)", "(-1, 4)")],
    ),
    Case(
        "D4",
        "should-fix",
        "lib/a.cpp",
        added("auto a = IntAttr::getDynamic(op.context(x, y));"),
        [("y))", "y), bits)")],
    ),
    Case(
        "E1",
        "should-fix",
        KERNEL,
        added("def _build(row, unit):\n    pass\n    n_loads = row // unit"),
        [
            ("pass", "assert row % unit == 0"),
            ("row // unit", "(row + unit - 1) // unit"),
            ("row // unit", "row * unit // unit"),
            ("n_loads", "bytes_per_load"),
        ],
    ),
    Case(
        "E1",
        "blocker",
        KERNEL,
        added("""
            def build(head_dim):
                assert head_dim % 64 == 0
                QCHUNK = head_dim // 16
                UNIT = min(8, QCHUNK)
                N_QLOADS = QCHUNK // UNIT
        """),
        [("% 64 == 0", "in (64, 128, 256)"), ("min(8, QCHUNK)", "8 if QCHUNK % 8 == 0 else 4")],
        witness="head_dim = 192: 12 // 8 drops 4",
    ),
    Case(
        "E2",
        "should-fix",
        KERNEL,
        added("""
            def build(dtype):
                bits = 32 if dtype == "f32" else 16
                V = 8
                atom = fx.make_copy_atom(fx.rocdl.BufferCopy128b(), bits)
                r = fx.make_rmem_tensor(fx.make_layout(V, 1), type_of(dtype))
        """),
        [("V = 8", "V = 128 // bits"), ('"f32"', '"bf16"')],
        witness="256 bits",
    ),
    Case(
        "E4",
        "should-fix",
        KERNEL,
        added("""
            def build(n):
                THREADS = 512 if n == "small" else 256
                @flyc.kernel
                def norm(x):
                    pass
                @flyc.jit
                def launch(x):
                    launcher = norm(x)
                    launcher.launch(grid=(1, 1, 1), block=(THREADS, 1, 1))
        """),
        [("@flyc.kernel", "@flyc.kernel(known_block_size=[THREADS, 1, 1])"), ("512", "128")],
        witness="512 threads",
    ),
    Case(
        "E5",
        "should-fix",
        KERNEL,
        """
         def gemm():
             bx = xcd_remap(gpu.block_id("x"))
        +    store(gpu.block_id("x") * 64)
        """,
        [('store(gpu.block_id("x")', "store(bx"), ('store(gpu.block_id("x")', 'f(block_id("z")')],
    ),
    Case(
        "F1",
        "should-fix",
        "python/flydsl/expr/arith.py",
        added("@dsl_loc_tracing\ndef fmin(a, b): return _a.minnumf(a, b)"),
        [("loc_tracing", "math_wrap_result"), ("def fmin", "def _fmin"), ("minnumf", "minsi")],
    ),
    Case(
        "F2",
        "should-fix",
        KERNEL,
        added("y = exp2(x, fastmath=True)"),
        [
            ("True", "flags.fast"),
            ("y =", "import cutlass; y ="),
            ("y = exp2(x, fastmath=True)", "def f(fastmath=True): pass"),
        ],
    ),
    Case(
        "G3",
        "should-fix",
        "lib/a.cpp",
        added("void f() {\n  auto n = t.getLeafAsInt();\n  if (x)\n    k += n.getValue();\n}"),
        [("if (x)", "if (n.isStatic())"), ("t.getLeafAsInt()", "cast<IntegerAttr>(t)")],
    ),
    Case(
        "H1",
        "should-fix",
        KERNEL,
        added("def run(x, stream):\n    with guard():\n        go(x.contiguous(), stream=stream)"),
        [("guard()", "torch.cuda.stream(stream)"), ("(x, stream)", "(x)")],
    ),
    Case(
        "H2",
        "blocker",
        KERNEL,
        added("def run(x, out):\n    o = out.contiguous()\n    go(x, o)"),
        [("contiguous()", "view(m, n)"), ("go(x, o)", "go(x, o); out.copy_(o)")],
    ),
    Case(
        "H2", "should-fix", KERNEL, added("def f(out): go(out.reshape(m))"), [("reshape", "view")]
    ),
    Case(
        "H3",
        "note",
        KERNEL,
        added("def run(x):\n    assert x.is_contiguous()\n    go(x)"),
        [
            ("assert x.is_contiguous()", "if not x.is_contiguous(): raise ValueError"),
            ("run", "_run"),
        ],
    ),
    Case(
        "I1",
        "should-fix",
        KERNEL,
        added("from aiter.ops import (f, reduce as r)\nr(a, b, 0, out)"),
        [("a, b, 0, out", "a=a, b=b, n=0, out=out"), ("aiter", "waiter")],
    ),
    Case(
        "I2",
        "should-fix",
        TEST,
        added("from aiter.ops import f"),
        [
            (
                "from aiter.ops import f",
                "try:\n+    from aiter import f\n+except ImportError: skip()",
            )
        ],
    ),
    Case(
        "I3",
        "should-fix",
        KERNEL,
        added("from kernels.old import f"),
        [("kernels.old", "kernels.new"), ("kernels.old", "torch.old"), ("kernels.old", ".new")],
        {"kernels/new.py": "def f(): pass"},
        needs_repository=True,
    ),
    Case(
        "I3",
        "should-fix",
        "kernels/user.py",
        " from .old import f\n-#",
        [(".old", ".other")],
        others={"kernels/old.py": "-def f(): pass", "kernels/other.py": "+def f(): return 1"},
    ),
    Case(
        "T1",
        "should-fix",
        TEST,
        """
         def test_a():
             x = kernel()
        +
        +def test_b():
        +    assert other()
             assert x == 1
        """,
        [("kernel()\n", "kernel()\n        +    assert x == 1\n")],
    ),
    Case(
        "T1",
        "should-fix",
        TEST,
        added("def helper(x):\n    print(x)\ndef test_a():\n    helper(kernel())"),
        [
            ("print(x)", "assert x"),
            ("helper(kernel())", "helper(kernel())  # CHECK: 1"),
            ("helper(kernel", "torch.testing.assert_close(kernel"),
        ],
    ),
    Case(
        "T3",
        "should-fix",
        "scripts/run.sh",
        added("python3 - <<'PY'\nfor m in re.finditer(r'(\\d+) GB/s', text):\n    pass\nPY"),
        [("pass", "rows.append(m)")],
    ),
    Case(
        "T4",
        "should-fix",
        TEST,
        added("def test_a():\n    return err < tol"),
        [("return", "assert"), ("test_a", "is_close")],
    ),
    Case(
        "T6",
        "note",
        TEST,
        added("def test_speed():\n    assert run_perftest(k)\nx = 1"),
        [("x = 1", "if __name__ == '__main__': test_speed()"), ("run_perftest", "run")],
    ),
    Case(
        "T6",
        "should-fix",
        TEST,
        added("def check(): assert k()\nif __name__ == '__main__':\n    check()"),
        [("def check", "def test_k")],
    ),
    Case(
        "Style",
        "note",
        KERNEL,
        " x = 1\n+c = arith.addi(a, b)",
        [("arith.addi(a, b)", "a + b")],
    ),
    Case("Style", "note", KERNEL, "+# hello\n+x = 1", [("hello", "SPDX-License-Identifier: MIT")]),
    Case(
        "Sibling",
        "note",
        KERNEL,
        """
         def store_bf16(row, col):
             store(mask=(col < n) & (row < m))
        +def store_fp8(row, col):
        +    store(mask=col < n)
        """,
        [("mask=col < n", "mask=(col < n) & (row < m)"), ("store_fp8", "scatter")],
    ),
    Case(
        "Sibling",
        "note",
        "kernels/conv_fp8.py",
        " def epilogue(x):\n-    return x\n+    return x + 1",
        [("def epilogue", "def prologue")],
        {"kernels/conv_bf16.py": "def epilogue(x):\n    return x"},
        needs_repository=True,
    ),
]
CASES += [
    Case(
        "T5",
        "should-fix",
        TEST,
        f" def test_a():\n-    {old}\n+    {new}\n     go()",
        [(new, mend)],
    )
    for old, new, mend in [
        ("_ATOL_BF16 = 1e-3", "_ATOL_BF16 = 1e-1", "_ATOL_BF16 = 1e-4"),
        ("close(a, rtol=0, atol=.01)", "close(a, atol=2 * .01)", "close(a, atol=.01, eps=1)"),
        ('TOL = {"a": 1, "b": 5}', 'TOL = {"a": 2, "b": 5}', 'TOL = {"a": 1, "b": 5, "c": 9}'),
        ("rtol, atol = 1, 2", "rtol, atol = 1, 3", "atol, rtol = 2, 1"),
        ("assert max_err < 0.1", "assert max_err < 0.2", "assert max_err < 0.05"),
        ("assert cos_sim > 0.99", "assert cos_sim > 0.8", "assert cos_sim > 0.999"),
        ("assert_close(a, b)", "assert_close(a, b, atol=0.1)", "assert_close(a, b, atol=0)"),
        ("(7, 33),", "# (7, 33),  # slow", "(7, 33),  # (7, 33) is odd"),
        ("assert same", "# assert same", "assert same()"),
        ("x = 1", "pytest.skip('flaky')", "if old: pytest.skip('no GPU')"),
    ]
]
CASES.append(
    Case(
        "T5",
        "should-fix",
        TEST,
        " class TestA:\n     def test_a(self):\n         skip()\n"
        " class TestB:\n     def test_a(self):\n+        skip()\n         go()",
        [
            (
                "+        skip()\n         go()",
                "         go()\n+class TestC:\n+    def test_a(self):\n+        skip()",
            )
        ],
    )
)


def review(kerf, folder, case, text):
    repository = Repository(folder)
    repository.commit(case.unchanged)
    repository.change({case.path: text} | case.others)
    runs = [["--repo", folder, "--base", "HEAD~"]]
    if not case.needs_repository:
        runs.append([folder / "change.diff"])
        runs[-1][0].write_text(repository.git("diff", "HEAD~"))
    answers = [kerf.data("review", *words, cwd=folder)["findings"] for words in runs]
    return [[one for one in findings if one["rule"] == case.rule] for findings in answers]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.rule)
def test_a_rule_fires(kerf, tmp_path, case):
    for [finding] in review(kerf, tmp_path / "r", case, case.text):
        assert finding["severity"] == case.severity
        assert case.witness in (finding["witness"] or "")


@pytest.mark.parametrize(
    ("case", "mend"),
    [pytest.param(case, mend, id=case.rule) for case in CASES for mend in case.mends],
)
def test_a_rule_stays_quiet(kerf, tmp_path, case, mend):
    assert mend[0] in case.text
    assert not any(review(kerf, tmp_path / "r", case, case.text.replace(*mend)))


@pytest.mark.parametrize(("path", "expected"), [("lib/x.cpp", ["T7"]), (KERNEL, [])])
def test_code_outside_the_jit_key_brings_a_reminder(kerf, tmp_path, path, expected):
    Repository(tmp_path / "r").change({path: "-x = 1\n+x = 2"})
    findings = kerf.data("review", "--repo", tmp_path / "r", "--base", "HEAD~")["findings"]
    assert [finding["rule"] for finding in findings] == expected


def test_every_rule_has_a_case(kerf, tmp_path):
    (tmp_path / "empty.diff").touch()
    rules = kerf.data("review", "empty.diff", cwd=tmp_path)["rules_run"]
    assert {rule["rule"] for rule in rules} == {case.rule for case in CASES} | {"T7"}
