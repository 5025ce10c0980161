"""JAX programs. JAX's own profiler traces them."""

from __future__ import annotations

from collections.abc import Callable

import jax
from jax import numpy as jnp

from .parts import Programs, Step

Weights = list[jax.Array]
Layer = Callable[[jax.Array, Weights], jax.Array]


def random(*shape: int) -> jax.Array:
    return jax.random.normal(jax.random.key(sum(shape)), shape, jnp.bfloat16)


def attention_block(x: jax.Array, weights: Weights) -> jax.Array:
    qkv, out, up, down = weights
    q, k, v = jnp.split((jax.nn.standardize(x) @ qkv).reshape(*x.shape[:2], -1, 64), 3, 2)
    x += jax.nn.dot_product_attention(q, k, v, is_causal=True).reshape(x.shape) @ out
    return x + jax.nn.gelu(jax.nn.standardize(x) @ up) @ down


def mixer_block(x: jax.Array, weights: Weights) -> jax.Array:
    tokens, up, down = weights
    x += jax.nn.gelu(jax.nn.standardize(x).mT @ tokens).mT
    return x + jax.nn.silu(jax.nn.standardize(x) @ up) @ down


def convolution_block(x: jax.Array, weights: Weights) -> jax.Array:
    layout = ("NHWC", "HWIO", "NHWC")
    y = jax.lax.conv_general_dilated(x, weights[0], (1, 1), "SAME", dimension_numbers=layout)
    return x + jax.nn.relu(jax.nn.standardize(y, (0, 1, 2)))


def gated_block(x: jax.Array, weights: Weights) -> jax.Array:
    query, key, value, out, gate, up, down = weights
    normed = jax.nn.standardize(x)
    q, k, v = ((normed @ it).reshape(*x.shape[:2], -1, 128) for it in (query, key, value))
    x += jax.nn.dot_product_attention(q, k, v, is_causal=True, implementation="cudnn").reshape(x.shape) @ out
    normed = jax.nn.standardize(x)
    return x + (jax.nn.silu(normed @ gate) * (normed @ up)) @ down


