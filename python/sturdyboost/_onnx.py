"""Writes a model as an ONNX graph: columns to one matrix, trees to scores, scores to classes."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from . import _core
from ._onnx_trees import MISSING_CATEGORY, tree_attributes
from ._runtime import warn_of
from ._types import Array

ML = "ai.onnx.ml"
OPSETS = [helper.make_opsetid("", 17), helper.make_opsetid(ML, 3)]
OUTPUTS = ("label", "probabilities")


class _Graph:
    """Collects inputs and nodes, and gives each value a name that no other has."""

    def __init__(self) -> None:
        self.inputs: list[onnx.ValueInfoProto] = []
        self.nodes: list[onnx.NodeProto] = []
        self._names = {"", *OUTPUTS}

    def input(self, name: str, element: int, width: int) -> str:
        name = self._unique(name)
        self.inputs.append(helper.make_tensor_value_info(name, element, ["rows", width]))
        return name

    def node(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or self._unique(f"{operator}/{len(self.nodes)}")
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _unique(self, name: str) -> str:
        while name in self._names:
            name += "_"
        self._names.add(name)
        return name


def to_onnx(model: _core.Model, classes: Array, dtype: Any) -> onnx.ModelProto:
    if np.dtype(dtype) not in (np.float32, np.float64):
        raise ValueError(f"dtype must be float32 or float64, got {np.dtype(dtype)}")
    file = json.loads(model.to_json())
    if "gate" in file:
        raise ValueError(
            f"a model of the method {model.summary.method!r} is not a plain sum of trees, so ONNX "
            "cannot hold it; deploy the file that `save` writes"
        )
    features = {j: each for j, each in enumerate(file["features"]) if not each.get("ignored")}
    graph = _Graph()
    if all(feature["kind"] == "number" for feature in file["features"]):
        if np.dtype(dtype) == np.float32:
            warn_of(_too_fine_for_float32(file))
        given = graph.input("X", helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), len(features))
        matrix = graph.node("Cast", given, to=TensorProto.DOUBLE)
    else:
        matrix = graph.node("Concat", *(_column(graph, each) for each in features.values()), axis=1)

    attributes = tree_attributes(file, {feature: j for j, feature in enumerate(features)})
    log_odds = graph.node("TreeEnsembleRegressor", matrix, domain=ML, **attributes)
    probabilities = graph.node("Softmax", log_odds, output="probabilities", axis=1)
    labels = numpy_helper.from_array(_labels(model, classes))
    winner = graph.node("ArgMax", probabilities, axis=1, keepdims=0)
    graph.node("Gather", graph.node("Constant", value=labels), winner, output="label")

    outputs = [
        helper.make_tensor_value_info("label", labels.data_type, ["rows"]),
        helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, ["rows", len(classes)]),
    ]
    return helper.make_model(
        helper.make_graph(graph.nodes, model.summary.method, graph.inputs, outputs),
        opset_imports=OPSETS,
        ir_version=helper.find_min_ir_version_for(OPSETS),
        producer_name="sturdyboost",
        producer_version=_core.VERSION,
    )


def _too_fine_for_float32(file: dict[str, Any]) -> Iterator[str]:
    """Rounding moves a value across a threshold if it lies within one step of float32 from it."""
    thresholds = defaultdict(set)
    for tree in file["trees"]:
        for _, feature, threshold, _ in tree["splits"]:
            if threshold < np.finfo(np.float64).max:  # That one only parts off missing values.
                thresholds[feature].add(threshold)
    for feature, own in sorted(thresholds.items()):
        steps = np.finfo(np.float32).eps * np.abs(list(own))
        # The thresholds show how the values spread. With only one, whole numbers are the guide.
        tolerance = (max(own) - min(own)) / 1000 if len(own) > 1 else 1
        if steps.sum() > tolerance:
            yield (
                f"float32 is too coarse for the feature {file['features'][feature]['name']!r}, so "
                "the ONNX model may predict otherwise. Use to_onnx(dtype=np.float64)."
            )


def _column(graph: _Graph, feature: dict[str, Any]) -> str:
    """A category becomes its position, and all pooled ones share the next."""
    if feature["kind"] != "category":
        return graph.input(feature["name"], TensorProto.DOUBLE, 1)
    kept = feature.get("categories", [])
    positions = {"": MISSING_CATEGORY} | dict.fromkeys(feature.get("pooled", []), len(kept))
    positions |= {category: position for position, category in enumerate(kept)}
    codes = graph.node(
        "LabelEncoder",
        graph.input(feature["name"], TensorProto.STRING, 1),
        domain=ML,
        keys_strings=list(positions),
        values_int64s=list(positions.values()),
        default_int64=MISSING_CATEGORY,
    )
    return graph.node("Cast", codes, to=TensorProto.DOUBLE)


def _labels(model: _core.Model, classes: Array) -> Array:
    return classes if classes.dtype.kind in "biuf" else np.array(model.classes, dtype=object)
