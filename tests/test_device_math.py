"""kerf's stand-in for ROCm's math library is portable C, so Python's math checks its answers."""

import ctypes
import math
import random
import shutil
import subprocess

import pytest
from program import ROOT

ANY, POSITIVE, UNIT = (-20, 20), (0.001, 50), (-0.99, 0.99)
FUNCTIONS = (
    dict.fromkeys(["exp", "exp2", "expm1", "sin", "cos", "atan", "cbrt", "erf", "erfc"], (ANY,))
    | dict.fromkeys(["sinh", "cosh", "tanh", "asinh"], (ANY,))
    | dict.fromkeys(["log", "log2", "log10", "log1p"], (POSITIVE,))
    | dict.fromkeys(["asin", "acos", "atanh", "tan"], (UNIT,))
    | dict.fromkeys(["atan2", "hypot", "fmod", "remainder"], (ANY, ANY))
    | {"acosh": ((1, 50),), "pow": (POSITIVE, (-4, 4))}
)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    clang = shutil.which("clang-22") or shutil.which("clang")
    assert clang, "clang is not on PATH: run the tests with ./dev test"
    built = tmp_path_factory.mktemp("math") / "math.so"
    device = ROOT / "src" / "device"
    flags = ["-x", "c", "-DKERF_MATH=", "-shared", "-fPIC", "-I", device]
    subprocess.run([clang, *flags, device / "kerf/math.h", "-lm", "-o", built], check=True)
    return ctypes.CDLL(built)


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize(
    ("suffix", "real", "tolerance"),
    [("f32", ctypes.c_float, 3e-6), ("f64", ctypes.c_double, 1e-13)],
)
def test_it_agrees_with_the_hosts(library, name, suffix, real, tolerance):
    function = getattr(library, f"__ocml_{name}_{suffix}")
    function.restype = real
    draw = random.Random(1)
    for _ in range(300):
        arguments = [real(draw.uniform(*span)) for span in FUNCTIONS[name]]
        expected = getattr(math, name)(*(each.value for each in arguments))
        assert math.isclose(function(*arguments), expected, rel_tol=tolerance, abs_tol=tolerance)
