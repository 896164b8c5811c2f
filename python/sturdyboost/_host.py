"""The plumbing that the engine asks of its host: see src/ingest/host.hpp."""

import io
import lzma
import unicodedata
import zipfile
from collections.abc import Callable
from typing import Any

from ._core import Packing, UnicodeForm

Read = Callable[[int], bytes]
"""Gives at most so many bytes, and none only at the end."""


def normalise(text: bytes, form: UnicodeForm) -> bytes:
    letters = text.decode(errors="surrogateescape")
    if form is UnicodeForm.CASE_FOLDED:
        letters = letters.casefold()
    letters = unicodedata.normalize("NFKC" if form is UnicodeForm.COMPATIBLE else "NFC", letters)
    return letters.encode(errors="surrogateescape")


class _Stream(io.RawIOBase):
    def __init__(self, read: Read) -> None:
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._read(len(buffer))
        buffer[: len(block)] = block
        return len(block)


class _XzStream:
    """`lzma.open` would take a damaged second part for the end of the file."""

    def __init__(self, packed: Read) -> None:
        self._packed = packed
        self._part = lzma.LZMADecompressor(lzma.FORMAT_XZ)

    def read(self, size: int) -> bytes:
        while True:
            block = b""
            if self._part.eof:
                block = self._part.unused_data or self._packed(io.DEFAULT_BUFFER_SIZE)
                if not block:
                    return b""
                self._part = lzma.LZMADecompressor(lzma.FORMAT_XZ)
            elif self._part.needs_input and not (block := self._packed(io.DEFAULT_BUFFER_SIZE)):
                raise EOFError("it ends too soon")
            if unpacked := self._part.decompress(block, size):
                return unpacked


def unpack(packed: Read, packing: Packing) -> Read:
    if packing is Packing.XZ:
        return _XzStream(packed).read
    import pyarrow

    stream = pyarrow.CompressedInputStream(_Stream(packed), packing.name.lower())
    return lambda size: bytes(stream.read(size))


def pack(contents: bytes, packing: Packing) -> bytes:
    if packing is Packing.XZ:
        return lzma.compress(contents)
    import pyarrow

    packed = pyarrow.BufferOutputStream()
    with pyarrow.CompressedOutputStream(packed, packing.name.lower()) as stream:
        stream.write(contents)
    return bytes(packed.getvalue())


def list_zip(archive: bytes) -> list[str]:
    return zipfile.ZipFile(io.BytesIO(archive)).namelist()


def unzip(archive: bytes, member: str) -> Read:
    return zipfile.ZipFile(io.BytesIO(archive)).open(member).read


def write_zip(members: list[tuple[str, bytes]]) -> bytes:
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in members:
            archive.writestr(name, contents)
    return written.getvalue()


def encode(name: str, texts: list[str], may_download: bool, threads: int) -> tuple[Any, str]:
    """The texts' vectors, and the encoder's fingerprint."""
    try:
        from ._encoder import open_encoder
    except ImportError as error:
        raise ValueError(
            f"the encoder {name!r} needs {error.name}: pip install 'sturdyboost[encoders]'"
        ) from None
    encoder = open_encoder(name, may_download, threads)
    return encoder.vectors(texts), encoder.fingerprint


def fetch_encoder(name: str) -> None:
    """Downloads a pretrained encoder, so that a model that needs it can predict on this machine."""
    encode(name, [], True, 1)
