"""Hands one column of any library to the engine, which decides what any text stands for."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from numbers import Real
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from . import _core
from ._core import ColumnKind
from ._lists import holds_lists, vector_column
from ._runtime import warn_of
from ._types import Array
from ._vectors import encode, is_pandas, to_texts

VIEWABLE = (np.dtype(np.float64), np.dtype(np.float32))
CODED = (ColumnKind.CATEGORY, ColumnKind.TEXT)
KIND_NAMES = {
    ColumnKind.NUMBER: "numbers",
    ColumnKind.CATEGORY: "text",
    ColumnKind.DATE: "dates",
    ColumnKind.TEXT: "text",
    ColumnKind.VECTOR: "vectors",
}


def to_column(
    name: str,
    vector: Any,
    feature: _core.Feature | None = None,
    *,
    is_text: bool | None = None,
    quiet: bool = False,
) -> _core.Column:
    """Takes what `to_vector` gives. With a feature, the column is read as that one was.

    Without one, `is_text` is whether it is free text, if the user has said.
    """
    if feature and feature.ignored:
        return _core.Column.view(name, np.zeros(len(vector), np.float32)).as_identifier()
    trained = feature.kind if feature else ColumnKind.TEXT if is_text else None
    if holds_lists(vector):
        if trained and trained is not ColumnKind.VECTOR:
            raise ValueError(f"column '{name}' holds lists, not {KIND_NAMES[trained]}")
        return vector_column(name, vector)
    if trained not in CODED and (array := typed_values(vector)) is not None:
        kind = ColumnKind.DATE if array.dtype.kind == "M" else ColumnKind.NUMBER
        return _numeric_column(name, _measured(array), kind, trained)

    coded = encode(vector)
    kind = kind_of_values(coded.values)
    declared = ColumnKind.CATEGORY if trained is None and is_categorical(vector) else trained
    if trained and (trained, kind) in (
        (ColumnKind.CATEGORY, ColumnKind.DATE),
        (ColumnKind.VECTOR, ColumnKind.CATEGORY),
    ):
        raise _changed_kind(name, trained, kind)
    if kind not in CODED and declared not in CODED:
        values = coded.spread(map(_measure, coded.values), np.nan, np.float64)
        return _numeric_column(name, values, kind, trained)

    texts = to_texts(coded)
    column, notes = (
        _core.read_texts_like(feature, *texts)
        if feature
        else _core.read_texts(name, *texts, declared, is_text)
    )
    if not quiet:
        warn_of_columns(notes)
    return column


def warn_of_columns(notes: list[str]) -> None:
    if notes:
        warn_of(f"{note[0].upper()}{note[1:]}." for note in notes)


def to_floats(array: Array) -> Array:
    """The array itself if the engine can view it, and otherwise the narrowest exact copy."""
    if array.dtype in VIEWABLE and array.flags.aligned:
        return array
    narrow = np.can_cast(array.dtype, np.float32)
    return np.require(array, np.float32 if narrow else np.float64, "A")


def value_at(column: _core.Column, row: int) -> float | str | datetime | None:
    value = column.at(row)
    if column.kind in CODED:
        return column.category(int(value)) if value >= 0 else None
    if column.kind is ColumnKind.VECTOR and not np.isnan(value):
        return "[...]"
    if np.isnan(value):
        return None
    return datetime.fromtimestamp(value, UTC) if column.kind is ColumnKind.DATE else value


def typed_values(vector: Any) -> Array | None:
    """The values, if the column's type says that they are numbers, dates or durations."""
    dtype = vector.dtype
    if isinstance(vector, nw.Series):
        if dtype in (nw.Datetime, nw.Date):
            return vector.dt.timestamp("us").to_numpy().astype("datetime64[us]")
        if dtype.is_float():
            return vector.to_numpy()
        if dtype in (nw.Int64, nw.UInt64):
            # Arrow will not cast whole numbers that a float must round.
            return np.where(vector.is_null().to_numpy(), np.nan, vector.fill_null(0).to_numpy())
        plain = dtype.is_numeric() or dtype == nw.Boolean
        return vector.cast(nw.Float64).to_numpy() if plain else None
    if dtype.kind == "c":
        raise ValueError("Complex data not supported")
    if isinstance(dtype, np.dtype):
        return np.asarray(getattr(vector, "values", vector)) if dtype.kind in "biufmM" else None
    if is_pandas(dtype, "DatetimeTZDtype"):
        return np.asarray(vector.dt.tz_convert(None))
    if dtype.kind in "biuf":
        return np.asarray(vector.to_numpy(np.float64, na_value=np.nan))
    return None


def is_categorical(vector: Any) -> bool:
    if isinstance(vector, nw.Series):
        return vector.dtype in (nw.Categorical, nw.Enum)
    return is_pandas(vector.dtype, "CategoricalDtype")


def kind_of_values(values: Iterable[Any]) -> ColumnKind:
    return _kind_of_types(frozenset(map(type, values)))


@cache
def _kind_of_types(types: frozenset[type]) -> ColumnKind:
    if all(issubclass(each, Real | Decimal | np.bool_ | timedelta | time) for each in types):
        return ColumnKind.NUMBER
    if all(issubclass(each, date | np.datetime64) for each in types):
        return ColumnKind.DATE
    return ColumnKind.CATEGORY


def _measured(array: Array) -> Array:
    """Dates and durations become seconds."""
    if array.dtype.kind == "M":
        array = array - np.datetime64(0, "s")
    return array / np.timedelta64(1, "s") if array.dtype.kind == "m" else to_floats(array)


def _measure(value: Any) -> float:
    """`_measured` for one object. A time without a zone is in UTC."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        return float(_measured(np.array([value]))[0])
    if isinstance(value, datetime):
        return (value if value.tzinfo else value.replace(tzinfo=UTC)).timestamp()
    if isinstance(value, date):
        return _measure(datetime.combine(value, time()))
    if isinstance(value, time):
        return _measure(datetime.combine(date(1970, 1, 1), value))
    return value.total_seconds() if isinstance(value, timedelta) else float(value)


def _numeric_column(
    name: str, values: Array, kind: ColumnKind, trained: ColumnKind | None
) -> _core.Column:
    if trained is not None and trained is not kind and not np.isnan(values).all():
        raise _changed_kind(name, trained, kind)
    column = _core.Column.view(name, values)
    return column.as_dates() if kind is ColumnKind.DATE else column


def _changed_kind(name: str, trained: ColumnKind, given: ColumnKind) -> ValueError:
    return ValueError(
        f"column '{name}' held {KIND_NAMES[trained]} in training, but now holds {KIND_NAMES[given]}"
    )