def expert_block(x: jax.Array, weights: Weights) -> jax.Array:
    router, up, down = weights
    scores = jax.nn.softmax(x @ router)
    chosen = jax.nn.one_hot(scores.argmax(-1), len(up), dtype=jnp.int32)
    slots = jax.nn.one_hot(chosen.cumsum(1) * chosen - 1, 2 * x.shape[1] // len(up), dtype=x.dtype)
    inner = jnp.einsum("ebcw,ewi->ebci", jnp.einsum("btec,btw->ebcw", slots, x), up)
    y = jnp.einsum("ebci,eiw->ebcw", jax.nn.relu(inner), down)
    return x + jnp.einsum("btec,ebcw->btw", slots * scores[..., None], y)


def decode_block(x: jax.Array, weights: Weights) -> jax.Array:
    query, keys, values, out, up, down = weights
    q = (jax.nn.standardize(x) @ query).reshape(len(x), keys.shape[1], -1, 128)
    scores = jax.nn.softmax(jnp.einsum("bhgd,bhtd->bhgt", q, keys))
    x += jnp.einsum("bhgt,bhtd->bhgd", scores, values).reshape(x.shape) @ out
    return x + jax.nn.gelu(jax.nn.standardize(x) @ up) @ down


def vocabulary_block(x: jax.Array, weights: Weights) -> jax.Array:
    (words,) = weights
    logits = (x @ words.T).astype(jnp.float32)
    return x + words[logits.argmax(-1)] * jax.nn.logsumexp(logits, -1, keepdims=True).astype(x.dtype)


def wide_type_block(x: jax.Array, weights: Weights) -> jax.Array:
    up, down = (it.astype(jnp.float32) for it in weights)
    return x + jnp.tanh(jax.nn.standardize(x.astype(jnp.float32)) @ up) @ down


def program(layer: Layer, shapes: list[tuple[int, ...]], batch: tuple[int, ...], *, train: bool) -> Step:
    layers, inputs = [[random(*shape) * 0.02 for shape in shapes] for _ in range(3)], random(*batch)

    def loss(layers: list[Weights], x: jax.Array) -> jax.Array:
        for weights in layers:
            x = layer(x, weights)
        return -jax.nn.log_softmax(x.astype(jnp.float32)).mean()

    def update(layers: list[Weights], x: jax.Array) -> object:
        return jax.tree.map(lambda it, slope: it - 1e-6 * slope, layers, jax.grad(loss)(layers, x))

    step = jax.jit(update if train else loss)
    return lambda: jax.block_until_ready(step(layers, inputs))


def transformer(width: int, batch: int, tokens: int, *, train: bool) -> Step:
    shapes: list[tuple[int, ...]] = [
        (width, 3 * width),
        (width, width),
        (width, 4 * width),
        (4 * width, width),
    ]
    return program(attention_block, shapes, (batch, tokens, width), train=train)


def mixer(width: int, batch: int, tokens: int) -> Step:
    shapes: list[tuple[int, ...]] = [(tokens, tokens), (width, 4 * width), (4 * width, width)]
    return program(mixer_block, shapes, (batch, tokens, width), train=True)


def experts(width: int, batch: int, tokens: int, *, count: int, inner: int) -> Step:
    shapes = [(width, count), (count, width, inner), (count, inner, width)]
    return program(expert_block, shapes, (batch, tokens, width), train=True)


def decoder(width: int, cache: tuple[int, ...]) -> Step:
    shapes = [(width, width), cache, cache, (width, width), (width, 4 * width), (4 * width, width)]
    return program(decode_block, shapes, (cache[0], width), train=False)


PROGRAMS: Programs = {
    "jax_long_train": lambda: transformer(1024, 4, 2048, train=True),
    "jax_wide_train": lambda: transformer(3072, 16, 512, train=True),
    "jax_prefill": lambda: transformer(2048, 8, 1024, train=False),
    "jax_mixer": lambda: mixer(768, 128, 256),
    "jax_convolutions": lambda: program(
        convolution_block, [(3, 3, 128, 128)], (128, 56, 56, 128), train=True
    ),
}
FURTHER_PROGRAMS: Programs = {
    "jax_vit_train": lambda: transformer(768, 96, 256, train=True),
    "jax_gated_train": lambda: program(
        gated_block,
        [(2560, 2560), (2560, 512), (2560, 512), (2560, 2560), (2560, 6912), (2560, 6912), (6912, 2560)],
        (3, 2048, 2560),
        train=True,
    ),
    "jax_experts_train": lambda: experts(1024, 16, 512, count=8, inner=4096),
    "jax_decode": lambda: decoder(4096, (64, 8, 2048, 128)),
    "jax_vocabulary_train": lambda: program(vocabulary_block, [(32000, 1536)], (4096, 1536), train=True),
    "jax_small_train": lambda: transformer(256, 8, 128, train=True),
    "jax_small_prefill": lambda: transformer(512, 1, 256, train=False),
    "jax_small_mixer": lambda: mixer(384, 32, 64),
    "jax_fp32_train": lambda: program(
        wide_type_block, [(1536, 6144), (6144, 1536)], (8192, 1536), train=True
    ),
}
# XLA's GEMMs differ with every size, and their names do not say how.
OTHER_SIZES: Programs = {
    "jax_1280_train": lambda: transformer(1280, 24, 512, train=True),
    "jax_1536_train": lambda: transformer(1536, 6, 1536, train=True),
    "jax_2560_train": lambda: transformer(2560, 32, 128, train=True),
    "jax_4096_train": lambda: transformer(4096, 4, 768, train=True),
    "jax_3584_prefill": lambda: transformer(3584, 2, 2048, train=False),
    "jax_wide_mixer": lambda: mixer(1792, 20, 512),
    "jax_fine_experts": lambda: experts(2048, 8, 1024, count=32, inner=768),
    "jax_narrow_decode": lambda: decoder(2048, (16, 4, 8192, 128)),
}
