"""An ONNX graph for a Llama model, assembled from its safetensors without PyTorch.

The graph takes any attention mask, so one pass can read a whole tree of texts. It gives
next-token log-probabilities only for the rows asked for.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import ml_dtypes  # noqa: F401 (teaches numpy the bfloat16 of the weights)
import numpy as np
import onnx
from onnx import TensorProto, ValueInfoProto, helper, numpy_helper
from safetensors import safe_open
from scipy.linalg import hadamard
from tqdm import tqdm

POSITIONS = 2048
# A few huge activations ruin plain 8-bit arithmetic. Rotating activations and weights alike
# leaves their product as it was and spreads each outlier over a block (as in QuaRot).
BLOCK = 64
ROTATION = (hadamard(BLOCK) / BLOCK**0.5).astype(np.float32)
# With more, pairs of products would overflow the 16-bit sums of x86's fastest instruction.
WEIGHT_LEVELS = 63
WEIGHTS = "weights.bin"
# onnxruntime maps weights into memory only from offsets that every system's pages divide.
ALIGNMENT = 65536


@dataclass
class _Graph:
    config: dict[str, Any]
    tensors: Any
    weights: BinaryIO
    nodes: list[onnx.NodeProto] = field(default_factory=list)
    constants: list[TensorProto] = field(default_factory=list)

    def tensor(self, name: str) -> np.ndarray:
        return self.tensors.get_tensor(f"model.{name}.weight").astype(np.float32)

    def constant(self, values: np.ndarray) -> str:
        name = f"constant{len(self.constants)}"
        tensor = numpy_helper.from_array(values, name)
        if values.nbytes >= ALIGNMENT:
            offset = self.weights.seek(-self.weights.tell() % ALIGNMENT, 1)
            length = self.weights.write(tensor.raw_data)
            tensor = TensorProto(name=name, dims=tensor.dims, data_type=tensor.data_type)
            tensor.data_location = TensorProto.EXTERNAL
            for key, value in {"location": WEIGHTS, "offset": offset, "length": length}.items():
                tensor.external_data.add(key=key, value=str(value))
        self.constants.append(tensor)
        return name

    def apply(
        self, operator: str, *inputs: str, also: tuple[str, ...] = (), **settings: Any
    ) -> str:
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output, *also], **settings))
        return output

    def name(self, value: str, name: str) -> None:
        self.nodes.append(helper.make_node("Identity", [value], [name]))

    def norm(self, states: str, name: str) -> str:
        scale = self.constant(self.tensor(name))
        return self.apply("RMSNormalization", states, scale, epsilon=self.config["rms_norm_eps"])

    def linear(self, states: str, *names: str) -> list[str]:
        """The states times each named matrix, in 8-bit arithmetic."""
        levels, row_scales = self.quantise(states)
        return [self.apply("Mul", self.product(levels, name), row_scales) for name in names]

    def quantise(self, states: str) -> tuple[str, str]:
        """Each token has its own scale, so that its result never depends on the others."""
        blocks = self.apply("Reshape", states, self.constant(np.array([-1, BLOCK])))
        spread = self.apply("MatMul", blocks, self.constant(ROTATION))
        rows = self.apply("Reshape", spread, self.apply("Shape", states))
        peaks = self.apply("ReduceMax", self.apply("Abs", rows), self.constant(np.array([-1])))
        return self.apply("QuantizeLinear", self.apply("Div", rows, peaks), *self.unit()), peaks

    def unit(self) -> tuple[str, str]:
        """The scale and zero point that spread -1 to 1 over a byte."""
        return self.constant(np.array(1 / 127, np.float32)), self.constant(np.array(128, np.uint8))

    def product(self, levels: str, name: str) -> str:
        matrix = self.tensor(name)
        rotated = (matrix.reshape(-1, BLOCK) @ ROTATION).reshape(matrix.shape).T
        scales = np.abs(rotated).max(axis=0) / WEIGHT_LEVELS
        weights = np.rint(rotated / scales).astype(np.int8)
        step, zero = self.unit()
        inputs = (levels, self.constant(weights), step, self.constant(scales), zero)
        return self.apply("MatMulIntegerToFloat", *inputs, domain="com.microsoft")


def write_graph(config: dict[str, Any], safetensors: Path, target: Path) -> None:
    with (
        safe_open(safetensors, framework="numpy") as tensors,
        target.with_name(WEIGHTS).open("wb") as weights,
    ):
        graph = _Graph(config, tensors, weights)
        _add_model(graph)
    opsets = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
    body = helper.make_graph(graph.nodes, "llama", *_signature(config), graph.constants)
    onnx.save(helper.make_model(body, opset_imports=opsets, ir_version=11), target)


def _add_model(graph: _Graph) -> None:
    layers = graph.config["num_hidden_layers"]
    table = graph.constant(graph.tensor("embed_tokens").astype(np.float16))
    states = graph.apply("Cast", graph.apply("Gather", table, "tokens"), to=TensorProto.FLOAT)
    angles = _rotary_angles(graph.config)
    rotation = (graph.constant(np.cos(angles)), graph.constant(np.sin(angles)), "positions")
    for layer in tqdm(range(layers), desc="Converting the language model", unit="layer"):
        states = graph.apply("Add", states, _attention(graph, states, layer, rotation))
        states = graph.apply("Add", states, _feed_forward(graph, states, layer))
        if layer == layers * 2 // 3:
            graph.name(states, "states")
    wanted = graph.norm(graph.apply("Gather", states, "rows", axis=1), "norm")
    graph.name(graph.apply("LogSoftmax", *graph.linear(wanted, "embed_tokens")), "next")


def _attention(graph: _Graph, states: str, layer: int, rotation: tuple[str, ...]) -> str:
    heads, shared = graph.config["num_attention_heads"], graph.config["num_key_value_heads"]
    normed = graph.norm(states, f"layers.{layer}.input_layernorm")
    query, key, value = graph.linear(normed, *(f"layers.{layer}.self_attn.{p}_proj" for p in "qkv"))
    attended = graph.apply(
        "Attention",
        graph.apply("RotaryEmbedding", query, *rotation, num_heads=heads),
        graph.apply("RotaryEmbedding", key, *rotation, num_heads=shared),
        value,
        "mask",
        f"past_key{layer}",
        f"past_value{layer}",
        also=(f"key{layer}", f"value{layer}"),
        q_num_heads=heads,
        kv_num_heads=shared,
    )
    return graph.linear(attended, f"layers.{layer}.self_attn.o_proj")[0]


def _feed_forward(graph: _Graph, states: str, layer: int) -> str:
    normed = graph.norm(states, f"layers.{layer}.post_attention_layernorm")
    gate, up = graph.linear(normed, *(f"layers.{layer}.mlp.{p}_proj" for p in ("gate", "up")))
    swish = graph.apply("Mul", gate, graph.apply("Sigmoid", gate))
    return graph.linear(graph.apply("Mul", swish, up), f"layers.{layer}.mlp.down_proj")[0]


def _rotary_angles(config: dict[str, Any]) -> np.ndarray:
    width = config["hidden_size"] // config["num_attention_heads"]
    frequencies = float(config["rope_theta"]) ** -(np.arange(0, width, 2) / width)
    return np.outer(np.arange(POSITIONS), frequencies).astype(np.float32)


def _signature(config: dict[str, Any]) -> tuple[list[ValueInfoProto], list[ValueInfoProto]]:
    value = helper.make_tensor_value_info
    width = config["hidden_size"] // config["num_attention_heads"]
    past = [1, config["num_key_value_heads"], "past", width]
    layers = range(config["num_hidden_layers"])
    memory = [f"{part}{layer}" for layer in layers for part in ("key", "value")]
    inputs = [
        value("tokens", TensorProto.INT64, [1, "new"]),
        value("positions", TensorProto.INT64, [1, "new"]),
        value("mask", TensorProto.FLOAT, ["new", "all"]),
        value("rows", TensorProto.INT64, ["wanted"]),
        *(value(f"past_{name}", TensorProto.FLOAT, past) for name in memory),
    ]
    return inputs, [value(name, TensorProto.FLOAT, None) for name in ["next", "states", *memory]]
