"""Cubins, fatbins and ptxas logs that the tests build themselves, with no CUDA."""

import json
import random
import struct

import pytest
from cubins import LOAD, LZ4, PTX, STORE, ZSTD, Kernel, cubin, entry, fatbin, zstd_frame

RESOURCES = ("vector_registers", "local_bytes", "private_bytes", "spills")
SPILLING = Kernel(stack=32, spill_code=((STORE, 32), (STORE, 64), (STORE, 128), (LOAD, 128)))


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "input"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def kernels(kerf, saved):
    return lambda content, *options: kerf.data("inspect", saved(content), *options)["kernels"]


def resources(kernel):
    return tuple(kernel[name] for name in RESOURCES)


@pytest.mark.parametrize("old_abi", [False, True])
def test_a_cubin_gives_its_resources(kernels, old_abi):
    tile = Kernel("_Z4tilePf", registers=72, shared_section=4096, stack=16, max_threads=128)
    (kernel,) = kernels(cubin(tile, sm=86, old_abi=old_abi))
    assert (kernel["name"], kernel["arch"], kernel["code_bytes"]) == ("tile(float*)", "sm_86", 128)
    assert resources(kernel)[:3] == (72, 4096, 16)
    assert kernel["scalar_registers"] is None
    assert kernel["occupancy"]["block_size"] == 128


@pytest.mark.parametrize(
    ("sm", "linked", "section", "declared"),
    [(80, True, 5120, 5120), (90, True, 5120, 4096), (120, True, 0, 0), (90, False, 4096, 4096)],
)
def test_the_reserved_shared_bytes_are_left_out(kernels, sm, linked, section, declared):
    (kernel,) = kernels(cubin(Kernel(shared_section=section), sm=sm, linked=linked))
    assert kernel["local_bytes"] == declared


def test_the_reserved_shared_bytes_count_once(kernels):
    def blocks(section):
        return kernels(cubin(Kernel(shared_section=section)))[0]["occupancy"]["workgroups"]

    quarter = 228 * 1024 // 4
    assert (blocks(quarter), blocks(quarter + 1)) == (4, 3)


@pytest.mark.parametrize(
    ("kernel", "old_abi", "spills"),
    [
        (SPILLING, False, 7),
        (Kernel(stack=32), False, 0),
        (SPILLING, True, None),
        (Kernel(), True, 0),
    ],
)
def test_spills_are_known_only_where_the_cubin_says(kernels, kernel, old_abi, spills):
    assert kernels(cubin(kernel, old_abi=old_abi))[0]["spills"] == spills


def test_an_unbounded_stack_is_unknown(kernels):
    assert kernels(cubin(Kernel(stack=0xFFFFFFFF)))[0]["private_bytes"] is None


@pytest.mark.parametrize("old_abi", [False, True])
def test_barriers_limit_occupancy_from_hopper_on(kernels, old_abi):
    def occupancy(sm):
        kernel = Kernel(barriers=16, required_threads=64)
        return kernels(cubin(kernel, sm=sm, old_abi=old_abi))[0]["occupancy"]

    assert (occupancy(90)["workgroups"], occupancy(90)["limiter"]) == (4, "barriers")
    assert occupancy(80)["percent"] == 100


def test_the_next_tier_names_all_that_must_shrink(kerf, saved):
    heavy = Kernel(registers=72, shared_section=60 * 1024, required_threads=256)
    data = kerf.data("inspect", saved(cubin(heavy)))
    occupancy = data["kernels"][0]["occupancy"]
    assert (occupancy["waves_per_simd"], occupancy["percent"]) == (6, 37.5)
    assert sorted(cut["ceiling"] for cut in occupancy["next_tier"]["cuts"]) == [64, 56 * 1024]
    assert [suggestion["kind"] for suggestion in data["suggestions"]] == ["nvidia.residency_cliff"]
    assert kerf.data("inspect", saved(cubin(Kernel())))["suggestions"] == []


def test_an_unknown_gpu_has_resources_but_no_occupancy(kernels):
    (kernel,) = kernels(cubin(Kernel(), sm=61, old_abi=True))
    assert (kernel["vector_registers"], kernel["occupancy"]["waves_per_simd"]) == (32, None)


