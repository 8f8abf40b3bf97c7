"""Truncated and corrupt AMD binaries, and compression bombs."""

import json
import random
import struct

import pytest
from amd_binaries import (
    MAGIC,
    SOURCE,
    assemble,
    bundle,
    code_object,
    compressed,
    tool,
    write_host_library,
)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("damage")
    source = folder / "k.hip"
    source.write_text(SOURCE)
    # Paths would make the bytes, and so the seeded mutations, differ from run to run.
    same = [f"-ffile-prefix-map={folder}=.", "-ffile-compilation-dir=.", "-fuse-cuid=none"]
    elf = code_object(source, folder / "k.co", "gfx950", "-gline-tables-only", *same).read_bytes()
    plain = bundle({"gfx950": elf})
    return {
        "code object": elf,
        "bundle": plain,
        "compressed": compressed(plain),
        "library": write_host_library(folder / "lib.so", [plain, compressed(plain)]).read_bytes(),
        "listing": code_object(source, folder / "k.s", "gfx950", "-S", *same).read_bytes(),
    }


@pytest.fixture
def refusal(kerf, tmp_path):
    def run(data, code="MALFORMED_INPUT"):
        (tmp_path / "damaged").write_bytes(data)
        error = kerf.error("inspect", tmp_path / "damaged", status=65)
        assert error["code"] == code
        assert str(tmp_path / "damaged") in error["message"]
        return error["message"]

    return run


@pytest.mark.parametrize("kind", ["code object", "bundle", "compressed", "library"])
def test_truncation(refusal, sound, kind):
    data = sound[kind]
    for size in [25, 70, len(data) // 2, len(data) - 1]:
        assert "truncated or corrupt" in refusal(data[:size])


def test_a_bomb_is_refused_by_its_header(refusal, sound):
    for size in [1 << 60, 2 << 30, 900 << 20]:
        bomb = compressed(sound["bundle"], claimed_size=size)
        assert "1024 MiB for one part" in refusal(bomb, "PAST_LIMIT")


def test_a_bomb_that_understates_its_size(refusal):
    assert "does not decompress" in refusal(compressed(bytes(8 << 20), claimed_size=4096))


def test_a_bomb_in_a_debug_section(refusal, sound, tmp_path):
    (tmp_path / "k.co").write_bytes(sound["code object"])
    tool("llvm-objcopy", "--compress-debug-sections=zlib", tmp_path / "k.co")
    data = bytearray((tmp_path / "k.co").read_bytes())
    header = data.index(struct.pack("<Q", 1) + b"\x78") - 16
    struct.pack_into("<Q", data, header + 8, 1 << 40)
    assert "past the limit" in refusal(data, "PAST_LIMIT")


def test_a_damaged_relocation_table(refusal, tmp_path):
    (tmp_path / "k.hip").write_text(SOURCE)
    listing = code_object(tmp_path / "k.hip", tmp_path / "k.s", "gfx950", "-S", "-g")
    data = bytearray(assemble(listing, tmp_path / "k.o", "gfx950", "-c").read_bytes())
    rela, link = 4, 40
    for header in range(struct.unpack_from("<Q", data, 40)[0], len(data), 64):
        if struct.unpack_from("<I", data, header + 4)[0] == rela:
            struct.pack_into("<I", data, header + link, 999)
    assert "truncated or corrupt" in refusal(data)


def test_random_words_are_decoded_or_passed_over(kerf, tmp_path):
    (tmp_path / "k.s").write_text(
        '.globl k\n.type k,@function\nk:\n.incbin "words"\n.size k, .-k\n'
        ".rodata\n.globl k.kd\nk.kd:\n.zero 64\n"
    )
    (tmp_path / "words").write_bytes(random.Random(1).randbytes(200_000))
    file = assemble(tmp_path / "k.s", tmp_path / "k.o", "gfx90a", "-c", f"-I{tmp_path}")
    [kernel] = kerf.data("inspect", file)["kernels"]
    assert 25_000 <= kernel["instructions"] <= 50_000
    assert kernel["instruction_mix"]["other"] > 1000


def test_a_wrong_hash(refusal, sound):
    data = bytearray(sound["compressed"])
    data[24] ^= 1
    assert "hash" in refusal(data)


def test_one_object_listed_many_times(refusal, sound):
    elf, name = sound["code object"], b"hipv4-amdgcn-amd-amdhsa--gfx950"
    entry = struct.pack("<3Q", 4096, len(elf), len(name)) + name
    assert "overlap" in refusal((MAGIC + struct.pack("<Q", 50) + entry * 50).ljust(4096) + elf)


def mutated(data, rng, span):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(*span)
        edge = rng.choice([0, 1, len(data), 1 << 31, (1 << 63) - 1, (1 << 64) - 1])
        patch = rng.choice([rng.randbytes(1), rng.randbytes(4), struct.pack("<Q", edge)])
        data[at : at + len(patch)] = patch
    return bytes(data)


@pytest.mark.parametrize(
    "kind", ["bundle", "compressed", "repacked", "library", "note", "code object", "listing"]
)
def test_mutations_are_read_or_refused(kerf, sound, tmp_path, kind):
    rng = random.Random(kind)
    note = sound["code object"].index(b"amdhsa.kernels")
    make = {
        "bundle": lambda: mutated(sound[kind], rng, (len(MAGIC), 160)),
        "compressed": lambda: mutated(sound[kind], rng, (4, 48)),
        "repacked": lambda: compressed(mutated(sound["bundle"], rng, (0, 160))),
        "library": lambda: mutated(sound[kind], rng, (len(sound[kind]) - 192, len(sound[kind]))),
        "note": lambda: mutated(sound["code object"], rng, (note - 24, note + 1000)),
    }.get(kind, lambda: mutated(sound[kind], rng, (4, len(sound[kind]))))
    statuses = set()
    for _ in range(60):
        (tmp_path / "mutant").write_bytes(make())
        result = kerf.run("--json", "inspect", tmp_path / "mutant")
        assert result.returncode in (0, 65, 66), result.stdout[:500] + result.stderr
        if result.returncode != 0:
            assert "mutant" in json.loads(result.stdout)["error"]["message"]
        statuses.add(result.returncode)
    assert 65 in statuses
