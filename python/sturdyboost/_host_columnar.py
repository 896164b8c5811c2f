"""Parquet and Feather through pyarrow, for the engine: see src/ingest/host.hpp."""

import os
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet

from ._core import ColumnarFormat, StoredType
from ._lists import flattened
from ._types import Array, Floats

TICKS_A_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
# Spark's and Impala's timestamps overflow nanoseconds at dates such as 9999-12-31.
PARQUET_OPTIONS = {"coerce_int96_timestamp_unit": "us", "page_checksum_verification": True}
TYPE_TESTS = {
    StoredType.NUMBER: ("integer", "floating", "decimal", "boolean", "time"),
    StoredType.DURATION: ("duration",),
    StoredType.MOMENT: ("timestamp", "date"),
    StoredType.CATEGORY: ("dictionary",),
    StoredType.TEXT: (
        *("string", "large_string", "string_view"),
        *("binary", "large_binary", "binary_view", "null"),
    ),
}


def _stored_type(arrow_type: Any) -> StoredType:
    for stored, names in TYPE_TESTS.items():
        if any(getattr(pa.types, f"is_{name}")(arrow_type) for name in names):
            return stored
    if isinstance(arrow_type, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        entry = arrow_type.value_type
        if pa.types.is_floating(entry) or pa.types.is_integer(entry):
            return StoredType.NUMBER_LIST
    return StoredType.OTHER


def _open_folder(path: str) -> Any:
    parquet = pyarrow.dataset.ParquetFileFormat(**PARQUET_OPTIONS)
    folder = pyarrow.dataset.dataset(path, format=parquet, partitioning="hive")
    # Otherwise a column that the first file lacks would be lost.
    schemas = [*(file.physical_schema for file in folder.get_fragments()), folder.schema]
    return pyarrow.dataset.dataset(path, pa.unify_schemas(schemas), parquet, partitioning="hive")


class Batch:
    def __init__(self, rows: Any) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def numbers(self, column: int) -> Floats:
        array, ticks = self._rows.column(column), 1.0
        if pa.types.is_date(array.type):
            array = array.cast(pa.timestamp("s"), safe=False)
        if pa.types.is_temporal(array.type):
            ticks = TICKS_A_SECOND[array.type.unit]
            array = array.view(pa.int32() if array.type.bit_width == 32 else pa.int64())
        numbers: Floats = array.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        return numbers / ticks

    def texts(self, column: int) -> tuple[bytes, Array]:
        array = self._rows.column(column).cast(pa.string())
        array.validate(full=True)
        # Joining leaves the buffers with just these rows.
        _, bounds, text = pa.concat_arrays([array.fill_null("")]).buffers()
        return bytes(text), np.frombuffer(bounds, np.int32, len(array) + 1)

    def lists(self, column: int) -> tuple[Array, Array]:
        return flattened(self._rows.column(column))


class ColumnarFile:
    def __init__(self, format: ColumnarFormat, path: bytes, contents: bytes | None) -> None:
        source = os.fsdecode(path) if contents is None else pa.BufferReader(contents)
        self._format = format
        if format is ColumnarFormat.PARQUET:
            self._file = pyarrow.parquet.ParquetFile(source, pre_buffer=False, **PARQUET_OPTIONS)
            self._schema, self.rows = self._file.schema_arrow, self._file.metadata.num_rows
        elif format is ColumnarFormat.FEATHER:
            self._file = pa.ipc.open_file(source).read_all()
            self._file.validate(full=True)
            self._schema, self.rows = self._file.schema, len(self._file)
        else:
            self._file = _open_folder(source)
            self._schema, self.rows = self._file.schema, self._file.count_rows()

    def columns(self) -> list[tuple[str, StoredType, str]]:
        return [(field.name, _stored_type(field.type), str(field.type)) for field in self._schema]

    def pandas_metadata(self) -> bytes:
        return bytes((self._schema.metadata or {}).get(b"pandas", b""))

    def select(self, columns: list[int], rows_in_batch: int) -> None:
        self._batches = self._read([self._schema.names[each] for each in columns], rows_in_batch)

    def next(self) -> Batch | None:
        rows = next(self._batches, None)
        return None if rows is None else Batch(rows)

    def changed_copy(
        self, column: int, rows: list[int], texts: list[str], format: ColumnarFormat
    ) -> bytes:
        """The new values go after the old, and each row then takes one or the other."""
        table = pa.Table.from_batches(self._read(self._schema.names, 1 << 20), self._schema)
        field, values = table.field(column), pa.array(texts, pa.string())
        if pa.types.is_dictionary(field.type):
            values = values.cast(field.type.value_type).dictionary_encode()
        joined = pa.concat_arrays([*table.column(column).chunks, values.cast(field.type)])
        places = np.arange(len(table))
        places[rows] = len(table) + np.arange(len(rows))
        table = table.set_column(column, field, joined.take(places))

        written = pa.BufferOutputStream()
        if format is ColumnarFormat.FEATHER:
            with pa.ipc.new_file(written, table.schema) as writer:
                writer.write_table(table.combine_chunks())
        else:
            pyarrow.parquet.write_table(table, written)
        return bytes(written.getvalue())

    def _read(self, names: list[str], rows_in_batch: int) -> Iterator[Any]:
        if self._format is ColumnarFormat.PARQUET:
            # A name may also be the start of another, as "a" is of "a.b".
            return (
                rows.select(names) for rows in self._file.iter_batches(rows_in_batch, columns=names)
            )
        if self._format is ColumnarFormat.FEATHER:
            return iter(self._file.select(names).to_batches(rows_in_batch))
        return iter(self._file.to_batches(columns=names, batch_size=rows_in_batch))
