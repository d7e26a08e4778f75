"""Writing an ONNX graph node by node. Weights go to disk as they come, so memory holds one tensor at a time."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from rich.console import Console
from rich.progress import track

from figlang.engine.interface import Floats

BLOCK = 128
INT8_ACTIVATIONS = 4  # MatMulNBits' accuracy level
ALIGNMENT = 4096
INLINE_BYTES = 16384
CONTRIB = "com.microsoft"
CONTRIB_OPS = {"MatMulNBits", "MultiHeadAttention", "FastGelu", "Gelu"}


def quantize(matrix: Floats) -> tuple[NDArray[np.uint8], Floats]:
    """Symmetric 8-bit codes around 128 (outputs by blocks by BLOCK), and a scale for each block."""
    blocks = np.pad(matrix, ((0, 0), (0, -matrix.shape[1] % BLOCK))).reshape(len(matrix), -1, BLOCK)
    scales = np.maximum(np.abs(blocks).max(axis=2) / 127, np.float32(1e-30))
    blocks /= scales[..., None]
    blocks += 128
    return np.rint(blocks, out=blocks).astype(np.uint8), scales


def layers(count: int, description: str) -> Iterable[int]:
    """Layer numbers, with a progress bar on a terminal."""
    console = Console(stderr=True)
    return track(range(count), description, console=console, transient=True) if console.is_terminal else range(count)


class Graph:
    """Values are named by strings. Activations are tokens by width, with no padding between sequences."""

    def __init__(self, path: Path) -> None:
        self.path, self.data = path, path.with_suffix(".data")
        self.data.touch()
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.inputs: dict[str, int] = {}

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self.inputs[name] = kind
        return name

    def constant(self, array: NDArray[Any]) -> str:
        name = f"c{len(self.constants)}"
        if array.nbytes < INLINE_BYTES:
            self.constants.append(numpy_helper.from_array(array, name))
            return name
        with self.data.open("ab") as file:
            file.write(bytes(-file.tell() % ALIGNMENT))
            place = {"location": self.data.name, "offset": file.tell(), "length": array.nbytes}
            file.write(array.tobytes())
        tensor = TensorProto(name=name, dims=array.shape, data_type=helper.np_dtype_to_tensor_dtype(array.dtype))
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self.constants.append(tensor)
        return name

    def ops(self, kind: str, count: int, *inputs: str, **attributes: Any) -> list[str]:
        """Add a node with `count` outputs."""
        outputs = [f"n{len(self.nodes)}_{index}" for index in range(count)]
        domain = CONTRIB if kind in CONTRIB_OPS else ""
        self.nodes.append(helper.make_node(kind, inputs, outputs, domain=domain, **attributes))
        return outputs

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def reshape(self, value: str, *shape: int) -> str:
        return self.op("Reshape", value, self.constant(np.array(shape, np.int64)))

    def linear(self, value: str, matrix: Floats, bias: Floats | None = None) -> str:
        """`value @ matrix.T + bias`, with the matrix in 8 bits."""
        codes, scales = quantize(matrix)
        inputs = [value, self.constant(codes), self.constant(scales)]
        if bias is not None:
            inputs += ["", "", self.constant(bias)]
        outputs, width = matrix.shape
        return self.op(
            "MatMulNBits", *inputs, K=width, N=outputs, bits=8, block_size=BLOCK, accuracy_level=INT8_ACTIVATIONS
        )

    def padded(self, value: str) -> str:
        """Regroup tokens by sequence (see `session.layout`), since attention alone needs a padded batch."""
        return self.op("Gather", value, self.input("slots", TensorProto.INT64))

    def attend(self, query: str, keys: str, values: str, heads: int, width: int, scale: float) -> str:
        """Attention of unpadded queries on padded keys and values, under the input `bias`."""
        inputs = self.padded(query), keys, values, "", "", self.input("bias")
        mixed = self.op("MultiHeadAttention", *inputs, num_heads=heads, scale=scale)
        return self.op("Gather", self.reshape(mixed, -1, width), self.input("places", TensorProto.INT64))

    def save(self, outputs: Iterable[str]) -> None:
        graph = helper.make_graph(
            self.nodes,
            self.path.stem,
            [helper.make_tensor_value_info(name, kind, None) for name, kind in self.inputs.items()],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(CONTRIB, 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=10), self.path)
