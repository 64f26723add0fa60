"""What can be said of dimensions without categories: zeros, duplicates, intrusion, and recurrence across seeds."""

from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array, unit_rows
from lucidvec.embedding import Embedding, load
from lucidvec.evaluation.intrusion import score_automatically
from lucidvec.evaluation.scores import Measure, write_scores

DUPLICATE_CORRELATION = 0.9


def _standardised(embedding: Embedding) -> Array:
    unit = unit_rows(embedding.matrix)
    return unit_rows((unit - unit.mean(axis=0)).T)


def stability(embedding: Embedding, refits: list[Embedding]) -> Array:
    """Each dimension's correlation over words with its best match in another seed's fit, averaged over fits."""
    own = _standardised(embedding)
    matches: Array = np.mean([np.abs(own @ _standardised(refit).T).max(axis=1) for refit in refits], axis=0)
    return matches


def is_duplicate(embedding: Embedding) -> Array:
    own = _standardised(embedding)
    correlations = np.abs(own @ own.T)
    np.fill_diagonal(correlations, 0)
    duplicate: Array = correlations.max(axis=1) >= DUPLICATE_CORRELATION
    return duplicate


def evaluate_dimensions(
    embedding: Path, base: Path | None, refits: list[Path], out: Path, words: int, seed: int
) -> None:
    model, measure = load(embedding, words), Measure("dimensions", "", 1.0)
    scores = [
        measure.mean("zeros", 100 * (unit_rows(model.matrix) == 0).mean(axis=0)),
        measure.mean("duplicates", 100.0 * is_duplicate(model)),
        score_automatically(model, load(base, words) if base else model, seed),
    ]
    if refits:
        scores.append(measure.mean("stability", stability(model, [load(path) for path in refits]), keep=True))
    write_scores(scores, out)
