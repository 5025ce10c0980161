# mypy: allow-untyped-decorators
"""The passes over memory that an engine fuses, in Triton. Each takes dense rows of bf16."""

from __future__ import annotations

import torch
import triton
from triton import language as tl

BLOCK = 2048
HEADS_OF_BLOCK = 4


@triton.jit
def add_norm_kernel(
    x: tl.tensor, residual: tl.tensor, out: tl.tensor, width: tl.tensor, block: tl.constexpr
) -> None:
    columns = tl.arange(0, block)
    at, inside = tl.program_id(0) * width + columns, columns < width
    total = tl.load(x + at, inside, 0).to(tl.float32) + tl.load(residual + at, inside, 0)
    tl.store(residual + at, total, inside)
    tl.store(out + at, total * tl.rsqrt(tl.sum(total * total) / width + 1e-6), inside)


def add_norm(x: torch.Tensor, residual: torch.Tensor) -> torch.Tensor:
    out, width = torch.empty_like(x), x.shape[1]
    add_norm_kernel[(len(x),)](x, residual, out, width, triton.next_power_of_2(width), num_warps=8)
    return out


@triton.jit
def heads_kernel(
    x: tl.tensor, stride: tl.tensor, half: tl.constexpr, heads: tl.constexpr, turn: tl.constexpr
) -> None:
    own = tl.program_id(1) * heads + tl.arange(0, heads)[:, None]
    at = x + tl.program_id(0) * stride + own * 2 * half + tl.arange(0, half)[None, :]
    first, second = tl.load(at).to(tl.float32), tl.load(at + half).to(tl.float32)
    if turn:
        first, second = 0.8 * first - 0.6 * second, 0.6 * first + 0.8 * second
    else:
        scale = tl.rsqrt(tl.sum(first * first + second * second, 1) / (2 * half) + 1e-6)[:, None]
        first, second = first * scale, second * scale
    tl.store(at, first)
    tl.store(at + half, second)


def change_heads(x: torch.Tensor, *, turn: bool) -> None:
    grid = len(x), x.shape[1] // HEADS_OF_BLOCK
    heads_kernel[grid](x, x.stride(0), x.shape[2] // 2, HEADS_OF_BLOCK, turn, num_warps=1)


def rotate(heads: torch.Tensor) -> None:
    """By one angle. An engine reads each position's from a table that stays in L2."""
    change_heads(heads, turn=True)


def norm_heads(heads: torch.Tensor) -> None:
    change_heads(heads, turn=False)


@triton.jit
def gated_kernel(x: tl.tensor, out: tl.tensor, width: tl.tensor, block: tl.constexpr) -> None:
    row, columns = tl.program_id(0).to(tl.int64), tl.program_id(1) * block + tl.arange(0, block)
    at, inside = x + row * 2 * width + columns, columns < width
    gate = tl.load(at, inside).to(tl.float32)
    tl.store(out + row * width + columns, gate * tl.sigmoid(gate) * tl.load(at + width, inside), inside)


def gated(x: torch.Tensor) -> torch.Tensor:
    out = x.new_empty(len(x), x.shape[1] // 2)
    gated_kernel[len(x), triton.cdiv(out.shape[1], BLOCK)](x, out, out.shape[1], BLOCK)
    return out


@triton.jit
def copy_kernel(
    x: tl.tensor,
    out: tl.tensor,
    width: tl.tensor,
    x_stride: tl.tensor,
    out_stride: tl.tensor,
    block: tl.constexpr,
) -> None:
    row, columns = tl.program_id(0).to(tl.int64), tl.program_id(1) * block + tl.arange(0, block)
    values = tl.load(x + row * x_stride + columns, columns < width).to(tl.float32)
    tl.store(out + row * out_stride + columns, values.to(out.dtype.element_ty), columns < width)


def copy_rows(x: torch.Tensor, out: torch.Tensor) -> None:
    width = x[0].numel()
    copy_kernel[len(x), triton.cdiv(width, BLOCK)](x, out, width, x.stride(0), out.stride(0), BLOCK)


def to_fp8(x: torch.Tensor) -> torch.Tensor:
    out = torch.empty_like(x, dtype=torch.float8_e4m3fn)
    copy_rows(x, out)
    return out


@triton.jit
def mean_kernel(
    x: tl.tensor,
    places: tl.tensor,
    out: tl.tensor,
    width: tl.tensor,
    count: tl.constexpr,
    block: tl.constexpr,
) -> None:
    row, columns = tl.program_id(0).to(tl.int64), tl.program_id(1) * block + tl.arange(0, block)
    total = tl.zeros((block,), tl.float32)
    for number in tl.static_range(count):
        total += tl.load(x + tl.load(places + row * count + number) * width + columns, columns < width, 0)
    tl.store(out + row * width + columns, total / count, columns < width)


def mean_rows(x: torch.Tensor, places: torch.Tensor, count: int) -> torch.Tensor:
    """Each row is the mean of the rows at its `count` places."""
    out = x.new_empty(len(x) // count, x.shape[1])
    mean_kernel[len(out), triton.cdiv(x.shape[1], BLOCK)](x, places, out, x.shape[1], count, BLOCK)
    return out
