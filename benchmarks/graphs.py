"""What the hand-built ModernBERT graph gains over the plain int8 export of the same model."""

import tempfile
from pathlib import Path
from statistics import median

from benchmarks.libraries import library
from benchmarks.tables import print_table
from benchmarks.timing import seconds_each
from bot.models.embedder import DEFAULT_MODEL
from bot.models.onnx_model import GRAPH_FILE, OnnxModel
from bot.models.quantization import prepare


def main() -> None:
    with library("listings") as parts:
        papers = parts.library.snapshot().papers(range(60))
    with tempfile.TemporaryDirectory() as fused, tempfile.TemporaryDirectory() as plain:
        prepare("embedder", DEFAULT_MODEL, Path(fused))
        prepare("embedder", DEFAULT_MODEL, Path(plain), fused=False)
        graphs, rows = [OnnxModel(Path(folder)) for folder in (fused, plain)], []
        for name, texts in (
            ("a paper, ms", [p.passage for p in papers]),
            ("a title, ms", [p.label for p in papers]),
        ):
            inputs = [graphs[0].tokenizer.encode(text).ids for text in texts]
            turns = [sum(seconds_each(graph.run, inputs)) for graph in graphs * 3]
            own, other = (1000 * median(turns[n::2]) / len(inputs) for n in (0, 1))
            rows.append([name, f"{own:.1f}", f"{other:.1f}", f"{other / own:.2f}×"])
        # Where no int8 graph agrees with the model, the fp32 one is kept, whose weights are in no file apart.
        rows.append(
            ["is int8", *(bool([*Path(each).glob(f"{GRAPH_FILE}?*")]) for each in (fused, plain)), ""]
        )
    print_table(DEFAULT_MODEL, ["", "hand-built", "plain export", "gain"], rows)


if __name__ == "__main__":
    main()
