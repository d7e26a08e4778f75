"""Converting a BERT or an MPNet, with its classifier if it has one."""

import json
from pathlib import Path

import numpy as np

from figlang.core.errors import ModelError
from figlang.engine.checkpoint import Checkpoint, read_json
from figlang.engine.graph import Graph, layers
from figlang.engine.interface import Floats
from figlang.engine.models import read_tokenizer
from figlang.engine.t5 import position_table

# Query, key, value, output and the norm after them.
ATTENTION_MODULES = {
    "bert": ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"),
    "mpnet": ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"),
}
MPNET_FIRST_POSITION = 2
MPNET_MAX_DISTANCE = 128


class BertWeights:
    """Finds tensors whether or not a task head put them under a prefix."""

    def __init__(self, folder: Path, family: str) -> None:
        self.checkpoint, self.family = Checkpoint(folder), family

    def __getitem__(self, name: str) -> Floats:
        return self.checkpoint[name if name in self.checkpoint else f"{self.family}.{name}"]

    def pair(self, module: str) -> tuple[Floats, Floats]:
        return self[f"{module}.weight"], self[f"{module}.bias"]


def convert_bert(source: Path, target: Path) -> None:
    config = read_json(source / "config.json")
    family = config.get("model_type")
    if family not in ATTENTION_MODULES or config.get("hidden_act") != "gelu":
        raise ModelError(f"The encoder in {source} must be a BERT or an MPNet with gelu layers.")
    weights = BertWeights(source, family)
    width, heads = config["hidden_size"], config["num_attention_heads"]
    graph = Graph(target / "encoder.onnx")

    def norm(value: str, module: str) -> str:
        constants = map(graph.constant, weights.pair(module))
        return graph.op("LayerNormalization", value, *constants, epsilon=config["layer_norm_eps"])

    hidden = norm(graph.input("embedded"), "embeddings.LayerNorm")
    for layer in layers(config["num_hidden_layers"], "Converting"):
        block = f"encoder.layer.{layer}"
        *projections, output, output_norm = (f"{block}.attention.{name}" for name in ATTENTION_MODULES[family])
        query, keys, values = (graph.linear(hidden, *weights.pair(module)) for module in projections)
        mixed = graph.attend(query, graph.padded(keys), graph.padded(values), heads, width, (width / heads) ** -0.5)
        hidden = norm(graph.op("Add", hidden, graph.linear(mixed, *weights.pair(output))), output_norm)
        inner = graph.op("Gelu", graph.linear(hidden, *weights.pair(f"{block}.intermediate.dense")))
        fed = graph.linear(inner, *weights.pair(f"{block}.output.dense"))
        hidden = norm(graph.op("Add", hidden, fed), f"{block}.output.LayerNorm")
    graph.save([hidden])

    _save_embeddings(weights, target)
    read_tokenizer(source).save(str(target / "tokenizer.json"), pretty=False)
    labels = []
    if "classifier.weight" in weights.checkpoint:
        # Each is saved with its bias as a last column.
        np.save(target / "pooler.npy", np.column_stack(weights.pair("pooler.dense")))
        np.save(target / "classifier.npy", np.column_stack(weights.pair("classifier")))
        labels = [label for _, label in sorted(config["id2label"].items(), key=lambda item: int(item[0]))]
    (target / "labels.json").write_text(json.dumps({"labels": labels}))


def _save_embeddings(weights: BertWeights, target: Path) -> None:
    positions = weights["embeddings.position_embeddings.weight"]
    if weights.family == "mpnet":
        positions = positions[MPNET_FIRST_POSITION:]
        offsets = position_table(weights["encoder.relative_attention_bias.weight"], MPNET_MAX_DISTANCE, True)
    else:
        positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
        offsets = np.zeros((1, 1), np.float32)
    np.save(target / "words.npy", weights["embeddings.word_embeddings.weight"].astype(np.float16))
    np.save(target / "positions.npy", positions)
    np.save(target / "offsets.npy", offsets)
