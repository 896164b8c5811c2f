"""Puts an ONNX graph together."""

from collections.abc import Iterable
from typing import Any

import onnx
from onnx import helper, numpy_helper

from . import _core
from ._types import Array

OPSET = 17
IR_VERSION = 8
"""The oldest that has that set of operators."""


class Graph:
    """Collects inputs and nodes, and gives each value a name that no other has."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._inputs: list[onnx.ValueInfoProto] = []
        self._nodes: list[onnx.NodeProto] = []
        self._names = {"", *reserved}

    def input(self, name: str, element: int, width: int | str) -> str:
        name = self._unique(name)
        self._inputs.append(helper.make_tensor_value_info(name, element, ["rows", width]))
        return name

    def node(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or self._unique(f"{operator}/{len(self._nodes)}")
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def constant(self, values: Array) -> str:
        return self.node("Constant", value=numpy_helper.from_array(values))

    def model(
        self, name: str, outputs: list[onnx.ValueInfoProto], domains: dict[str, int]
    ) -> onnx.ModelProto:
        return helper.make_model(
            helper.make_graph(self._nodes, name, self._inputs, outputs),
            opset_imports=[helper.make_opsetid(*each) for each in {"": OPSET, **domains}.items()],
            ir_version=IR_VERSION,
            producer_name="sturdyboost",
            producer_version=_core.VERSION,
        )

    def _unique(self, name: str) -> str:
        while name in self._names:
            name += "_"
        self._names.add(name)
        return name
