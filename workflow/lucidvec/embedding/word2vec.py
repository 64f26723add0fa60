"""Other tools' vector files: word2vec text and binary, GloVe without a header, fastText `.vec`.

gensim reads these too, but it takes seconds to import, splits tokens that hold spaces and passes NaN.
"""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from lucidvec.compute.arrays import Array, blocks, dense
from lucidvec.compute.progress import say
from lucidvec.embedding.core import Embedding
from lucidvec.errors import UserError
from lucidvec.io.files import open_bytes

MAX_DIMS = 100_000
MAX_LINE_CHARACTERS = 40 * MAX_DIMS
MAX_WORD_BYTES = 10_000
MAX_BLANK_WORD_BYTES = 16
MAX_SURPLUS = 100_000  # by how many the blank lines, or the rows left out, may outnumber the others
BYTES_PER_WORD = 200  # a string, and its places in a list and a dict
_HEADER = re.compile(rb"\s*(\d{1,30})[ \t]+(\d{1,30})\s*")
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf)", re.IGNORECASE)
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")  # as `surrogateescape` keeps it
_BLANKS = re.compile("[ \t]+")  # not every Unicode space: those can be tokens


class _Entry(NamedTuple):
    word: str  # empty if it was only spaces, tabs or line breaks, which no file of words can hold
    vector: Array  # (dims,)
    where: str


class _Oddities:
    """The odd words of one file, counted for one note."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first: dict[str, str] = {}

    def add(self, treatment: str, where: str) -> None:
        self._counts[treatment] += 1
        self._first.setdefault(treatment, where)

    def report(self, path: Path) -> None:
        notes = [f"{what}: {count:,}, first at {self._first[what]}" for what, count in self._counts.items()]
        if notes:
            say(f"{path}: {'; '.join(notes)}")


def read_vectors(path: Path, limit: int | None = None) -> Embedding:
    """Read a file's vectors, or its first `limit`. Memory is that of the rows kept, however large the file."""
    with open_bytes(path) as stream:
        start = stream.read(2**16)
    encoding = "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    start = start.decode(encoding, "ignore").encode() if encoding == "utf-16" else start.removeprefix(codecs.BOM_UTF8)
    first, _, rest = start.lstrip().partition(b"\n")
    header = _HEADER.fullmatch(first.partition(b"\r")[0])
    count, dims = (int(header[1]), int(header[2])) if header else (None, None)
    if count is not None and dims is not None:
        _check_dims(path, dims)
        _check_memory(path, min(count, limit or count), dims)
    try:
        with open_bytes(path) as stream, np.errstate(over="ignore"):
            if dims and _is_binary(rest, dims):
                entries = _binary(stream, path, dims)
            elif dims:
                entries = _text(islice(_lines(stream, path, encoding), 1, None), path, dims)
            else:
                entries = _headerless_text(_lines(stream, path, encoding), path, limit)
            return _collect(entries, path, count, limit)
    except MemoryError:
        raise UserError(f"{path} does not fit in memory. Use a larger machine, or only its first words.") from None


def _collect(entries: Iterable[_Entry], path: Path, promised: int | None, limit: int | None) -> Embedding:
    """Keep the first vector of each word, and check the count that a header promised."""
    words: dict[str, None] = {}
    values, oddities, seen = bytearray(), _Oddities(), 0
    for word, vector, where in entries:
        seen += 1
        if _UNDECODED_BYTE.search(word):  # the original word2vec tool cuts long words in the middle of a character
            word = word.encode(errors="surrogateescape").decode(errors="backslashreplace")
            oddities.add("words that are not UTF-8, kept with escapes such as \\xe9", where)
        if not word or word in words:
            oddities.add("repeats of a word, left out" if word else "blank words, left out", where)
            if seen > 2 * len(words) + MAX_SURPLUS:
                raise UserError(f"{path}, {where}: repeated or blank words are past the limit. Remove them.")
            continue
        if word.isspace():
            oddities.add("words that are other whitespace, kept", where)
        if not np.isfinite(vector).all():
            raise UserError(f"{path}, {where}: '{word}' has NaN or infinite values. Remove or retrain it.")
        words[word] = None
        values += vector.tobytes()
        if len(words) == limit:
            break
    if not words:
        raise UserError(f"{path} is empty: it holds no vectors.")
    if promised is not None and (promised < len(words) or (promised > seen and len(words) != limit)):
        cause = "It is cut off: copy it again" if seen < promised else "Fix the header"
        raise UserError(f"{path}: the header promises {promised} words but it holds {seen}. {cause}.")
    oddities.report(path)
    return Embedding(list(words), np.frombuffer(values, np.float32).reshape(len(words), -1))


