"""A model's own Shapley values, in the form that the shap package plots."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import scipy.sparse

from . import _core
from ._alignment import shared_index
from ._types import Array, Floats, TableLike


def to_explanation(contributions: Floats, model: _core.Model, X: TableLike) -> Any:
    """`contributions` is what `explain` gives. shap puts the classes on the last axis."""
    import shap

    by_feature = np.moveaxis(contributions, -1, 1)
    index = shared_index(X=X)
    return shap.Explanation(
        by_feature[:, :-1],
        base_values=by_feature[:, -1],
        data=_values_shown(model, X),
        instance_names=None if index is None else list(index),
        feature_names=[feature.name for feature in model.features],
        output_names=model.classes if contributions.ndim == 3 else None,
    )


def _values_shown(model: _core.Model, X: TableLike) -> Array:
    frame = nw.from_native(X, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        return np.asarray(X.toarray() if scipy.sparse.issparse(X) else X)
    columns = {str(column.name): column for column in frame.iter_columns()}
    names = list(columns) if model.is_positional else [each.name for each in model.features]
    numeric = all(columns[name].dtype.is_numeric() for name in names if name in columns)
    values = np.full((len(frame), len(names)), np.nan, np.float64 if numeric else object)
    for position, name in enumerate(names):
        if name in columns:  # A table need not have the columns that the model left out.
            values[:, position] = columns[name].to_numpy() if numeric else columns[name].to_list()
    return values
