"""Columns whose cells are lists of numbers, which pyarrow flattens whatever library holds them."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from . import _core
from ._types import Array, Codes
from ._vectors import is_missing


def holds_lists(vector: Any) -> bool:
    """Takes what `to_vector` gives."""
    if isinstance(vector, nw.Series):
        return vector.dtype in (nw.List, nw.Array)
    if vector.dtype.kind != "O":
        return False
    for value in vector:
        if isinstance(value, list | tuple | np.ndarray):
            return True
        if not is_missing(value):
            break
    return False


def vector_column(name: str, vector: Any) -> _core.Column:
    import pyarrow as pa

    try:
        is_series = isinstance(vector, nw.Series)
        lists = vector.to_arrow() if is_series else pa.array(vector, from_pandas=True)
        return _core.vector_column(name, *flattened(lists))
    except pa.ArrowException as error:
        raise ValueError(f"column '{name}' holds lists, but not of numbers: {error}") from None


def flattened(lists: Any) -> tuple[Array, Codes]:
    """All the numbers of an Arrow array of lists, and each list's length."""
    import pyarrow as pa

    floats = lists.cast(pa.list_(pa.float32()), safe=False)
    if isinstance(floats, pa.ChunkedArray):
        floats = floats.combine_chunks()
    numbers = floats.flatten().to_numpy(zero_copy_only=False)
    return numbers, floats.value_lengths().fill_null(0).to_numpy()
