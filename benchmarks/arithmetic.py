"""The embedder's arithmetic rate beside a bare int8 matrix product, to show how much speed is left."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from adapters.cli.settings import Settings
from benchmarks.timing import seconds_each
from bot.models.graph_cache import cached_model
from bot.models.onnx_model import GRAPH_FILE, OnnxModel, silence_onnx_runtime
from bot.papers.record import Paper

# Tokens, inputs and outputs of the default model's largest product for a usual abstract.
_SHAPE = (256, 384, 1536)


def embedder_rate(settings: Settings, papers: list[Paper]) -> float:
    """Billions a second on one core, counting only the products with weights."""
    folder = cached_model("embedder", settings.paperbot_model, settings.paperbot_cache_dir).graph
    tensors = onnx.load(folder / GRAPH_FILE, load_external_data=False).graph.initializer
    weights = sum(np.prod(t.dims) for t in tensors if t.data_type == TensorProto.INT8 and len(t.dims) == 2)
    graph = OnnxModel(folder)
    texts = [graph.tokenizer.encode(paper.passage).ids for paper in papers]
    return 2 * weights * sum(map(len, texts)) / sum(seconds_each(graph.run, texts)) / 1e9


def product_rate() -> float:
    tokens, inputs, outputs = _SHAPE
    random = np.random.default_rng(0)
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["x", "w"], ["y"])],
        "product",
        [helper.make_tensor_value_info("x", TensorProto.UINT8, [tokens, inputs])],
        [helper.make_tensor_value_info("y", TensorProto.INT32, [tokens, outputs])],
        [numpy_helper.from_array(random.integers(-63, 63, (inputs, outputs), dtype=np.int8), "w")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10)
    silence_onnx_runtime()
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    given = {"x": random.integers(0, 255, (tokens, inputs), dtype=np.uint8)}
    taken = np.median(seconds_each(lambda _: session.run(None, given), range(300)))
    return 2 * tokens * inputs * outputs / taken / 1e9
