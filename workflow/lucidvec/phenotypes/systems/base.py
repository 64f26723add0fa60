"""What phrase systems are given, and the scorer of those that make vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array, Matrix, unit_rows
from lucidvec.embedding import Embedding
from lucidvec.phenotypes.tasks import Scorer, Task
from lucidvec.terminology.ontology import Ontology

# From phrases to their vectors, (phrases, dims). A phrase that has none gets zeros.
Encoder = Callable[[list[str]], Matrix]


@dataclass(frozen=True)
class Materials:
    """What a system that is built on an embedding may use. Of the ontology, only the names of terms are fair."""

    embedding: Embedding
    ontology: Ontology
    representatives: Path | None = None  # each phrase's representative words, if the run has an encyclopedia
    decay: float | None = None  # of their weights
    seed: int = 1
    threads: int = 1


def cosine_scorer(encode: Encoder, names: list[str]) -> Scorer:
    """A scorer by the cosine of a query's vector with each name's."""
    terms = unit_rows(encode(names))
    missing = np.flatnonzero(~terms.any(axis=1))

    def score(task: Task, queries: Array) -> Array:
        vectors = unit_rows(encode(task.texts(queries)))
        scores: Array = vectors @ terms.T
        scores[:, missing] = -np.inf
        scores[~vectors.any(axis=1)] = -np.inf
        return scores

    return score
