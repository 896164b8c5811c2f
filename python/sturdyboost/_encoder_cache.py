"""Keeps the vectors of texts on disk, so that each text is encoded once."""

import hashlib
import os
import sqlite3
from pathlib import Path
from typing import Self

import numpy as np

from ._types import Array


def _location(fingerprint: str) -> str:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "sturdyboost")
    folder = os.environ.get("STURDYBOOST_CACHE", str(usual))
    if not folder:
        return ":memory:"
    # A vector gives away much of its text, so the file is its owner's alone.
    Path(folder).mkdir(mode=0o700, parents=True, exist_ok=True)
    path = Path(folder, f"vectors-{fingerprint[:16]}.sqlite")
    path.touch(mode=0o600)
    return str(path)


def _opened(location: str) -> sqlite3.Connection:
    database = sqlite3.connect(location, timeout=60)
    database.execute("CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)")
    return database


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


class VectorCache:
    """One encoder's vectors, by a digest of the text. The text itself is not kept."""

    def __init__(self, fingerprint: str) -> None:
        try:
            self._database = _opened(_location(fingerprint))
        except (OSError, sqlite3.Error) as error:
            raise ValueError(
                f"the encoder's cache cannot be used ({error}); set STURDYBOOST_CACHE to another "
                "folder, or to nothing for no cache"
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._database.close()

    def find(self, texts: list[str]) -> dict[str, Array]:
        query = "SELECT vector FROM vectors WHERE digest = ?"
        rows = {text: self._database.execute(query, [_digest(text)]).fetchone() for text in texts}
        return {text: np.frombuffer(row[0], np.float16) for text, row in rows.items() if row}

    def keep(self, vectors: dict[str, Array]) -> None:
        with self._database:
            self._database.executemany(
                "INSERT OR IGNORE INTO vectors VALUES (?, ?)",
                [(_digest(text), vector.tobytes()) for text, vector in vectors.items()],
            )
