"""Texts as TF-IDF vectors of character n-grams."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from lucidvec.compute.arrays import Array, Matrix, row_norms
from lucidvec.compute.kernels import kernel

BUCKETS = 2**21


@kernel
def _hashed(characters: Array, shortest: int, longest: int) -> tuple[Array, Array]:
    """Each n-gram's text and bucket. Texts end at a newline, and no n-gram reaches across a space."""
    texts, buckets = np.empty((2, len(characters) * (longest - shortest + 1)), np.int32)
    count = text = 0
    for start in range(len(characters)):
        text += characters[start] == 10
        code = np.uint64(14695981039346656037)  # FNV-1a
        for end in range(start, min(start + longest, len(characters))):
            if characters[end] == 10 or (end - start > 1 and characters[end - 1] == 32):
                break
            code = (code ^ np.uint64(characters[end])) * np.uint64(1099511628211)
            if end - start + 1 >= shortest and characters[start + 1] != 32:
                texts[count], buckets[count] = text, (code ^ (code >> np.uint64(32))) % np.uint64(BUCKETS)
                count += 1
    return texts[:count], buckets[:count]


class Spellings:
    """Known texts, ready to be compared with others."""

    def __init__(self, texts: list[str], shortest: int = 3, longest: int = 3) -> None:
        self._lengths = shortest, longest
        counts = self._counts(texts)
        self._idf = (np.log((1 + len(texts)) / (1 + np.bincount(counts.indices, minlength=BUCKETS))) + 1).astype(
            np.float32
        )
        self._postings = self._weighted(counts).T.tocsr()

    def _counts(self, texts: list[str]) -> Matrix:
        joined = "".join(f" {' '.join(text.lower().split())} \n" for text in texts)
        rows, buckets = _hashed(np.frombuffer(joined.encode("utf-32-le"), np.uint32), *self._lengths)
        return sparse.csr_array((np.ones(len(rows), np.float32), (rows, buckets)), (len(texts), BUCKETS))

    def _weighted(self, counts: Matrix) -> Matrix:
        counts.data *= self._idf[counts.indices]
        counts.data /= np.repeat(row_norms(counts), np.diff(counts.indptr))
        return counts

    def cosines(self, texts: list[str]) -> Array:
        """[text, known text]"""
        return np.fromiter(self.each_cosines(texts), (np.float32, (self._postings.shape[1],)), len(texts))

    def each_cosines(self, texts: list[str]) -> Iterator[Array]:
        """The same a row at a time, which stays in the processor's cache."""
        queries, postings = self._weighted(self._counts(texts)), self._postings
        for start, stop in pairwise(queries.indptr.tolist()):
            row, query = (
                np.zeros(postings.shape[1], np.float32),
                (queries.indices[start:stop], queries.data[start:stop]),
            )
            _multiply(*query, postings.indptr, postings.indices, postings.data, row)
            yield row


@kernel
def _multiply(grams: Array, weights: Array, starts: Array, texts: Array, values: Array, row: Array) -> None:
    """Sparse times sparse into a dense row, which scipy would first build as sparse."""
    for at, gram in enumerate(grams):
        for posting in range(np.uint32(starts[gram]), np.uint32(starts[gram + 1])):
            row[np.uint32(texts[posting])] += weights[at] * values[posting]
