"""A vector for any word, known or not: a blend of the vocabulary words that are spelt most like it."""

from typing import Any

import numpy as np

from lucidvec.compute.arrays import Array, blocks, dense, unit_rows
from lucidvec.embedding import Embedding
from lucidvec.phenotypes.similarity.normalise import standard
from lucidvec.phenotypes.similarity.shortlist import best_of
from lucidvec.phenotypes.similarity.spelling import Spellings

MAX_WORDS = 200_000  # of the vocabulary, from its most frequent
WHITENING_WORDS = 20_000  # the most frequent words, which give the mean and the principal axes
WHITENING = 0.25  # the power of each principal axis's variance that is divided out
NEIGHBOURS = 8
SHARPNESS = 3  # a neighbour weighs its spelling's cosine to this power
TRUSTED_SPELLING = 0.6  # a word with no neighbour this close gets a shorter vector
BLOCK_WORDS = 64


class WordVectors:
    """Called with words, gives their vectors [word, dimension], and remembers them.

    For a word whose neighbours in spelling have the cosines c_n and the centred unit vectors v_n, the vector is

        min(1, max_n c_n / TRUSTED_SPELLING) * unit(whiten(sum_n c_n^SHARPNESS v_n))
    """

    def __init__(self, embedding: Embedding) -> None:
        head = embedding.head(MAX_WORDS)
        self._matrix = head.matrix
        self._known: dict[str, Array] = {}
        self._spellings = Spellings([standard(word.lower()) for word in head.words], shortest=3, longest=5)
        frequent = dense(head.matrix[:WHITENING_WORDS])
        self._mean = frequent.mean(axis=0)
        self._whitening = whitening(unit_rows(frequent - self._mean))

    def __call__(self, words: list[str]) -> Array:
        new = [word for word in words if word not in self._known]
        for block in blocks(len(new), BLOCK_WORDS):
            self._known.update(zip(new[block], self._from_neighbours(new[block]), strict=True))
        vectors = np.array([self._known[word] for word in words], np.float32)
        return vectors.reshape(len(words), len(self._whitening))  # for when there are no words

    def _from_neighbours(self, words: list[str]) -> Array:
        """Compute the vectors [word, dimension] by the class's equation."""
        cosines = self._spellings.cosines(words)  # [word, vocabulary word]
        neighbours = np.array([best_of(row, NEIGHBOURS) for row in cosines])  # [word, neighbour]
        weights = np.take_along_axis(cosines, neighbours, 1) ** SHARPNESS
        centred = dense(self._matrix[neighbours.ravel()]) - self._mean
        neighbour_vectors = unit_rows(centred).reshape(*neighbours.shape, -1)  # [word, neighbour, dimension]
        blended = np.einsum("wn,wnd->wd", weights, neighbour_vectors)
        trust = np.minimum(cosines.max(axis=1, keepdims=True) / TRUSTED_SPELLING, 1)
        vectors: Array = trust * unit_rows(blended @ self._whitening)
        return vectors

    def __getstate__(self) -> dict[str, Any]:
        """The attributes, with the remembered vectors as one [word, dimension] array, which is quicker to store."""
        words = list(self._known)
        return vars(self) | {"_known": [words, self(words)]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        words, vectors = state["_known"]
        self._known = dict(zip(words, vectors, strict=True))


def whitening(vectors: Array) -> Array:
    """The matrix [dimension, axis] that turns `vectors` [word, dimension] to their principal axes, and evens them."""
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    floor = 1e-3 * variances.mean() + 1e-12  # or an axis that holds only noise would be blown up
    scales = np.maximum(variances, floor) ** -WHITENING
    return np.asarray(axes * scales, np.float32)
