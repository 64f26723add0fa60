"""The limit on how far a compressed file may expand. Everything that is decompressed goes through it."""

import io
from collections import defaultdict, deque
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from lucidvec.errors import UserError

# For each compressed byte. Real text, XML and vectors give under 50 bytes and under one line.
MAX_BYTES_PER_BYTE, MAX_LINES_PER_BYTE = 500, 10
FREE_BYTES, FREE_LINES = 64 * 2**20, 5_000_000  # any file may expand to this, whatever its ratio
CHUNK_BYTES = 2**16
_READ_AHEAD_BYTES = 2**14


@dataclass
class _Output:
    size: int = 0
    lines: int = 0


class PackedFile(io.BufferedReader):
    """A file on disk that weighs what is unpacked from it against the bytes read from it so far."""

    def __init__(self, path: Path) -> None:
        super().__init__(io.FileIO(str(path)), CHUNK_BYTES)
        self._consumed = 0
        self._outputs: dict[int, _Output] = defaultdict(_Output)  # by depth, or an archive's bytes would count twice

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self._consumed += len(data)
        return data

    def readinto(self, buffer: Any, /) -> int:
        count = super().readinto(memoryview(buffer)[:_READ_AHEAD_BYTES])  # or isal's read-ahead would hide the ratio
        self._consumed += count
        return count

    def limited(self, unpacked: IO[bytes], depth: int = 0) -> IO[bytes]:
        """A stream unpacked from this file, inside `depth` archives, that raises a UserError past the limit."""
        return io.BufferedReader(_Limited(unpacked, self, depth), CHUNK_BYTES)

    def count(self, chunk: bytes, depth: int) -> bool:
        """Count a chunk of output, and say whether the output is within both ratios."""
        output = self._outputs[depth]
        output.size += len(chunk)
        if output.size <= MAX_LINES_PER_BYTE * self._consumed:  # too few bytes for too many lines: save the counting
            return True
        output.lines += chunk.count(b"\n") or chunk.count(b"\r")
        self.check_size(output.size, self._consumed)
        if output.lines > max(FREE_LINES, MAX_LINES_PER_BYTE * self._consumed):
            raise self._refusal(f"{MAX_LINES_PER_BYTE} lines for each of its bytes")
        return (
            output.size <= MAX_BYTES_PER_BYTE * self._consumed and output.lines <= MAX_LINES_PER_BYTE * self._consumed
        )

    def check_size(self, unpacked_bytes: int, packed_bytes: int) -> None:
        if unpacked_bytes > max(FREE_BYTES, MAX_BYTES_PER_BYTE * packed_bytes):
            raise self._refusal(f"{MAX_BYTES_PER_BYTE} times its size")

    def _refusal(self, limit: str) -> UserError:
        return UserError(f"{self.name} expands to more than {limit}, which is the limit. If it is genuine, unpack it.")


class _Limited(io.RawIOBase):
    """Holds back output that is past a ratio, so that a refusal waits for the decompressor and not for the reader."""

    def __init__(self, stream: IO[bytes], file: PackedFile, depth: int) -> None:
        self._stream, self._file, self._depth = stream, file, depth
        self._held: deque[bytes] = deque()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._held:
            self._unpack_until_within_ratios()
        chunk = self._held.popleft() if self._held else b""
        if len(chunk) > len(buffer):
            self._held.appendleft(chunk[len(buffer) :])
            chunk = chunk[: len(buffer)]
        buffer[: len(chunk)] = chunk
        return len(chunk)

    def _unpack_until_within_ratios(self) -> None:
        while chunk := self._stream.read(CHUNK_BYTES):
            self._held.append(chunk)
            if self._file.count(chunk, self._depth):
                return
