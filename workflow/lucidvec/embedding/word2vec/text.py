"""Vectors as text: a word and its numbers on each line. A word may hold spaces."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from pathlib import Path
from statistics import multimode
from typing import IO

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.embedding.word2vec.entries import CHUNK_BYTES, MAX_DIMS, MAX_SURPLUS, Entry, check_dims, check_memory
from lucidvec.errors import UserError
from lucidvec.io.files import open_bytes

MAX_LINE_CHARACTERS = 40 * MAX_DIMS
SAMPLE_LINES = 25  # that vote on the width of a file with no header
NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf)", re.IGNORECASE)
_BLANKS = " \t"  # not every Unicode space: those can be words
_SEPARATOR = re.compile(f"[{_BLANKS}]+")
Line = tuple[int, str]  # its number and its text


def read_entries(stream: IO[bytes], path: Path, encoding: str, dims: int) -> Iterator[Entry]:
    """The rows below the header of a word2vec or fastText file."""
    below_header = islice(_filled_lines(stream, path, encoding), 1, None)
    return _parse(below_header, path, dims)


def read_headerless_entries(stream: IO[bytes], path: Path, encoding: str, limit: int | None) -> Iterator[Entry]:
    """The rows of a GloVe file, after finding and checking the size that a header would give."""
    lines = _filled_lines(stream, path, encoding)
    sample = list(islice(lines, SAMPLE_LINES))
    dims = _usual_dims(sample, path)
    _check_lines_fit(path, dims, limit)
    return _parse(chain(sample, lines), path, dims)


def _filled_lines(stream: IO[bytes], path: Path, encoding: str) -> Iterator[Line]:
    """The lines that hold anything. Bytes that are not UTF-8 are kept."""
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    filled = 0
    blank = 0
    while line := text.readline(MAX_LINE_CHARACTERS + 1):
        number = filled + blank + 1
        if len(line) > MAX_LINE_CHARACTERS:
            raise UserError(
                f"{path}, line {number} is past the limit of {MAX_DIMS:,} dimensions or {MAX_LINE_CHARACTERS:,} "
                "characters. Check that the file holds vectors."
            )
        if line := line.rstrip(_BLANKS + "\n"):
            filled += 1
            yield number, line
        else:
            blank += 1
            if blank > filled + MAX_SURPLUS:
                raise UserError(f"{path}, line {number}: blank lines are past the limit. Remove them.")


def _usual_dims(sample: list[Line], path: Path) -> int:
    """The commonest count of numbers at the end of a line. One line cannot tell, since a word may end in a number."""
    votes = []
    indented_votes = []  # less sure, since an indented line's word may be a blank
    for _, line in sample:
        dims = _trailing_numbers(_fields(line))
        check_dims(path, max(dims, 1))  # a line with no numbers gets its own message later
        if line[0] in _BLANKS:
            indented_votes.append(dims)
        else:
            votes.append(dims)
    return min(multimode(votes or indented_votes), default=1)


def _check_lines_fit(path: Path, dims: int, limit: int | None) -> None:
    """Count a file's lines, which is far quicker than parsing them, and refuse more than memory holds."""
    line_count = 0
    with open_bytes(path) as stream:
        while chunk := stream.read(CHUNK_BYTES):
            line_count += chunk.count(b"\n")
            check_memory(path, line_count, dims, limit)
            if limit is not None and line_count >= limit:
                return


def _parse(lines: Iterable[Line], path: Path, dims: int) -> Iterator[Entry]:
    """An entry for each line, refusing one that is not a word and `dims` numbers."""
    for number, line in lines:
        try:
            word, vector = _word_and_vector(line, dims)
        except ValueError:
            raise UserError(
                f"{path}, line {number}: expected a word and {dims or 'its'} numbers, separated by spaces and with "
                f"decimal points, but found {_trailing_numbers(_fields(line))}. The row is ragged or cut off, or "
                "this is not a word2vec, GloVe or fastText .vec file."
            ) from None
        yield Entry(word, vector, f"line {number}")


def _word_and_vector(line: str, dims: int) -> tuple[str, Array]:
    """Split a line before its last `dims` fields, or raise a ValueError. The vector has shape (dims,)."""
    fields = _fields(line)
    word_parts = fields[:-dims]
    has_blank_word = line[0] in _BLANKS and len(fields) == dims
    if not (word_parts or has_blank_word):
        raise ValueError("too few fields")
    # "il 6" may be a word, but a word followed by "0.25" is a row that is too long.
    if len(word_parts) > 1 and "." in word_parts[-1] and NUMBER.fullmatch(word_parts[-1]):
        raise ValueError("too many numbers")
    return " ".join(word_parts), np.array(fields[-dims:], dtype=np.float32)


def _fields(line: str) -> list[str]:
    """Split a line at its runs of blanks."""
    return _SEPARATOR.split(line.lstrip(_BLANKS))


def _trailing_numbers(fields: list[str]) -> int:
    """How many fields at the end are numbers. The first is always the word."""
    return len(list(takewhile(NUMBER.fullmatch, reversed(fields[1:]))))