def _check_dims(path: Path, dims: int) -> None:
    if not 0 < dims <= MAX_DIMS:
        raise UserError(f"{path} has {dims:,} dimensions; the limit is 1 to {MAX_DIMS:,}. Check that it holds vectors.")


def _check_memory(path: Path, words: int, dims: int) -> None:
    """Refuse at once what the system would refuse after minutes. Reserving memory costs nothing until it is used."""
    size = words * (4 * dims + BYTES_PER_WORD) * 9 // 8  # a growing buffer keeps an eighth spare
    try:
        np.empty(size, np.uint8)
    except (MemoryError, ValueError):
        raise UserError(
            f"{path}: {words:,} words in {dims:,} dimensions need {size / 1e9:,.1f} GB, which is past the limit of "
            "the memory here. Use a larger machine, or only its first words."
        ) from None


def _is_binary(sample: bytes, dims: int) -> bool:
    """Whether what follows a header is binary. A text file's words may hold any byte, so its numbers decide."""
    fields = sample.lstrip().split(b"\n")[0].split()
    are_numbers = [bool(_NUMBER.fullmatch(field.decode("latin-1"))) for field in fields[-dims:]]
    if dims > 1 and len(are_numbers) == dims and all(are_numbers):
        return False
    ends_in_number = any(are_numbers[-1:])
    return bool(_CONTROL_BYTE.search(sample)) or not (ends_in_number or sample.isascii())


