"""What pandas users take for granted: rows and columns are known by their names."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from . import _core
from ._runtime import warn_of
from ._types import Array, Floats, TableLike
from ._vectors import is_pandas, text_of


def shared_index(**arguments: Any) -> Any:
    """The pandas index of the first argument that has one. Warns of any whose index differs.

    Rows are paired by position all the same, as in scikit-learn.
    """
    indexed = [
        (name, each.index)
        for name, each in arguments.items()
        if is_pandas(each, "Series", "DataFrame")
    ]
    if not indexed:
        return None
    first, index = indexed[0]
    warn_of(
        f"{first} and {name} have different indexes, and their rows were paired by position. "
        f"Pass {name}.loc[{first}.index] to pair them by index, or {name}.to_numpy() if the order "
        "is right."
        for name, other in indexed[1:]
        if len(other) == len(index) and not other.equals(index)
    )
    return index


def check_same_order(labels: Any, index: Any) -> None:
    """Refuses a series that is indexed by just these rows, but in another order."""
    if not is_pandas(labels, "Series") or is_pandas(labels.index, "RangeIndex"):
        return
    own, wanted = list(labels.index), list(index)
    if own != wanted and set(own) == set(wanted):
        raise ValueError(
            "the labels' index has these rows in another order; put the labels in the rows' "
            "order, or pass labels.to_numpy() if the order is right"
        )


def warn_if_names_are_unused(table: _core.Table, model: _core.Model, estimator: str) -> None:
    """In scikit-learn's words, so that a filter for its warning serves for this one."""
    if table.is_positional == model.is_positional:
        return
    named = model.features if table.is_positional else table.columns()
    if all(column.name.isdecimal() for column in named):
        return
    if table.is_positional:
        fault = (
            f"X does not have valid feature names, but {estimator} was fitted with feature names"
        )
    else:
        fault = f"X has feature names, but {estimator} was fitted without feature names"
    warn_of([f"{fault}, so its columns were matched by position."])


def in_class_order(probabilities: TableLike, classes: Array) -> Floats:
    """A frame's columns are matched by name if they name the classes, as `yes` or `p_yes` does."""
    frame = nw.from_native(probabilities, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        return np.ascontiguousarray(probabilities, np.float64)
    names = [text_of(name) for name in frame.columns]
    labels = [text_of(label) for label in classes]
    if set(wanted := [f"p_{label}" for label in labels]) <= set(names):
        frame = frame[:, [names.index(name) for name in wanted]]
    elif sorted(labels) == sorted(names):
        frame = frame[:, [names.index(label) for label in labels]]
    elif all(isinstance(name, str) for name in frame.columns):
        taken = ", ".join(f"{name} for {label}" for name, label in zip(names, labels, strict=False))
        fault = "The columns of probabilities do not name the classes"
        warn_of([f"{fault}, so they were taken in order: {taken}."])
    return np.ascontiguousarray(frame.to_numpy(), np.float64)
