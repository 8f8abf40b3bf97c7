"""Builds small cubins and fatbins, for tests that must run without CUDA."""

import struct
from dataclasses import dataclass

PTX, CUBIN = 1, 2
LZ4, ZSTD = 0x2000, 0x8000
STORE, LOAD = 0x387, 0x983


@dataclass
class Kernel:
    name: str = "scale"
    registers: int = 32
    shared_section: int = 0
    stack: int = 0
    barriers: int = 0
    max_threads: int = 0
    required_threads: int = 0
    spill_code: tuple = ()  # Of (opcode, bits moved).


def record(attribute, *words):
    return struct.pack(f"<BBH{len(words)}I", 4, attribute, 4 * len(words), *words)


def code_of(kernel):
    widths = {32: 4, 64: 5, 128: 6}
    spills = (struct.pack("<H7xB6x", op, widths[bits] << 1) for op, bits in kernel.spill_code)
    return b"".join(spills).ljust(128, b"\0")


def attributes_of(kernel, old_abi):
    records = record(0x37, 124 if old_abi else 130)
    if kernel.max_threads:
        records += record(0x05, kernel.max_threads, 1, 1)
    if kernel.required_threads:
        records += record(0x10, kernel.required_threads // 2, 2, 1)
    if kernel.barriers and not old_abi:
        records += struct.pack("<BBH", 2, 0x4C, kernel.barriers)
    if kernel.spill_code and not old_abi:
        records += record(0x55, *(w for i in range(len(kernel.spill_code)) for w in (1, 16 * i)))
    return records


def cubin(*kernels, sm=90, old_abi=False, linked=True):
    strings = bytearray(b"\0")

    def string(text):
        strings.extend(text.encode() + b"\0")
        return len(strings) - len(text) - 1

    sections = []  # Of (name, type, flags, bytes or a size), from index 2.
    symbols, info = bytes(24), b""
    for index, kernel in enumerate(kernels, 1):
        code = code_of(kernel)
        symbols += struct.pack(
            "<IBBHQQ", string(kernel.name), 0x12, 0x10, len(sections) + 2, 0, len(code)
        )
        info += record(0x2F, index, kernel.registers)
        info += record(0x12 if linked else 0x11, index, kernel.stack)
        flags = 6 | (kernel.barriers << 20 if old_abi else 0)
        sections += [
            (string(f".text.{kernel.name}"), 1, flags, code),
            (string(f".nv.info.{kernel.name}"), 0x70000000, 0, attributes_of(kernel, old_abi)),
            (string(f".nv.shared.{kernel.name}"), 8, 3, kernel.shared_section),
        ]
    sections += [(string(".nv.info"), 0x70000000, 0, info), (string(".symtab"), 2, 0, symbols)]
    sections.insert(0, (string(".strtab"), 3, 0, bytes(strings)))

    body, headers = b"", bytes(64)
    for name, kind, flags, content in sections:
        size = content if kind == 8 else len(content)
        link, entry = (1, 24) if kind == 2 else (0, 0)
        headers += struct.pack(
            "<IIQQQQIIQQ", name, kind, flags, 0, 64 + len(body), size, link, 0, 8, entry
        )
        body += b"" if kind == 8 else padded(content)
    abi, version, flags = (b"\x33\x07", 124, sm) if old_abi else (b"\x41\x08", 1, sm << 8)
    header = struct.pack(
        "<16sHHIQQQIHHHHHH",
        b"\x7fELF\x02\x01\x01" + abi,
        *(2 if linked else 1, 190, version, 0, 0, 64 + len(body), flags),
        *(64, 56, 0, 64, len(sections) + 1, 1),
    )
    return header + body + headers


def padded(data):
    return data + bytes(-len(data) % 8)


def zstd_frame(data, zeros=0):
    """One stored block, and then blocks that each repeat a zero up to 128 KiB."""
    blocks = [(0, len(data), data)] + [(1, 1 << 17, b"\0")] * (zeros >> 17)
    frame = b"\x28\xb5\x2f\xfd\x00\x38"
    for index, (kind, size, content) in enumerate(blocks, 1):
        frame += (size << 3 | kind << 1 | (index == len(blocks))).to_bytes(3, "little") + content
    return frame


def lz4_block(data):
    """Packs only runs of zeros, as matches that overlap their own output."""

    def extension(length):
        return (
            b"" if length < 15 else b"\xff" * ((length - 15) // 255) + bytes([(length - 15) % 255])
        )

    block = b""
    while (start := data.find(bytes(8), 0, -12)) >= 0:
        literals, rest = data[: start + 1], data[start + 1 : -12]
        match = len(rest) - len(rest.lstrip(b"\0"))
        block += bytes([min(len(literals), 15) << 4 | min(match - 4, 15)]) + extension(
            len(literals)
        )
        block += literals + b"\x01\x00" + extension(match - 4)
        data = data[len(literals) + match :]
    return block + bytes([min(len(data), 15) << 4]) + extension(len(data)) + data


def entry(data, sm=90, kind=CUBIN, packing=0, packed=None, stated_size=None):
    packed = packed or {0: bytes, LZ4: lz4_block, ZSTD: zstd_frame}[packing](data)
    sizes = (len(packed), stated_size or len(data)) if packing else (0, 0)
    header = struct.pack(
        "<HHIQI8xI8xQ8xQ",
        kind,
        0x101,
        64,
        len(padded(packed)),
        sizes[0],
        sm,
        0x11 | packing,
        sizes[1],
    )
    return header + padded(packed)


def fatbin(*entries):
    payload = b"".join(entries)
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(payload)) + payload
