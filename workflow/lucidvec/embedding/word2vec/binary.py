"""word2vec's binary form: after the header, each word, a space and its little-endian float32 values."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np

from lucidvec.embedding.word2vec.entries import BYTES_PER_VALUE, CHUNK_BYTES, Entry
from lucidvec.embedding.word2vec.text import NUMBER
from lucidvec.errors import UserError

MAX_WORD_BYTES = 10_000
MAX_BLANK_WORD_BYTES = 16
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def is_binary(sample: bytes, dims: int) -> bool:
    """Whether what follows a header is binary. A text file's words may hold any byte, so its numbers decide."""
    first_line = sample.lstrip().partition(b"\n")[0]
    last_fields = first_line.split()[-dims:]
    are_numbers = [bool(NUMBER.fullmatch(field.decode("latin-1"))) for field in last_fields]
    if dims > 1 and len(are_numbers) == dims and all(are_numbers):
        return False
    if _CONTROL_BYTE.search(sample):
        return True
    ends_in_number = bool(are_numbers) and are_numbers[-1]
    return not (ends_in_number or sample.isascii())


def read_entries(stream: IO[bytes], path: Path, dims: int) -> Iterator[Entry]:
    """The rows below the header. Some tools end each with a line break, and others do not."""
    stream.readline()
    vector_bytes = BYTES_PER_VALUE * dims
    buffer = b""
    at = 0
    number = 0
    while True:
        if len(buffer) - at < MAX_WORD_BYTES + vector_bytes:
            buffer = buffer[at:] + stream.read(CHUNK_BYTES)
            at = 0
        if len(buffer) - at <= len(b"\r\n") and not buffer[at:].strip():
            return
        number += 1
        space = buffer.find(b" ", at, at + MAX_WORD_BYTES)
        if space < 0 or space + 1 + vector_bytes > len(buffer):
            raise UserError(f"{path} is cut off or damaged at word {number}. Download or copy it again.")
        word = buffer[at:space].lstrip(b"\r\n").decode(errors="surrogateescape")
        if not word.strip(" \t\r\n"):
            word = ""
            space = _end_of_blank_word(buffer, space, dims)
        elif "\n" in word or "\r" in word:
            raise UserError(f"{path} is damaged at word {number}, or its header gives the wrong width.")
        yield Entry(word, np.frombuffer(buffer, "<f4", count=dims, offset=space + 1), f"word {number}")
        at = space + 1 + vector_bytes


def _end_of_blank_word(buffer: bytes, first_space: int, dims: int) -> int:
    """Which of several spaces in a row comes just before the vector, whose own first byte may be a space.

    Floats that are read from the wrong byte have wild exponents, so the space with the smallest ones is taken.
    """

    def size_of_exponents(space: int) -> int:
        bits = np.frombuffer(buffer, "<u4", count=dims, offset=space + 1)
        exponents = ((bits >> 23) & 0xFF).astype(int) - 127  # as IEEE 754 stores them
        return int(np.abs(exponents).sum())

    last_possible = min(first_space + MAX_BLANK_WORD_BYTES, len(buffer) - BYTES_PER_VALUE * dims - 1)
    run = buffer[first_space : last_possible + 1]
    space_count = len(run) - len(run.lstrip(b" "))
    latest_first = reversed(range(first_space, first_space + space_count))
    return min(latest_first, key=size_of_exponents)
