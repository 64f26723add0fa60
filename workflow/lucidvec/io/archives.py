"""The files inside folders and archives, as streams. No name in an archive ever becomes a path on disk."""

import bz2
import gzip
import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

from xopen import xopen

from lucidvec.errors import UserError
from lucidvec.io.expansion import CHUNK_BYTES, PackedFile
from lucidvec.io.files import files_in, is_hidden, plain_suffix, reading

MAX_NESTING = 3
TAR_SUFFIXES = (".tar", ".tgz")
ZIP_SUFFIXES = (".zip", ".whl")
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": partial(xopen, mode="rb", threads=0, format="zst"),
}
Member = tuple[str, IO[bytes]]  # a file's name and content


class _Named(io.RawIOBase):
    """A stream that says which file is damaged, wherever it is read."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream = stream
        self._name = name

    def read(self, size: int = -1, /) -> bytes:
        """Read bytes, turning a decompressor's error into a message."""
        with reading(self._name):
            return self._stream.read(size)


class _WholeTarInfo(tarfile.TarInfo):
    """A tar header that must be whole. By itself tarfile takes a cut or garbled one for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        """Read the next header, or raise the error that tarfile does not ignore."""
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if "end of file header" in str(error):
                raise
            raise tarfile.ReadError(str(error)) from None


def members(path: Path) -> Iterator[Member]:
    """Each visible file at or below a path, decompressed. Read one before asking for the next.

    A file inside an archive is named as if the archive were a folder.
    """
    for file in files_in(path):
        with reading(file), PackedFile(file) as packed, xopen(packed, "rb", threads=0) as stream:
            yield from _unpack(str(file), stream, packed, depth=0)


def zip_members(path: Path, names: Iterable[str]) -> Iterator[Member]:
    """Some files of a zip as they were before they were zipped, together within the limit on expansion."""
    with reading(path), PackedFile(path) as packed, zipfile.ZipFile(packed) as archive:
        for name in names:
            with _open_entry(archive, archive.getinfo(name), packed) as content:
                yield name, _limited(content, f"{path}/{name}", packed, depth=0)


@contextmanager
def open_zip_member(path: Path, member: str) -> Iterator[IO[bytes]]:
    """One file of a zip as it was before it was zipped, within the limit on expansion."""
    for _, content in zip_members(path, [member]):
        yield content


def _limited(stream: IO[bytes], name: str, packed: PackedFile, depth: int) -> IO[bytes]:
    """A stream that is refused, by name, if it is damaged or expands too far."""
    return packed.limited(cast(IO[bytes], _Named(stream, name)), depth)


def _unpack(name: str, stream: IO[bytes], packed: PackedFile, depth: int) -> Iterator[Member]:
    """A decompressed file itself, or the visible files in it if it is an archive. It lies inside `depth` archives."""
    suffix = plain_suffix(name)
    limited = _limited(stream, name, packed, depth)
    if suffix not in TAR_SUFFIXES + ZIP_SUFFIXES:
        yield name, limited
        return
    if depth == MAX_NESTING:
        raise UserError(f"{name}: archives are nested past the limit of {MAX_NESTING}. Unpack the outer ones.")
    if suffix in TAR_SUFFIXES:
        entries = _tar_entries(limited)
    elif stream is packed:
        entries = _zip_entries(packed, packed)
    else:
        entries = _inner_zip_entries(limited, packed)
    try:
        for inner, content in entries:
            if is_hidden(inner):
                continue
            if decompress := _DECOMPRESSORS.get(Path(inner).suffix.lower()):
                content = decompress(content)
            yield from _unpack(f"{name}/{inner}", content, packed, depth + 1)
    except (tarfile.TarError, zipfile.BadZipFile, io.UnsupportedOperation, RuntimeError) as error:
        raise UserError(f"{name} is a damaged or cut-off archive ({error}). Download it again.") from None


def _tar_entries(stream: IO[bytes]) -> Iterator[Member]:
    """The regular files of a tar, read in one pass."""
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_WholeTarInfo, bufsize=CHUNK_BYTES) as archive:
        while entry := archive.next():
            if entry.isfile() and (content := archive.extractfile(entry)):
                yield entry.name, content
            archive.members.clear()  # type: ignore[attr-defined]  # else it remembers a million headers
    while stream.read(CHUNK_BYTES):  # reach the compression's own checksum
        pass


def _zip_entries(stream: IO[bytes], packed: PackedFile) -> Iterator[Member]:
    """The files of a zip."""
    with zipfile.ZipFile(stream) as archive:
        for entry in archive.infolist():
            if not entry.is_dir():
                with _open_entry(archive, entry, packed) as content:
                    yield entry.filename, content


def _inner_zip_entries(stream: IO[bytes], packed: PackedFile) -> Iterator[Member]:
    """The files of a zip that is itself compressed or archived. Its index is at its end, so it is copied first."""
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        yield from _zip_entries(copy, packed)


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, packed: PackedFile) -> IO[bytes]:
    """Open a zip's file, if its stated size is within the limit: zipfile unpacks bzip2 and LZMA in unbounded reads."""
    packed.check_size(entry.file_size, entry.compress_size)
    return archive.open(entry)