def _lines(stream: IO[bytes], path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """The lines that hold anything, with their numbers. Bytes that are not UTF-8 are kept."""
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    number = filled = 0
    while line := text.readline(MAX_LINE_CHARACTERS + 1):
        number += 1
        if len(line) > MAX_LINE_CHARACTERS:
            raise UserError(
                f"{path}, line {number} is past the limit of {MAX_DIMS:,} dimensions or {MAX_LINE_CHARACTERS:,} "
                "characters. Check that the file holds vectors."
            )
        if line := line.rstrip(" \t\n"):
            filled += 1
            yield number, line
        elif number > 2 * filled + MAX_SURPLUS:
            raise UserError(f"{path}, line {number}: blank lines are past the limit. Remove them.")


def _headerless_text(lines: Iterator[tuple[int, str]], path: Path, limit: int | None) -> Iterator[_Entry]:
    """Find the size that a header would give. A token may hold spaces and end in a number, so several lines vote."""
    sample, votes, indented_votes = list(islice(lines, 25)), [], []
    for _, line in sample:
        width = _trailing_numbers(_fields(line))
        _check_dims(path, max(width, 1))
        if line[0] in " \t":  # its word may be a blank
            indented_votes.append(width)
        else:
            votes.append(width)
    votes = votes or indented_votes
    dims = max(sorted(votes), key=votes.count, default=1)
    line_count = 0
    with open_bytes(path) as stream:
        while (limit is None or line_count < limit) and (chunk := stream.read(2**22)):
            line_count += chunk.count(b"\n")
            _check_memory(path, min(line_count, limit or line_count), dims)
    return _text(chain(sample, lines), path, dims)


def _text(lines: Iterable[tuple[int, str]], path: Path, dims: int) -> Iterator[_Entry]:
    for number, line in lines:
        fields = _fields(line)
        word, numbers = " ".join(fields[:-dims]), fields[-dims:]
        has_word = bool(word) or (line[0] in " \t" and len(fields) == dims)
        # "il 6" may be a token, but a word followed by "0.25" is a row that is too long
        is_too_long = " " in word and "." in fields[-dims - 1] and _trailing_numbers(fields) > dims
        try:
            if not dims or not has_word or is_too_long:
                raise ValueError
            vector = np.array(numbers, dtype=np.float32)
        except ValueError:
            raise UserError(
                f"{path}, line {number}: expected a word and {dims or 'its'} numbers, separated by spaces and with "
                f"decimal points, but found {_trailing_numbers(fields)}. The row is ragged or cut off, or this is "
                "not a word2vec, GloVe or fastText .vec file."
            ) from None
        yield _Entry(word, vector, f"line {number}")


def _fields(line: str) -> list[str]:
    return _BLANKS.split(line.lstrip(" \t"))


def _trailing_numbers(fields: list[str]) -> int:
    return next((i for i, text in enumerate(reversed(fields[1:])) if not _NUMBER.fullmatch(text)), len(fields) - 1)


def _binary(stream: IO[bytes], path: Path, dims: int) -> Iterator[_Entry]:
    stream.readline()
    buffer, at, number, size = b"", 0, 0, 4 * dims
    while True:
        if len(buffer) - at < size + MAX_WORD_BYTES:
            buffer, at = buffer[at:] + stream.read(2**22), 0
        if len(buffer) - at <= 2 and not buffer[at:].strip():
            return
        number += 1
        space = buffer.find(b" ", at, at + MAX_WORD_BYTES)
        if space < 0 or space + 1 + size > len(buffer):
            raise UserError(f"{path} is cut off or damaged at word {number}. Download or copy it again.")
        word = buffer[at:space].lstrip(b"\r\n").decode(errors="surrogateescape")
        if not word.strip(" \t\r\n"):
            word, space = "", _end_of_blank_word(buffer, space, dims)
        elif "\n" in word or "\r" in word:
            raise UserError(f"{path} is damaged at word {number}, or its header gives the wrong width.")
        yield _Entry(word, np.frombuffer(buffer, "<f4", dims, space + 1), f"word {number}")
        at = space + 1 + size


def _end_of_blank_word(buffer: bytes, first_space: int, dims: int) -> int:
    """Which of several spaces in a row comes just before the vector, whose own first byte may be a space.

    Floats that are read from the wrong byte have wild exponents.
    """

    def wildness(space: int) -> int:
        exponents = np.frombuffer(buffer, "<u4", dims, space + 1) >> 23 & 0xFF
        return int(np.abs(exponents.astype(int) - 127).sum())

    last = min(first_space + MAX_BLANK_WORD_BYTES, len(buffer) - 4 * dims - 1)
    run = buffer[first_space : last + 1]
    spaces = len(run) - len(run.lstrip(b" "))
    return min(reversed(range(first_space, first_space + spaces)), key=wildness)


def write_word2vec(embedding: Embedding, path: Path, binary: bool) -> None:
    """These formats end a word at a space, so spaces within words become underscores."""
    from xopen import xopen

    words = [word.replace(" ", "_").encode() for word in embedding.words]
    if len(set(words)) < len(words):
        raise UserError("two words differ only by a space and an underscore. Save a stored embedding instead.")
    with xopen(path, "wb", threads=0) as out:
        out.write(f"{len(embedding)} {embedding.dims}\n".encode())
        for block in blocks(len(words), 4096):
            rows = dense(embedding.matrix[block])
            if binary:
                cells = [row.astype("<f4").tobytes() for row in rows]
            else:
                text = io.BytesIO()
                np.savetxt(text, rows, fmt="%.9g")
                cells = text.getvalue().splitlines()
            out.write(b"".join(word + b" " + cell + b"\n" for word, cell in zip(words[block], cells, strict=True)))
