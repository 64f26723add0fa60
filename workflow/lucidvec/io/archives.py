"""The files inside folders and archives, as streams. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

from xopen import xopen

from lucidvec.errors import UserError
from lucidvec.io.expansion import PackedFile
from lucidvec.io.files import files_in, is_hidden, plain_suffix, reading

MAX_NESTING = 3
_OPENERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": partial(xopen, mode="rb", threads=0, format="zst"),
}
Member = tuple[str, IO[bytes]]


class _Named(io.RawIOBase):
    """A stream that says which file is damaged, wherever it is read."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream, self._name = stream, name

    def read(self, size: int = -1, /) -> bytes:
        with reading(self._name):
            return self._stream.read(size)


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
        with reading(file), PackedFile(file) as packed, xopen(packed, "rb", threads=0) as stream:
            yield from _unpack(str(file), stream, packed, depth=0)


@contextmanager
def open_zip_member(path: Path, member: str) -> Iterator[IO[bytes]]:
    """One file of a zip, as it was before it was zipped, within the limit on expansion."""
    with reading(path), PackedFile(path) as packed, zipfile.ZipFile(packed) as archive:
        with _open_entry(archive, archive.getinfo(member), packed) as content:
            yield packed.limited(content)


def _unpack(name: str, stream: IO[bytes], packed: PackedFile, depth: int) -> Iterator[Member]:
    suffix = plain_suffix(name)
    limited = packed.limited(cast(IO[bytes], _Named(stream, name)), depth)
    if suffix not in (".tar", ".tgz", ".zip", ".whl"):
        yield name, limited
        return
    if depth == MAX_NESTING:
        raise UserError(f"{name}: archives are nested past the limit of {MAX_NESTING}. Unpack the outer ones.")
    try:
        for inner, content in _tar(limited) if suffix in (".tar", ".tgz") else _zip(stream, packed):
            if not is_hidden(inner):
                opener = _OPENERS.get(Path(inner).suffix.lower())
                yield from _unpack(f"{name}/{inner}", opener(content) if opener else content, packed, depth + 1)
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


def _zip(stream: IO[bytes], packed: PackedFile) -> Iterator[Member]:
    with zipfile.ZipFile(stream) as archive:
        for entry in archive.infolist():
            if not entry.is_dir():
                with _open_entry(archive, entry, packed) as content:
                    yield entry.filename, content


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, packed: PackedFile) -> IO[bytes]:
    packed.check_size(entry.file_size, entry.compress_size)  # zipfile unpacks bzip2 and LZMA with no bound on a read
    return archive.open(entry)
