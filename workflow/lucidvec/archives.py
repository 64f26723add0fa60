"""The files inside folders and archives, as streams. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from lucidvec.errors import UserError
from lucidvec.files import files_in, is_hidden, open_bytes, plain_suffix, reading

MAX_NESTING = 3
MAX_EXPANSION = 500
FREE_BYTES = 64 * 2**20  # small files may expand to this whatever their ratio
_OPENERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
Member = tuple[str, IO[bytes]]


@dataclass
class _Allowance:
    path: Path
    bytes_left: int


class _Metered(io.RawIOBase):
    """A stream that refuses to give more than its file's allowance."""

    def __init__(self, stream: IO[bytes], name: str, allowance: _Allowance) -> None:
        self._stream, self._name, self._allowance = stream, name, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with reading(self._name):
            data = self._stream.read(len(buffer))
        self._allowance.bytes_left -= len(data)
        if self._allowance.bytes_left < 0:
            raise UserError(
                f"{self._allowance.path} expands to more than {MAX_EXPANSION} times its size, which is the limit. "
                "If it is genuine, unpack it first."
            )
        buffer[: len(data)] = data
        return len(data)


class _WholeTarInfo(tarfile.TarInfo):
    """By itself tarfile takes a cut or garbled header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if "end of file header" in str(error):
                raise
            raise tarfile.ReadError(str(error)) from None


def members(path: Path) -> Iterator[Member]:
    """Each visible file at or below a path, decompressed. Read one before asking for the next."""
    for file in files_in(path):
        # An archive's bytes count twice: as the archive, and as its members.
        layers = 2 if plain_suffix(file) in (".tar", ".tgz") else 1
        allowance = _Allowance(file, layers * max(FREE_BYTES, MAX_EXPANSION * file.stat().st_size))
        with open_bytes(file) as stream:
            yield from _unpack(str(file), stream, allowance, depth=0)


def _unpack(name: str, stream: IO[bytes], allowance: _Allowance, depth: int) -> Iterator[Member]:
    suffix = plain_suffix(name)
    metered = io.BufferedReader(_Metered(stream, name, allowance), 2**16)
    if suffix not in (".tar", ".tgz", ".zip", ".whl"):
        yield name, metered
        return
    if depth == MAX_NESTING:
        raise UserError(f"{name}: archives are nested past the limit of {MAX_NESTING}. Unpack the outer ones.")
    try:
        for inner, content in _tar(metered) if suffix in (".tar", ".tgz") else _zip(stream):
            if not is_hidden(inner):
                opener = _OPENERS.get(Path(inner).suffix.lower())
                yield from _unpack(f"{name}/{inner}", opener(content) if opener else content, allowance, depth + 1)
    except (tarfile.TarError, zipfile.BadZipFile, io.UnsupportedOperation, RuntimeError) as error:
        raise UserError(f"{name} is a damaged or cut-off archive ({error}). Download it again.") from None


def _tar(stream: IO[bytes]) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_WholeTarInfo, bufsize=2**16) as archive:
        while entry := archive.next():
            if entry.isfile() and (content := archive.extractfile(entry)):
                yield entry.name, content
            archive.members.clear()  # type: ignore[attr-defined]  # else it remembers a million headers
    while stream.read(2**20):  # reach the compression's own checksum
        pass


def _zip(stream: IO[bytes]) -> Iterator[Member]:
    with zipfile.ZipFile(stream) as archive:
        for entry in archive.infolist():
            if not entry.is_dir():
                with archive.open(entry) as content:
                    yield entry.filename, content
