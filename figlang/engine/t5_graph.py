"""Converting a T5 to three 8-bit graphs: the encoder, its keys and values for the decoder, and one decoder step."""

from pathlib import Path

import numpy as np
from onnx import TensorProto

from figlang.engine import t5
from figlang.engine.checkpoint import Checkpoint
from figlang.engine.graph import Graph, layers


class T5Graph(Graph):
    """Adapters are inputs: those of a batch lie side by side along the rank, and `chosen` keeps each row's own."""

    def __init__(self, path: Path, shape: t5.T5Shape, weights: Checkpoint, sites: list[str]) -> None:
        super().__init__(path)
        self.shape, self.weights, self.sites = shape, weights, sites

    def norm(self, value: str, name: str) -> str:
        gain = self.constant(self.weights[name])
        return self.op("SimplifiedLayerNormalization", value, gain, epsilon=self.shape.epsilon)

    def project(self, value: str, module: str) -> str:
        projected = self.linear(value, self.weights[f"{module}.weight"])
        if module not in self.sites:
            return projected
        site = self.sites.index(module)
        low = self.op("Mul", self.op("Gemm", value, self.input(f"down{site}"), transB=1), self.input("chosen"))
        return self.op("Gemm", low, self.input(f"up{site}"), projected)

    def add_attention(self, hidden: str, module: str, query: str, keys: str, values: str) -> str:
        mixed = self.attend(query, keys, values, self.shape.heads, self.shape.inner, scale=1.0)
        return self.op("Add", hidden, self.project(mixed, f"{module}.o"))

    def add_feed(self, hidden: str, module: str) -> str:
        normed = self.norm(hidden, t5.norm_before(module))
        if self.shape.gated:
            gate = self.op("FastGelu", self.project(normed, f"{module}.wi_0"))
            inner = self.op("Mul", gate, self.project(normed, f"{module}.wi_1"))
        else:
            inner = self.op("Relu", self.project(normed, f"{module}.wi"))
        return self.op("Add", hidden, self.project(inner, f"{module}.wo"))


def convert_t5(source: Path, target: Path) -> None:
    shape, weights = t5.T5Shape.read(source), Checkpoint(source)
    _write_encoder(T5Graph(target / "encoder.onnx", shape, weights, shape.encoder_sites()))
    _write_cross(T5Graph(target / "cross.onnx", shape, weights, shape.cross_sites()))
    _write_step(T5Graph(target / "step.onnx", shape, weights, shape.step_sites()))
    np.save(target / "words.npy", weights["shared.weight"])
    for stack in ("encoder", "decoder"):
        np.save(target / f"{stack}_positions.npy", shape.position_table(weights, stack))
    (target / "config.json").write_bytes((source / "config.json").read_bytes())


def _write_encoder(graph: T5Graph) -> None:
    hidden = graph.input("embedded")
    for layer in layers(graph.shape.encoder_layers, "Converting the encoder"):
        module = t5.ENCODER_SELF.format(layer)
        normed = graph.norm(hidden, t5.norm_before(module))
        query, keys, values = (graph.project(normed, f"{module}.{name}") for name in "qkv")
        hidden = graph.add_attention(hidden, module, query, graph.padded(keys), graph.padded(values))
        hidden = graph.add_feed(hidden, t5.ENCODER_FEED.format(layer))
    graph.save([graph.norm(hidden, "encoder.final_layer_norm.weight")])


def _write_cross(graph: T5Graph) -> None:
    """Outputs are prompts by heads by tokens by head width, which attention reads without a copy."""
    shape, outputs = graph.shape, []
    for layer in range(shape.decoder_layers):
        for name in "kv":
            projected = graph.project(graph.input("encoded"), f"{t5.DECODER_CROSS.format(layer)}.{name}")
            by_head = graph.reshape(graph.padded(projected), 0, 0, shape.heads, shape.head_width)
            outputs.append(graph.op("Transpose", by_head, perm=[0, 2, 1, 3]))
    graph.save(outputs)


def _write_step(graph: T5Graph) -> None:
    """Outputs are the logits and the longer past. Row `i` continues row `parents[i]` of the past that comes in."""
    shape, present = graph.shape, []
    hidden, parents = graph.input("embedded"), graph.input("parents", TensorProto.INT64)
    for layer in layers(shape.decoder_layers, "Converting the decoder"):
        module, pair = t5.DECODER_SELF.format(layer), (2 * layer, 2 * layer + 1)
        normed = graph.norm(hidden, t5.norm_before(module))
        new = [graph.reshape(graph.project(normed, f"{module}.{name}"), 0, 1, -1) for name in "qkv"]
        past = [graph.op("Gather", graph.input(f"past{index}"), parents) for index in pair]
        inputs = *new, "", "", graph.input("past_bias"), *past
        mixed, *longer = graph.ops("MultiHeadAttention", 3, *inputs, num_heads=shape.heads, scale=1.0)
        present += longer
        hidden = graph.op("Add", hidden, graph.project(graph.reshape(mixed, 0, -1), f"{module}.o"))

        # The rows of one prompt are that prompt's queries, so they share its keys and values.
        module = t5.DECODER_CROSS.format(layer)
        query = graph.project(graph.norm(hidden, t5.norm_before(module)), f"{module}.q")
        hidden = graph.add_attention(hidden, module, query, *(graph.input(f"cross{index}") for index in pair))
        hidden = graph.add_feed(hidden, t5.DECODER_FEED.format(layer))
    logits = graph.linear(graph.norm(hidden, "decoder.final_layer_norm.weight"), shape.head(graph.weights))
    graph.save([logits, *present])
