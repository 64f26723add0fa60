"""A vector for any word, known or not: a blend of the vocabulary words that are spelt most like it."""

from typing import Any

import numpy as np

from lucidvec.compute.arrays import Array, blocks, dense, unit_rows
from lucidvec.embedding import Embedding
from lucidvec.phenotypes.similarity.normalise import standard
from lucidvec.phenotypes.similarity.shortlist import best_of
from lucidvec.phenotypes.similarity.spelling import Spellings

MAX_WORDS = 200_000
NEIGHBOURS = 8
SHARPNESS = 3  # a neighbour weighs its spelling's cosine to this power
TRUSTED_SPELLING = 0.6  # a word with no neighbour this close gets a shorter vector
WHITENING = 0.25  # power of each principal axis's variance that is divided out


class WordVectors:
    def __init__(self, embedding: Embedding) -> None:
        head = embedding.head(MAX_WORDS)
        self._matrix = head.matrix
        self._known: dict[str, Array] = {}
        self._spellings = Spellings([standard(word.lower()) for word in head.words], 3, 5)
        common = dense(head.matrix[:20_000])
        self._mean = common.mean(axis=0)
        variances, axes = np.linalg.eigh(np.cov(unit_rows(common - self._mean).T))
        self._axes = (axes * np.maximum(variances, 1e-3 * variances.mean() + 1e-12) ** -WHITENING).astype(np.float32)

    def __getstate__(self) -> dict[str, Any]:
        """The attributes, with the remembered vectors as one [word, dimension] array, which is quicker to store."""
        return vars(self) | {"_known": [list(self._known), self(list(self._known))]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _known=dict(zip(*state["_known"], strict=True)))

    def __call__(self, words: list[str]) -> Array:
        new = [word for word in words if word not in self._known]
        for block in blocks(len(new), 64):
            cosines = self._spellings.cosines(new[block])
            nearest = np.array([best_of(row, NEIGHBOURS) for row in cosines])
            weights = np.take_along_axis(cosines, nearest, 1) ** SHARPNESS
            vectors = unit_rows(dense(self._matrix[nearest.ravel()]) - self._mean).reshape(*nearest.shape, -1)
            trust = np.minimum(cosines.max(axis=1, keepdims=True) / TRUSTED_SPELLING, 1)
            self._known.update(
                zip(new[block], trust * unit_rows(np.einsum("wn,wnd->wd", weights, vectors) @ self._axes), strict=True)
            )
        return np.array([self._known[word] for word in words], np.float32).reshape(len(words), len(self._axes))
