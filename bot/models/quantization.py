"""Makes the quantized CPU graph of a model, and keeps it only if it agrees with the model itself.

Run as `python -m bot.models.quantization KIND MODEL FOLDER`, in a process of its own, so that
PyTorch's memory is given back afterwards.
"""

import logging
import shutil
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from bot.models import unquantized
from bot.models.graph_cache import NO_GRAPH_STATUS
from bot.models.modernbert import FusedModernBert, smooth
from bot.models.onnx_model import GRAPH_FILE, MAX_TOKENS, TOKENIZER_FILE, Manifest, OnnxModel

_LEAST_AGREEMENT = 0.95
_FLOAT = 1
_PROBES = (
    "Graph networks",
    "  How do I keep a Café's ÜBER-model small? (α = 0.5, 学习)",
    "We train a small network on 12,000 photographs of bridges, and it finds cracks that inspectors miss.",
    "Rivers carry sediment to the sea. Dams hold it back, so deltas sink while the water rises. "
    "We measure this at forty sites over ten years, and propose a cheap way to flush reservoirs. " * 6,
)


@dataclass(frozen=True)
class _Original:
    # Modules from token ids to the output, fastest first.
    modules: list[Callable[[], Any]]
    tokenizer: Any
    manifest: Manifest
    run: Callable[[str], Any]


class _Traced(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, forward: Callable[[Any], Any], *parts: Any) -> None:
        super().__init__()
        self.parts = torch.nn.ModuleList(parts)
        self.forward = forward


def _embedder(name: str) -> _Original:
    model = unquantized.sentence_transformer(name, device="cpu", attn_implementation="eager")
    transformer, *rest = model

    def outputs(features: dict[str, Any]) -> Any:
        return features["sentence_embedding"], features["token_embeddings"]

    def whole() -> Any:
        def forward(ids: Any) -> Any:
            return outputs(model({"input_ids": ids, "attention_mask": torch.ones_like(ids)}))

        return _Traced(forward, model)

    def fused() -> Any:
        smooth(transformer.auto_model, lambda: [model.encode(probe) for probe in _PROBES])
        encoder = FusedModernBert(transformer.auto_model, MAX_TOKENS)

        def forward(ids: Any) -> Any:
            features = {"token_embeddings": encoder(ids), "attention_mask": torch.ones_like(ids)}
            return outputs(torch.nn.Sequential(*rest)(features))

        return _Traced(forward, encoder, *rest)

    is_modernbert = type(getattr(transformer, "auto_model", None)).__name__ == "ModernBertModel"
    manifest = Manifest(model.max_seq_length, *unquantized.prompts(model))
    modules = [fused, whole] if is_modernbert else [whole]
    return _Original(modules, model.tokenizer, manifest, model.encode)


def _reader(name: str) -> _Original:
    reader = unquantized.PlainReader(name, attn_implementation="eager")
    return _Original(
        [lambda: _Traced(reader.forward, reader.model)],
        reader.original_tokenizer,
        Manifest(MAX_TOKENS),
        lambda text: reader.run(reader.tokenizer.encode(text).ids)[0],
    )


def _candidates(original: _Original, folder: Path) -> Iterator[None]:
    """Leaves one graph after another in the folder, fastest first."""
    full = folder / "fp32.onnx"
    for build in original.modules:
        try:
            original.tokenizer.backend_tokenizer.save(str(folder / TOKENIZER_FILE))
            example = original.tokenizer(_PROBES[-1], truncation=True, max_length=200, return_tensors="pt")
            with torch.no_grad():
                torch.onnx.export(
                    build().eval(),
                    (example["input_ids"],),
                    full,
                    input_names=["ids"],
                    dynamic_axes={"ids": {1: "tokens"}},
                    opset_version=20,
                    custom_opsets={"com.microsoft": 1},
                    dynamo=False,
                )
        except Exception as error:
            print(f"export failed: {error}", file=sys.stderr)
            continue
        # Processors without VNNI overflow on full-range int8 products; seven bits avoid that.
        for reduce_range in (False, True):
            for stale in folder.glob(f"{GRAPH_FILE}*"):
                stale.unlink()
            quantize_dynamic(
                full,
                folder / GRAPH_FILE,
                op_types_to_quantize=["MatMul"],
                per_channel=True,
                reduce_range=reduce_range,
                weight_type=QuantType.QInt8,
                # Weights in a file of their own are mapped, so unused word vectors take no memory.
                use_external_data_format=True,
                extra_options={"DefaultTensorType": _FLOAT},
            )
            yield
        shutil.copy(full, folder / GRAPH_FILE)
        yield


def _agreement(expected: list[Any], folder: Path) -> float:
    """The lowest correlation with the original over the probes, with what they all share taken out."""
    graph = OnnxModel(folder)
    # Some models put all texts close together, which would hide a wrong graph.
    shared = 0
    if len({len(output) for output in expected}) == 1:
        shared = np.mean(expected, axis=0)
    correlations = []
    for probe, original in zip(_PROBES, expected, strict=True):
        quantized = graph.run(graph.tokenizer.encode(probe).ids)[0].ravel()
        correlations.append(float(np.corrcoef(quantized - shared, original - shared)[0, 1]))
    return min(correlations)


def prepare(kind: str, name: str, folder: Path, *, fused: bool = True) -> None:
    original = {"embedder": _embedder, "reader": _reader}[kind](name)
    if not fused:
        original = replace(original, modules=original.modules[-1:])
    expected = [np.ravel(original.run(probe)) for probe in _PROBES]
    original.manifest.save(folder)
    for _ in _candidates(original, folder):
        try:
            agreement = _agreement(expected, folder)
        except Exception as error:
            print(f"graph failed: {error}", file=sys.stderr)
            continue
        print(f"agreement {agreement:.4f}", file=sys.stderr)
        if agreement >= _LEAST_AGREEMENT:
            for scratch in folder.glob("fp32*"):
                scratch.unlink()
            return
    print("no graph agrees with the model", file=sys.stderr)
    sys.exit(NO_GRAPH_STATUS)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    _, model_kind, model_name, draft_folder = sys.argv
    prepare(model_kind, model_name, Path(draft_folder))
