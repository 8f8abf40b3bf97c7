"""Compiles a Triton kernel for gfx950, with no GPU, and prints what Triton says of it."""

import json

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def matmul(a, b, c, n, k, BLOCK: tl.constexpr):
    rows = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    columns = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    total = tl.zeros((BLOCK, BLOCK), tl.float32)
    for start in range(0, k, BLOCK):
        depth = start + tl.arange(0, BLOCK)
        left = tl.load(a + rows[:, None] * k + depth[None, :])
        right = tl.load(b + depth[:, None] * n + columns[None, :])
        total = tl.dot(left, right, total)
    tl.store(c + rows[:, None] * n + columns[None, :], total)


types = {"a": "*fp16", "b": "*fp16", "c": "*fp32", "n": "i32", "k": "i32", "BLOCK": "constexpr"}
aligned = {(index,): [["tt.divisibility", 16]] for index in range(5)}
source = ASTSource(matmul, types, {"BLOCK": 64}, aligned)
kernel = triton.compile(source, GPUTarget("hip", "gfx950", 64), {"num_warps": 4})
print(json.dumps({"shared": kernel.metadata.shared}))
