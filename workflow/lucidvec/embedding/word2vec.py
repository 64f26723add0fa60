"""Other tools' vector files: word2vec text and binary, GloVe without a header, fastText `.vec`.

gensim reads these too, but it takes seconds to import, splits tokens that hold spaces and passes NaN.
"""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

import numpy as np

from lucidvec.arrays import Array, blocks, dense
from lucidvec.embedding.core import Embedding
from lucidvec.errors import UserError
from lucidvec.files import open_bytes, text_lines

MAX_DIMS = 100_000
MAX_WORD_BYTES = 10_000
_HEADER = re.compile(rb"\s*(\d+)[ \t]+(\d+)\s*")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf)", re.IGNORECASE)
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_BLANKS = re.compile("[ \t]+")  # not every Unicode space: those can be tokens
Entry = tuple[str, Array, str]  # word, vector, where it stands


def read_vectors(path: Path, limit: int | None = None) -> Embedding:
    """Memory is that of the rows kept, so `limit` bounds it however large the file."""
    with open_bytes(path) as stream:
        start = stream.read(2**16).removeprefix(codecs.BOM_UTF8)
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    first, _, rest = start.lstrip().partition(b"\n")
    header = _HEADER.fullmatch(first.partition(b"\r")[0])
    count, dims = (int(header[1]), int(header[2])) if header else (None, None)
    if dims is not None and not 0 < dims <= MAX_DIMS:
        raise UserError(f"{path}: its header gives {dims} dimensions; the limit is 1 to {MAX_DIMS:,}.")
    rows: dict[str, str] = {}
    values = bytearray()
    with open_bytes(path) as stream, np.errstate(over="ignore"):
        entries = _binary(stream, path, dims) if dims and _is_binary(rest) else _text(stream, path, dims)
        for word, vector, where in islice(entries, limit):
            if word in rows:
                raise UserError(f"{path}, {where}: '{word}' is a duplicate of {rows[word]}. Keep one of them.")
            if not np.isfinite(vector).all():
                raise UserError(f"{path}, {where}: '{word}' has NaN or infinite values. Remove or retrain it.")
            rows[word] = where
            values += vector.tobytes()
    if not rows:
        raise UserError(f"{path} is empty: it holds no vectors.")
    if count is not None and len(rows) != min(count, limit or count):
        cause = "It is cut off: copy it again" if len(rows) < count else "Mend the header"
        raise UserError(f"{path}: the header promises {count} words but it holds {len(rows)}. {cause}.")
    return Embedding(list(rows), np.frombuffer(values, np.float32).reshape(len(rows), -1))


def _is_binary(sample: bytes) -> bool:
    last_field = sample.lstrip().split(b"\n")[0].split()[-1:]
    ends_in_number = bool(last_field) and _NUMBER.fullmatch(last_field[0].decode("latin-1"))
    return bool(_CONTROL_BYTE.search(sample)) or not (ends_in_number or sample.isascii())


def _text(stream: IO[bytes], path: Path, dims: int | None) -> Iterator[Entry]:
    numbered = enumerate(text_lines(stream, path), 1)
    lines = ((n, _BLANKS.split(line.strip(" \t"))) for n, line in numbered if line.strip(" \t"))
    if dims:
        next(lines)
    else:  # a token may hold spaces and end in a number, so several lines vote
        sample = list(islice(lines, 25))
        widths = [_trailing_numbers(fields) for _, fields in sample]
        dims = max(sorted(widths), key=widths.count, default=1)
        lines = (line for line in chain(sample, lines))
    for number, fields in lines:
        word, found = " ".join(fields[:-dims]), fields[-dims:]
        try:
            # "il 6" may be a token, but a word followed by "0.25" is a row that is too long
            if not dims or not word or (" " in word and "." in fields[-dims - 1] and _trailing_numbers(fields) > dims):
                raise ValueError
            vector = np.array(found, dtype=np.float32)
        except ValueError:
            raise UserError(
                f"{path}, line {number}: expected a word and {dims or 'its'} numbers, separated by spaces and with "
                f"decimal points, but found {_trailing_numbers(fields)}. The row is ragged or cut off, or this is "
                "not a word2vec, GloVe or fastText .vec file."
            ) from None
        yield word, vector, f"line {number}"


def _trailing_numbers(fields: list[str]) -> int:
    return next((i for i, text in enumerate(reversed(fields[1:])) if not _NUMBER.fullmatch(text)), len(fields) - 1)


def _binary(stream: IO[bytes], path: Path, dims: int) -> Iterator[Entry]:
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
        # The original word2vec tool cuts long words in the middle of a character.
        word = buffer[at:space].lstrip(b"\r\n").decode(errors="backslashreplace")
        if not word or "\n" in word or "\r" in word:
            raise UserError(f"{path} is damaged at word {number}, or its header gives the wrong width.")
        yield word, np.frombuffer(buffer, "<f4", dims, space + 1), f"word {number}"
        at = space + 1 + size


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
