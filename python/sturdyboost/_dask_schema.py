"""Makes every worker read its rows as one process would read them all."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _core
from ._columns import is_categorical, kind_of_values, to_column, typed_values, warn_of_columns
from ._core import ColumnKind
from ._labels import to_labels
from ._lists import holds_lists
from ._tables import NamedVectors, text_marks, to_table
from ._types import Array, TableLike, VectorLike
from ._vectors import MISSING, Coded, encode, is_pandas, text_of

FEWEST_TO_JUDGE = 10


@dataclass
class _Seen:
    """One column: the kinds that its types dictate, and the rows with each untyped value."""

    kinds: set[ColumnKind] = field(default_factory=set)
    rows: Counter[Any] = field(default_factory=Counter)
    are_serial_numbers: bool = False
    size: int = 0


@dataclass(frozen=True)
class Census:
    """What one partition holds."""

    columns: dict[str, _Seen]
    classes: Array


def take_census(X: TableLike, y: VectorLike) -> Census:
    columns = {name: _look_at(name, vector) for name, vector in _vectors(X)}
    return Census(columns, to_labels(y)[1])


def _vectors(X: TableLike) -> NamedVectors:
    """There are none for a matrix of numbers, on which there is nothing to agree."""
    if is_pandas(X, "DataFrame"):
        return [(str(name), column) for name, column in X.items()]
    return [] if X.dtype.kind in "biuf" else [(str(j), each) for j, each in enumerate(X.T, 1)]


def _look_at(name: str, vector: Any) -> _Seen:
    if typed_values(vector) is not None:
        column = _core.marked_if_identifier(to_column(name, vector))
        # A reader takes a partition of blanks for numbers, whatever the column is.
        kinds = set() if np.isnan(column.values()).all() else {column.kind}
        return _Seen(kinds, are_serial_numbers=column.is_identifier, size=len(vector))
    if holds_lists(vector):
        raise ValueError(
            f"column '{name}' holds vectors, which Dask cannot learn from; train in one process, "
            "or give each entry a column of its own"
        )
    coded = encode(vector)
    _check_size(name, len(coded.values))
    counts = np.bincount(coded.codes - MISSING, minlength=len(coded.values) + 1)[1:]
    kinds = {ColumnKind.CATEGORY} if is_categorical(vector) else set()
    return _Seen(kinds, Counter(dict(zip(coded.values, counts.tolist(), strict=True))))


def _check_size(name: str, values: int) -> None:
    if values > _core.MAX_CATEGORIES:
        raise ValueError(
            f"column '{name}' has over {_core.MAX_CATEGORIES} different values that are not typed "
            "as numbers or dates; drop it, or convert it"
        )


def agree(censuses: Sequence[Census], text_features: Any) -> tuple[dict[str, _core.Feature], Array]:
    """The reading of each column, and the classes."""
    names = list(censuses[0].columns)
    if any(list(census.columns) != names for census in censuses):
        raise ValueError("the partitions of X do not all have the same columns")
    readings = {
        name: _reading(name, [each.columns[name] for each in censuses], is_text)
        for name, is_text in zip(names, text_marks(names, text_features), strict=True)
    }
    labelled = [census.classes for census in censuses if len(census.classes)]
    return readings, to_labels(np.concatenate(labelled or [np.empty(0)]))[1]


def _reading(name: str, partitions: list[_Seen], is_text: bool | None) -> _core.Feature:
    rows: Counter[Any] = Counter()
    for seen in partitions:
        rows.update(seen.rows)
        _check_size(name, len(rows))
    kinds = set().union(*(seen.kinds for seen in partitions))
    declared = ColumnKind.CATEGORY if ColumnKind.CATEGORY in kinds else None
    if declared or kind_of_values(rows) is ColumnKind.CATEGORY:
        texts, counts = list(map(text_of, rows)), list(rows.values())
        feature, notes = _core.feature_from_tally(name, texts, counts, declared, is_text)
        if feature.kind is ColumnKind.TEXT:
            raise ValueError(
                f"column '{name}' is free text, which Dask cannot learn from; train in one "
                "process, drop it, or give text_features=[] to read it as categories"
            )
        warn_of_columns(notes)
    else:
        kind = kind_of_values(rows) if rows or not kinds else next(iter(kinds))
        # A small partition shows nothing either way.
        votes = [seen.are_serial_numbers for seen in partitions if seen.size >= FEWEST_TO_JUDGE]
        feature = _core.Feature(name, kind, bool(votes) and all(votes))
    if kinds - {feature.kind}:
        raise ValueError(f"column '{name}' has different types in different partitions")
    return feature


def read(X: TableLike, readings: dict[str, _core.Feature]) -> _core.Table:
    if not readings:
        return to_table(X)
    columns = [_read_column(name, vector, readings[name]) for name, vector in _vectors(X)]
    return _core.Table(columns) if is_pandas(X, "DataFrame") else _core.Table.positional(columns)


def _read_column(name: str, vector: Any, feature: _core.Feature) -> _core.Column:
    column = to_column(name, vector, feature, quiet=True)
    if column.kind is not ColumnKind.CATEGORY:
        return column
    positions = {category: code for code, category in enumerate(feature.categories)}
    own = Coded(column.values().astype(np.int32), column.categories())
    codes = own.spread(map(positions.__getitem__, own.values), MISSING, np.int32)
    return _core.Column.categorical(name, codes, feature.categories)
