"""Compiles a FlyDSL kernel. With COMPILE_ONLY=1 it needs no GPU."""

import flydsl.compiler as flyc
import flydsl.expr as fx
import torch

THREADS, WIDTH = 256, 4


@flyc.kernel(known_block_size=[THREADS, 1, 1])
def add(a: fx.Tensor, b: fx.Tensor, c: fx.Tensor):
    thread = fx.block_idx.x * THREADS + fx.thread_idx.x
    piece = fx.make_layout(WIDTH, 1)
    atom = fx.make_copy_atom(fx.UniversalCopy128b(), fx.Float32)
    left = fx.make_rmem_tensor(piece, fx.Float32)
    right = fx.make_rmem_tensor(piece, fx.Float32)
    fx.copy(atom, fx.slice(fx.logical_divide(a, piece), (None, thread)), left)
    fx.copy(atom, fx.slice(fx.logical_divide(b, piece), (None, thread)), right)
    left.store(left.load() + right.load())
    fx.copy(atom, left, fx.slice(fx.logical_divide(c, piece), (None, thread)))


@flyc.jit
def launch(a: fx.Tensor, b: fx.Tensor, c: fx.Tensor):
    add(a, b, c).launch(grid=(1, 1, 1), block=(THREADS, 1, 1))


launch(*(torch.zeros(THREADS * WIDTH) for _ in range(3)))