@pytest.mark.parametrize("packing", [0, LZ4, ZSTD])
def test_fatbins_give_each_gpu(kernels, packing):
    def built(name, sm):
        return entry(cubin(Kernel(name, registers=sm), sm=sm), sm, packing=packing)

    content = fatbin(built("a", 80), built("a", 90)) + bytes(24) + fatbin(built("b", 90))
    found = sorted((k["name"], k["arch"], k["vector_registers"]) for k in kernels(content))
    assert found == [("a", "sm_80", 80), ("a", "sm_90", 90), ("b", "sm_90", 90)]
    assert [k["name"] for k in kernels(content, "--arch", "sm_80")] == ["a"]


def test_a_missing_gpu_is_an_error_that_lists_the_others(kerf, saved):
    path = saved(fatbin(*(entry(cubin(Kernel(), sm=sm), sm) for sm in (100, 80))))
    error = kerf.error("inspect", path, "--arch", "sm_90", status=66)
    assert "only for sm_80, sm_100" in error["message"]


def test_ptx_alone_is_a_counted_skip(kerf, saved):
    ptx = entry(b".version 9.0\n", kind=PTX)
    both = fatbin(entry(cubin(Kernel())), ptx)
    assert kerf.data("inspect", saved(both))["skipped"] == []
    (skipped,) = kerf.data("inspect", saved(both + fatbin(ptx) * 2))["skipped"]
    assert "2 fatbins with PTX" in skipped["reason"]
    assert "cuobjdump -xptx" in skipped["reason"]
    assert "cuobjdump -xptx" in kerf.error("inspect", saved(fatbin(ptx)), status=66)["message"]


@pytest.mark.parametrize(("size", "copies"), [(2 << 30, 1), (32 << 20, 50)])
def test_a_compression_bomb_is_refused(kerf, saved, size, copies):
    bomb = entry(b"", packing=ZSTD, packed=zstd_frame(b"", zeros=size), stated_size=size)
    error = kerf.error("inspect", saved(fatbin(*[bomb] * copies)), status=65)
    assert error["code"] == "PAST_LIMIT"
    assert "past the limit of" in error["message"]


@pytest.mark.parametrize("packing", [LZ4, ZSTD])
@pytest.mark.parametrize("off_by", [-8, 8])
def test_a_false_unpacked_size_is_an_error(kerf, saved, packing, off_by):
    data = cubin(Kernel())
    path = saved(fatbin(entry(data, packing=packing, stated_size=len(data) + off_by)))
    assert (
        "cubin 1 (sm_90): truncated or corrupt" in kerf.error("inspect", path, status=65)["message"]
    )


def samples():
    code = cubin(SPILLING, Kernel("_Z1fv", barriers=2, max_threads=64, shared_section=2048))
    return {"cubin": code} | {
        name: fatbin(entry(b"ptx", kind=PTX), entry(code, packing=packing))
        for name, packing in (("plain", 0), ("lz4", LZ4), ("zstd", ZSTD))
    }


@pytest.mark.parametrize("name", samples())
def test_a_truncated_file_is_an_error(kerf, saved, name):
    whole = samples()[name]
    for length in [20, *range(len(whole) - 1, 20, -97)]:
        path = saved(whole[:length])
        message = kerf.error("inspect", path, status=65)["message"]
        assert str(path) in message
        assert "truncated or corrupt" in message


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        # Headers are at the front, and get half of the damage.
        at = rng.randrange(rng.choice([160, len(data) - 8]))
        extreme = struct.pack("<q", rng.choice([0, -1, 2**31, 2**63 - 1, len(data)]))
        patch = rng.choice([rng.randbytes(1), extreme[:4], extreme])
        data[at : at + len(patch)] = patch
    return bytes(data)


