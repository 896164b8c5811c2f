"""Turns one column of any library into NumPy values, or into codes for its distinct values."""

import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np

from ._types import Array, Codes, VectorLike

MISSING = -1


class Coded(NamedTuple):
    """Row i holds `values[codes[i]]`, or nothing if its code is `MISSING`."""

    codes: Codes
    values: list[Any]

    def spread(self, per_value: Iterable[Any], missing: Any, dtype: Any) -> Array:
        """One entry a row, from one for each of `values`."""
        per_row: Array = np.array([*per_value, missing], dtype=dtype)[self.codes]
        return per_row

    def without(self, absent: Iterable[bool]) -> "Coded":
        """Makes the marked values missing."""
        present = ~np.fromiter(absent, bool, len(self.values))
        if present.all():
            return self
        codes = self.spread(np.where(present, present.cumsum() - 1, MISSING), MISSING, np.int32)
        return Coded(codes, [self.values[k] for k in np.flatnonzero(present)])


def is_pandas(value: Any, *types: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and any(isinstance(value, getattr(pandas, name)) for name in types)


def to_vector(values: VectorLike) -> Any:
    """A pandas or narwhals series where the values came as one, and otherwise an array."""
    if is_pandas(values, "Series"):
        return values
    if not isinstance(values, np.ndarray) and not is_pandas(values, "DataFrame"):
        values = nw.from_native(values, allow_series=True, pass_through=True)
    return values if isinstance(values, nw.Series) else to_array(values)


def to_array(values: Any) -> Array:
    """The values as they are. NumPy alone would turn a NaN among strings into the word "nan"."""
    if np.ma.is_masked(values):
        return np.where(values.mask, np.array(None), values.data)
    if hasattr(values, "to_pylist"):
        values = values.to_pylist()
    array = np.asarray(values)
    if array.dtype.kind in "US" and isinstance(values, list | tuple):
        return np.array(values, dtype=object)
    return array


def encode(vector: Any) -> Coded:
    """Takes what `to_vector` gives. None, NaN, NaT, `pd.NA` and the empty string are missing."""
    try:
        codes, values = _distinct(vector)
    except TypeError as error:
        raise TypeError(f"each argument must be a string, a date or a number: {error}") from None
    return Coded(codes.astype(np.int32, copy=False), values).without(map(is_missing, values))


def _distinct(vector: Any) -> tuple[Array, list[Any]]:
    if is_pandas(vector.dtype, "CategoricalDtype"):
        coded = Coded(vector.array.codes, vector.array.categories.tolist())
        counts = np.bincount(coded.codes.astype(np.intp) + 1, minlength=len(coded.values) + 1)
        return coded.without(counts[1:] == 0)
    if is_pandas(vector, "Series"):
        codes, distinct = vector.factorize()
        return codes, distinct.tolist()
    if isinstance(vector, nw.Series):
        if vector.dtype in (nw.String, nw.Categorical, nw.Enum):
            return _distinct_texts(vector.cast(nw.String).fill_null(""))
        return _distinct_objects(vector.to_list())
    if vector.dtype.kind in "biuf":
        distinct = np.unique(vector)
        return np.searchsorted(distinct, vector), distinct.tolist()
    return _distinct_objects(list(vector) if vector.dtype.kind in "mM" else vector.tolist())


def _distinct_texts(series: nw.Series[Any]) -> tuple[Array, list[Any]]:
    texts = series.unique().to_list()
    if not texts:
        return np.empty(0), texts
    codes = series.replace_strict(texts, list(range(len(texts))), return_dtype=nw.Int32)
    return codes.to_numpy(), texts


def _distinct_objects(values: list[Any]) -> tuple[Array, list[Any]]:
    positions = {value: code for code, value in enumerate(dict.fromkeys(values))}
    return np.fromiter(map(positions.__getitem__, values), np.int32, len(values)), list(positions)


def is_missing(value: Any) -> bool:
    if isinstance(value, str):
        return not value
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def to_texts(coded: Coded) -> Coded:
    texts = [text_of(value) for value in coded.values]
    return Coded(np.ascontiguousarray(coded.codes), texts)


def text_of(value: Any) -> str:
    """One spelling for a value, whether it came as 2 or as 2.0."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return value.decode() if isinstance(value, bytes) else str(value)
