"""Builds an ONNX graph for unpadded texts from the weights of BERT (Devlin et al. 2019)."""

from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from onnx import TensorProto, helper

from ._onnx_graph import Graph
from ._types import Array

RUNTIME = "com.microsoft"
"""The domain of ONNX Runtime's own fused operators."""


class _Bert:
    def __init__(self, config: dict[str, Any], weights: dict[str, Array]) -> None:
        self.graph = Graph()
        self._config = config
        self._weights = {name.removeprefix("bert."): each for name, each in weights.items()}

    def embed(self, ids: str) -> str:
        node, constant = self.graph.node, self.graph.constant
        places = self._array("embeddings.position_embeddings.weight")
        places = places + self._array("embeddings.token_type_embeddings.weight")[0]
        length = node("Shape", ids, start=1)
        states = node(
            "Add",
            node("Gather", constant(self._array("embeddings.word_embeddings.weight")), ids),
            node("Slice", constant(places), constant(np.zeros(1, np.int64)), length),
        )
        return self._normalised(states, "embeddings")

    def layer(self, states: str, name: str) -> str:
        node, constant = self.graph.node, self.graph.constant
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        attended = node(
            "Attention",
            states,
            constant(np.hstack([self._array(f"{part}.weight").T for part in parts])),
            constant(np.hstack([self._array(f"{part}.bias") for part in parts])),
            domain=RUNTIME,
            num_heads=self._config["num_attention_heads"],
        )
        states = self._joined(states, attended, f"{name}.attention.output")
        hidden = node("Gelu", self._dense(states, f"{name}.intermediate"), domain=RUNTIME)
        return self._joined(states, hidden, f"{name}.output")

    def _array(self, name: str) -> Array:
        # The first checkpoints have other names for the parts of a normalisation.
        old = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        return self._weights[name if name in self._weights else old].astype(np.float32)

    def _dense(self, states: str, name: str) -> str:
        node, constant = self.graph.node, self.graph.constant
        product = node("MatMul", states, constant(self._array(f"{name}.dense.weight").T))
        return node("Add", product, constant(self._array(f"{name}.dense.bias")))

    def _joined(self, states: str, change: str, name: str) -> str:
        return self._normalised(self.graph.node("Add", states, self._dense(change, name)), name)

    def _normalised(self, states: str, name: str) -> str:
        parts = (self._array(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.graph.node(
            "LayerNormalization",
            states,
            *map(self.graph.constant, parts),
            epsilon=self._config.get("layer_norm_eps", 1e-12),
        )


def bert_graph(config: dict[str, Any], weights: Path) -> bytes:
    """It takes `input_ids`, and gives the last layer's state for each token."""
    plain = {"hidden_act": "gelu", "position_embedding_type": "absolute"}
    if any(config.get(key, usual) != usual for key, usual in plain.items()):
        raise ValueError("this variant of BERT cannot be run from its weights; export it to ONNX")
    bert = _Bert(config, safetensors.numpy.load_file(weights))
    states = bert.embed(bert.graph.input("input_ids", TensorProto.INT64, "tokens"))
    for layer in range(config["num_hidden_layers"]):
        states = bert.layer(states, f"encoder.layer.{layer}")
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
    return bytes(bert.graph.model("bert", [output], {RUNTIME: 1}).SerializeToString())
