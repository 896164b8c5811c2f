"""Turns arrays, sparse matrices and data frames into the engine's table."""

from numbers import Integral
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import scipy.sparse
from sklearn.utils import check_array

from . import _core
from ._columns import CODED, VIEWABLE, to_column, to_floats
from ._types import Array, TableLike
from ._vectors import is_pandas, to_array

NamedVectors = list[tuple[str, Any]]
Like = _core.Model | _core.Table | None
SMALL_FRAME = 300_000
"""In cells."""


def to_table(X: TableLike, like: Like = None, text_features: Any = None) -> _core.Table:
    """Floats are viewed, not copied. Each column is read as it was for `like`, if that is given."""
    table = _read(X, like, text_features)
    if isinstance(like, _core.Model):
        return _core.without_missing_numbers(table, like) or table
    return table


def _read(X: TableLike, like: Like, text_features: Any) -> _core.Table:
    # Serving one row at a time takes this path, so it comes first and does nothing else.
    if type(X) is np.ndarray and X.ndim == 2 and X.dtype in VIEWABLE and X.size and X.flags.aligned:
        return _core.Table.view(X)
    if is_pandas(X, "DataFrame"):
        return _from_frame(_pandas_vectors(X, like), like, text_features)
    if scipy.sparse.issparse(X):
        return _from_sparse(X)
    frame = nw.from_native(X, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        raise TypeError("X is a lazy frame: collect it first")
    if isinstance(frame, nw.DataFrame):
        vectors = [(column.name, column) for column in frame.iter_columns()]
        return _from_frame(vectors, like, text_features)
    if hasattr(X, "__arrow_c_stream__") and hasattr(X, "schema"):
        import pyarrow

        return _read(pyarrow.table(X), like, text_features)
    return _from_array(to_array(X), like, text_features)


def _pandas_vectors(frame: Any, like: Like) -> NamedVectors:
    """Making a series of each column takes longer than copying a small frame of numbers.

    Numbers that stand for categories are not copied, since long codes would be rounded.
    """
    as_one_array = (
        frame.size <= SMALL_FRAME
        and all(isinstance(each, np.dtype) and each.kind in "iuf" for each in set(frame.dtypes))
        and not (like and any(each.kind in CODED for each in like.features))
    )
    if as_one_array:
        return list(
            zip(map(str, frame.columns.tolist()), frame.to_numpy(np.float64).T, strict=True)
        )
    return [(str(name), column) for name, column in frame.items()]


def _from_array(array: Array, like: Like, text_features: Any) -> _core.Table:
    if array.ndim == 1 and array.dtype.kind in "OUT" and any(isinstance(x, str) for x in array):
        array = array[:, np.newaxis]
    check_array(array, dtype=None, ensure_all_finite=False, input_name="X")
    if array.dtype.kind in "biuf":
        return _core.Table.view(to_floats(array))
    vectors = [(str(position), column) for position, column in enumerate(array.T, 1)]
    columns = _by_position(vectors, like) if like else _unseen(vectors, text_features)
    return _core.Table.positional(columns)


def _from_sparse(X: Any) -> _core.Table:
    matrix = check_array(X, accept_sparse="csc", dtype=np.float64, ensure_all_finite=False)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    indices, starts = matrix.indices.astype(np.int32, copy=False), matrix.indptr.astype(np.int64)
    return _core.Table.view_sparse(matrix.data, indices, starts, matrix.shape[0])


def text_marks(names: list[str], text_features: Any) -> list[bool | None]:
    """For each column, whether the user has said that it is free text."""
    if text_features is None:
        return [None] * len(names)
    given = [text_features] if isinstance(text_features, str) else list(text_features)
    marks: list[bool | None] = [None if given else False] * len(names)
    for each in given:
        if isinstance(each, Integral) and 0 <= int(each) < len(names):
            marks[int(each)] = True
        elif isinstance(each, str) and each in names:
            marks[names.index(each)] = True
        else:
            raise ValueError(f"text_features has {each!r}, which is not a column of X")
    return marks


def _unseen(vectors: NamedVectors, text_features: Any) -> list[_core.Column]:
    marks = text_marks([name for name, _ in vectors], text_features)
    return [to_column(*named, is_text=mark) for named, mark in zip(vectors, marks, strict=True)]


def _from_frame(vectors: NamedVectors, like: Like, text_features: Any) -> _core.Table:
    if like is None:
        return _core.Table(list(map(_core.marked_if_identifier, _unseen(vectors, text_features))))
    if like.is_positional:
        return _core.Table(_by_position(vectors, like))
    # Columns that the model does not read may hold anything. The first still gives the row count.
    features = {feature.name: feature for feature in like.features if not feature.ignored}
    columns = [to_column(name, each, features[name]) for name, each in vectors if name in features]
    if vectors and not columns:
        name, first = vectors[0]
        columns = [to_column(name, np.zeros(len(first)))]
    return _core.Table(columns)


def _by_position(vectors: NamedVectors, like: _core.Model | _core.Table) -> list[_core.Column]:
    known = like.features
    features = known if len(known) == len(vectors) else [None] * len(vectors)
    return [to_column(*named, feature) for named, feature in zip(vectors, features, strict=True)]
