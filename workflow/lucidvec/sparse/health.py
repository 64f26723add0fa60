"""Whether a fit is usable. Sparse fits can collapse without any error."""

from dataclasses import dataclass

import numpy as np

from lucidvec.compute.arrays import Array

# A fit has collapsed past any of these.
MAX_DEAD = 0.5  # share of the dimensions on which no word is active
MAX_EMPTY = 0.1  # share of the words with no active dimension
MIN_ZEROS = 0.3  # share of all values

READOUT_RIDGE = 1e-5  # of the codes' mean variance; dead dimensions would make the least squares singular


@dataclass
class Health:
    """How sparse and how faithful a fit is, and whether it collapsed."""

    zeros: float  # share of all values
    unexplained: float  # share of the vectors' variance that no linear map recovers from the codes
    dead_dimensions: int
    empty_words: int
    collapse: str | None  # what went wrong, and what to change

    def __str__(self) -> str:
        return (
            f"{self.zeros:.1%} zeros, reconstruction error {self.unexplained:.1%}, "
            f"{self.dead_dimensions} dead dimensions, {self.empty_words} empty words"
        )


def examine(codes: Array, vectors: Array, is_sparse: bool) -> Health:
    """Measure the `codes` (words, dims) that were fitted to `vectors` (words, width).

    Empty words and few zeros count as a collapse only if the method `is_sparse`.
    """
    if not np.isfinite(codes).all():
        advice = "it diverged. Lower learning_rate, or keep `scale: unit`"
        return Health(zeros=0, unexplained=1, dead_dimensions=0, empty_words=0, collapse=advice)
    active = codes != 0
    dead = ~active.any(axis=0)
    empty = ~active.any(axis=1)
    zeros = 1 - float(active.mean())
    collapse = None
    if dead.mean() > MAX_DEAD or (is_sparse and empty.mean() > MAX_EMPTY):
        collapse = (
            f"{dead.sum()} dimensions are dead and {empty.sum()} words empty. "
            "Lower lambda, psl or learning_rate, raise `active`, or keep `scale: unit`"
        )
    elif is_sparse and zeros < MIN_ZEROS:
        collapse = f"only {zeros:.0%} of the values are zero. Raise lambda, psl or dims, or lower `active`"
    return Health(zeros, _unexplained(codes, vectors), int(dead.sum()), int(empty.sum()), collapse)


def _unexplained(codes: Array, vectors: Array) -> float:
    """1 − R² of the best linear map W (dims, width) from the centred codes Z to the centred vectors X.

    W = (ZᵀZ + εI)⁻¹ ZᵀX, and R² = trace(Wᵀ ZᵀX) / ‖X‖².
    """
    codes = codes - codes.mean(axis=0)
    vectors = vectors - vectors.mean(axis=0)
    gram = (codes.T @ codes).astype(np.float64)
    cross = (codes.T @ vectors).astype(np.float64)
    ridge = READOUT_RIDGE * gram.diagonal().mean() + 1e-12
    readout = np.linalg.solve(gram + ridge * np.eye(len(gram)), cross)
    explained = (readout * cross).sum() / np.square(vectors).sum(dtype=np.float64)
    return max(0.0, float(1 - explained))
