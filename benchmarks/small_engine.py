"""One iteration of an inference engine, with a range for each piece that `gpucast serve --kernels` names."""

from __future__ import annotations

from dataclasses import dataclass

import fused_passes
import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.profiler import record_function as piece

HEAD = 128
WEIGHT_SETS = 2


@dataclass(frozen=True)
class Model:
    layers: int
    hidden: int
    inner: int
    heads: int
    kv_heads: int
    vocabulary: int
    experts: int = 0
    active: int = 0
    norms_heads: bool = False


MODELS = {
    "llama3-8b": Model(32, 4096, 14336, 32, 8, 128256),
    "qwen3-32b": Model(64, 5120, 25600, 64, 8, 151936, norms_heads=True),
    "qwen3-30b-a3b": Model(48, 2048, 768, 32, 4, 151936, 128, 8, norms_heads=True),
    "mixtral-8x7b": Model(32, 4096, 14336, 32, 8, 32000, 8, 2),
}


def weights(*shape: int) -> torch.Tensor:
    return torch.randn(shape, device="cuda", dtype=torch.bfloat16).mul_(shape[-1] ** -0.5)


class Linear:
    """In fp8 it quantises its input with a fixed scale."""

    def __init__(self, outputs: int, inputs: int, dtype: str) -> None:
        self.weight, self.scale = weights(outputs, inputs), torch.full((), inputs**-0.5, device="cuda")
        self.one = torch.ones((), device="cuda")
        if dtype == "fp8":
            self.weight = (self.weight / self.scale).to(torch.float8_e4m3fn)

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        if self.weight.dtype == x.dtype:
            return functional.linear(x, self.weight)
        return torch._scaled_mm(
            fused_passes.to_fp8(x), self.weight.T, self.one, self.scale, out_dtype=x.dtype
        )


class Mlp:
    def __init__(self, model: Model, dtype: str) -> None:
        self.up = Linear(2 * model.inner, model.hidden, dtype)
        self.down = Linear(model.hidden, model.inner, dtype)

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        with piece("FC1"):
            x = self.up(x)
        with piece("activation"):
            x = fused_passes.gated(x)
        with piece("FC2"):
            return self.down(x)


class Experts:
    """Tokens draw their experts evenly, whatever the router says: random weights make them all alike."""

    def __init__(self, model: Model) -> None:
        self.router, self.active = Linear(model.experts, model.hidden, "bf16"), model.active
        self.numbers = torch.arange(model.experts, device="cuda")
        self.up = weights(model.experts, 2 * model.inner, model.hidden)
        self.down = weights(model.experts, model.hidden, model.inner)
        self.routes: dict[int, tuple[torch.Tensor, ...]] = {}

    def route(self, tokens: int) -> tuple[torch.Tensor, ...]:
        if tokens not in self.routes:
            chosen = torch.rand(tokens, len(self.numbers), device="cuda").topk(self.active).indices
            experts, order = chosen.flatten().sort()
            ends = torch.searchsorted(experts, self.numbers, right=True).int()
            self.routes[tokens] = order // self.active, ends, order.argsort()
        return self.routes[tokens]

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        sources, ends, places = self.route(len(x))
        with piece("router"):
            self.router(x)
        with piece("routed experts"):
            inner = fused_passes.gated(torch._grouped_mm(x.index_select(0, sources), self.up.mT, offs=ends))
            return fused_passes.mean_rows(
                torch._grouped_mm(inner, self.down.mT, offs=ends), places, self.active
            )


class Layer:
    def __init__(self, model: Model, dtype: str, cached_tokens: int) -> None:
        self.model = model
        self.qkv = Linear((model.heads + 2 * model.kv_heads) * HEAD, model.hidden, dtype)
        self.out = Linear(model.hidden, model.heads * HEAD, dtype)
        self.mlp = Experts(model) if model.experts else Mlp(model, dtype)
        self.cache = torch.randn(cached_tokens, 2, model.kv_heads, HEAD, device="cuda", dtype=torch.bfloat16)

    def attend(self, heads: torch.Tensor, context: int) -> torch.Tensor:
        """With no context the tokens are one prompt; otherwise each has a sequence of its own."""
        tokens = len(heads)
        query, new = heads[:, : self.model.heads], heads[:, self.model.heads :]
        if context:
            cache = self.cache[: tokens * context].unflatten(0, (tokens, context))
            query, slots = query[:, :, None], cache[:, -1]
        else:
            cache = self.cache[None, :tokens]
            query, slots = query.transpose(0, 1)[None], cache[0]
        with piece("store keys"):
            fused_passes.copy_rows(new, slots)
        backend = SDPBackend.FLASH_ATTENTION if context else SDPBackend.CUDNN_ATTENTION
        with piece("decode attention" if context else "prompt attention"), sdpa_kernel(backend):
            keys, values = cache.permute(2, 0, 3, 1, 4)
            attended = functional.scaled_dot_product_attention(
                query, keys, values, is_causal=not context, enable_gqa=True
            )
            return attended.transpose(1, 2).reshape(tokens, -1).contiguous()

    def __call__(self, x: torch.Tensor, residual: torch.Tensor, context: int) -> torch.Tensor:
        with piece("norm"):
            x = fused_passes.add_norm(x, residual)
        with piece("QKV"):
            heads = self.qkv(x).unflatten(1, (-1, HEAD))
        queries_and_keys = heads[:, : self.model.heads + self.model.kv_heads]
        if self.model.norms_heads:
            with piece("norm queries and keys"):
                fused_passes.norm_heads(queries_and_keys)
        with piece("rotary embedding"):
            fused_passes.rotate(queries_and_keys)
        x = self.attend(heads, context)
        with piece("projection"):
            x = self.out(x)
        with piece("norm"):
            x = fused_passes.add_norm(x, residual)
        return self.mlp(x)


class Engine:
    def __init__(self, name: str, dtype: str, cached_tokens: int) -> None:
        self.name, self.dtype, self.model = name, dtype, MODELS[name]
        self.layers = [Layer(self.model, dtype, cached_tokens) for _ in range(WEIGHT_SETS)]
        self.words = weights(self.model.vocabulary, self.model.hidden)

    def iterate(self, tokens: torch.Tensor, context: int) -> None:
        """Writes the sampled tokens over the last ones."""
        with piece("embedding"):
            x = self.words.index_select(0, tokens)
            residual = torch.zeros_like(x)
        for number in range(self.model.layers):
            x = self.layers[number % WEIGHT_SETS](x, residual, context)
        with piece("norm"):
            x = fused_passes.add_norm(x, residual)
        with piece("logits"):
            logits = functional.linear(x if context else x[-1:], self.words)
        with piece("sampling"):
            torch.argmax(logits, 1, out=tokens[-len(logits) :])
