"""Phrase vectors: the mean of a phrase's words, or paper 2's decayed sum of its representative words."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import sparse

from lucidvec.compute.arrays import Array, Matrix, dense, unit_rows
from lucidvec.embedding import Embedding
from lucidvec.io.files import read_json
from lucidvec.phenotypes.tasks import Scorer, Task

Encoder = Callable[[list[str]], Matrix]


class SecondOrder:
    def __init__(self, embedding: Embedding, representatives: Path, decay: float) -> None:
        stored = read_json(representatives)
        self._embedding, self._places = embedding, stored["phrases"]
        rows = [embedding.rows(entry["words"]) for entry in stored["lists"]]
        ranks = [np.flatnonzero(known >= 0) for known in rows]  # a word with no vector keeps its rank
        weights = np.exp(-decay * (np.concatenate(ranks) + 1)).astype(np.float32)
        columns = np.concatenate([known[known >= 0] for known in rows])
        starts = np.r_[0, np.cumsum([len(known) for known in ranks])]
        self._sums = dense(sparse.csr_array((weights, columns, starts), (len(rows), len(embedding))) @ embedding.matrix)

    def linked(self, phrases: list[str]) -> Array:
        """Zeros for phrases that link to nothing."""
        return self._sums[[self._places[phrase] for phrase in phrases]]

    def __call__(self, phrases: list[str]) -> Array:
        vectors = self.linked(phrases)
        return np.where(vectors.any(axis=1, keepdims=True), vectors, self._embedding.mean_vectors(phrases))


def cosine_scorer(encode: Encoder, names: list[str]) -> Scorer:
    terms = unit_rows(encode(names))
    missing = np.flatnonzero(~terms.any(axis=1))

    def score(task: Task, queries: Array) -> Array:
        vectors = unit_rows(encode([task.queries[q] for q in queries]))
        scores: Array = vectors @ terms.T
        scores[:, missing] = scores[~vectors.any(axis=1)] = -np.inf
        return scores

    return score