@pytest.mark.parametrize("name", [*samples(), "log"])
def test_mutations_never_crash(kerf, saved, name):
    rng = random.Random(name)
    original = (samples() | {"log": (log_of("sm_90") * 3).encode()})[name]
    statuses = set()
    for _ in range(100):
        result = kerf.run("--json", "inspect", saved(mutated(original, rng)))
        assert result.returncode in {0, 65, 66}, result.stdout + result.stderr
        assert json.loads(result.stdout)["ok"] == (result.returncode == 0)
        statuses.add(result.returncode)
    assert {0, 65} <= statuses


def log_of(target, name="_Z4tilePf", usage="40 registers, used 1 barriers, 4096 bytes smem"):
    return (
        f"ptxas info    : Compiling entry function '{name}' for '{target}'\n"
        f"ptxas info    : Function properties for {name}\n"
        "    24 bytes stack frame, 20 bytes spill stores, 36 bytes spill loads\n"
        f"ptxas info    : Used {usage}\n"
        "ptxas info    : Function properties for _Z6calleev\n"
        "    800 bytes stack frame, 400 bytes spill stores, 400 bytes spill loads\n"
    )


@pytest.mark.parametrize(
    "as_saved",
    [
        lambda log: log,
        lambda log: "[ 1%] Building CXX object a.o\n" * 5000 + log + "[100%] Built target\n",
        lambda log: log.replace("\n", "\r\n"),
        lambda log: log.replace("ptxas", "\x1b[01mptxas\x1b[0m").replace(
            "40 r", "\x1b[1m40\x1b[m\x1b[K r"
        ),
        lambda log: "".join(f"2026-01-02T03:04:05Z 7>  {line}\n" for line in log.splitlines()),
        lambda log: log.replace("\n", "\r\n").encode("utf-16"),
    ],
    ids=["plain", "late", "crlf", "colour", "prefixed", "utf16"],
)
def test_a_log_is_read_as_users_save_it(kernels, as_saved):
    old = log_of("sm_80", usage="64 registers, 824 bytes cumulative stack size, 372 bytes cmem[0]")
    found = {k["target"]: k for k in kernels(as_saved(old + log_of("sm_90a")))}
    assert {target: resources(kernel) for target, kernel in found.items()} == {
        "sm_80": (64, 0, 824, 5),
        "sm_90a": (40, 4096, 24, 5),
    }
    assert (found["sm_90a"]["arch"], found["sm_90a"]["code_bytes"]) == ("sm_90", None)


def test_a_log_of_parallel_jobs_credits_no_kernel_with_anothers_figures(kernels):
    pairs = zip(log_of("sm_90", "a").splitlines(), log_of("sm_90", "b").splitlines(), strict=True)
    log = "".join(f"{a}\n{b}\n" for a, b in pairs) + log_of("sm_90", "c")
    assert {k["name"]: k["vector_registers"] for k in kernels(log)} == {
        "a": None,
        "b": None,
        "c": 40,
    }


@pytest.mark.parametrize(("end", "shared"), [("Used", None), ("4096 by", None), ("smem", 4096)])
def test_a_log_cut_short_leaves_the_figures_unknown(kernels, end, shared):
    (kernel,) = kernels(log_of("sm_90").split(end)[0] + end)
    assert kernel["local_bytes"] == shared


def test_a_failed_kernel_does_not_spoil_the_next(kernels):
    failed = log_of("sm_90", "a").splitlines()[0] + "\nptxas fatal   : Register allocation failed\n"
    found = kernels(failed + log_of("sm_90", "b"))
    assert {k["name"]: k["vector_registers"] for k in found} == {"a": None, "b": 40}


def test_the_linkers_figures_replace_those_before_linking(kernels):
    log = log_of("sm_80") + log_of("sm_90")
    log += "nvlink info    : Function properties for '_Z4tilePf': (target: sm_90)\n"
    log += "nvlink info    : used 96 registers, 824 stack, 9216 bytes smem (target: sm_90)\n"
    found = {k["arch"]: resources(k) for k in kernels(log)}
    assert found == {"sm_80": (40, 4096, 24, 5), "sm_90": (96, 8192, 824, 5)}


def test_a_log_without_ptxas_is_refused(kerf, saved):
    kerf.error("inspect", saved("[100%] Built target app\n"), status=65)
