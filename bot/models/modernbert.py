"""ModernBERT on ONNX Runtime's fused attention and rotary kernels, which the plain export doesn't reach.

Only for tracing: the stand-ins below compute nothing, and the exported graph is checked afterwards.
"""

from collections.abc import Callable
from typing import Any

import torch

_MASKED = -1e4
_SMOOTHING = 0.6


class _Rotary(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(_: Any, states: Any, *arguments: Any) -> Any:
        return states.clone()

    @staticmethod
    def symbolic(graph: Any, states: Any, start: Any, cos: Any, sin: Any, heads: int) -> Any:
        node = graph.op("com.microsoft::RotaryEmbedding", states, start, cos, sin, num_heads_i=heads)
        return node.setType(states.type())


class _Attention(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(_: Any, query: Any, *arguments: Any) -> Any:
        return query.clone()

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, window: Any, heads: int) -> Any:
        absent = graph.op("prim::Constant").setType(torch.OptionalType.ofTensor())
        optional = [] if window is None else [absent, absent, window]
        node = graph.op("com.microsoft::MultiHeadAttention", query, key, value, *optional, num_heads_i=heads)
        return node.setType(query.type())


def _split(joined: Any, parts: int) -> Any:
    """One product per part is quicker than slicing a joint result."""
    linears = torch.nn.ModuleList()
    for index, weight in enumerate(joined.weight.chunk(parts)):
        linear = torch.nn.Linear(weight.shape[1], weight.shape[0], bias=joined.bias is not None)
        linear.weight.data = weight.clone()
        if joined.bias is not None:
            linear.bias.data = joined.bias.chunk(parts)[index].clone()
        linears.append(linear)
    return linears


class FusedModernBert(torch.nn.Module):  # type: ignore[misc]
    """Token ids of one unpadded text in, token states out."""

    def __init__(self, model: Any, max_tokens: int) -> None:
        super().__init__()
        self.model = model
        self.projections = torch.nn.ModuleList(_split(layer.attn.Wqkv, 3) for layer in model.layers)
        self.gates = torch.nn.ModuleList(_split(layer.mlp.Wi, 2) for layer in model.layers)
        positions = torch.arange(max_tokens)[None]
        self.angles = {}
        for kind in set(model.config.layer_types):
            cosines_and_sines = model.rotary_emb(torch.zeros(1), positions, kind)
            # The model's tables hold each angle twice, and the kernel takes it once.
            self.angles[kind] = [table[0].chunk(2, -1)[0].clone() for table in cosines_and_sines]

    def forward(self, ids: Any) -> Any:
        config = self.model.config
        heads = config.num_attention_heads
        start = torch.zeros(1, dtype=torch.long)
        positions = torch.arange(ids.shape[1])
        too_far = (positions[:, None] - positions[None]).abs() > config.sliding_window
        windows = {"sliding_attention": (too_far.float() * _MASKED)[None, None]}
        states = self.model.embeddings(input_ids=ids)
        for layer, projections, (activated, gate) in zip(
            self.model.layers, self.projections, self.gates, strict=True
        ):
            normed = layer.attn_norm(states)
            query, key, value = (projection(normed) for projection in projections)
            cos, sin = self.angles[layer.attention_type]
            query = _Rotary.apply(query, start, cos, sin, heads)
            key = _Rotary.apply(key, start, cos, sin, heads)
            attended = _Attention.apply(query, key, value, windows.get(layer.attention_type), heads)
            states = states + layer.attn.Wo(attended)
            normed = layer.mlp_norm(states)
            states = states + layer.mlp.Wo(layer.mlp.act(activated(normed)) * gate(normed))
        return self.model.final_norm(states)


def smooth(model: Any, run_examples: Callable[[], Any]) -> None:
    """Move each product's outlying input channels into its weights, as SmoothQuant does.

    The model computes the same, but a few huge activations no longer use up int8's range.
    """
    peaks: dict[Any, Any] = {}

    def watch(linear: Any, inputs: tuple[Any, ...]) -> None:
        peak = inputs[0].abs().flatten(0, -2).amax(0)
        peaks[linear] = torch.maximum(peaks.get(linear, peak), peak)

    # Each product, after the module whose last outputs are its inputs, channel for channel.
    pairs = []
    for layer in model.layers:
        pairs.append((layer.attn_norm, layer.attn.Wqkv))
        pairs.append((layer.attn.Wqkv, layer.attn.Wo))
        pairs.append((layer.mlp_norm, layer.mlp.Wi))
        pairs.append((layer.mlp.Wi, layer.mlp.Wo))
    pairs = [(source, linear) for source, linear in pairs if hasattr(source, "weight")]
    hooks = [linear.register_forward_pre_hook(watch) for _, linear in pairs]
    run_examples()
    for hook in hooks:
        hook.remove()
    with torch.no_grad():
        for source, linear in pairs:
            scale = (peaks[linear] / peaks[linear].median()).clamp(min=1) ** _SMOOTHING
            linear.weight *= scale
            for parameter in source.parameters():
                parameter[-len(scale) :] /= scale.view(-1, *[1] * (parameter.dim() - 1))
