"""Whether a fit is usable. Sparse fits can collapse without any error."""

from dataclasses import dataclass

import numpy as np

from lucidvec.compute.arrays import Array

MAX_DEAD, MAX_EMPTY, MIN_ZEROS = 0.5, 0.1, 0.3


@dataclass
class Health:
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
    if not np.isfinite(codes).all():
        return Health(0, 1, 0, 0, "it diverged. Lower learning_rate, or keep `scale: unit`")
    active = codes != 0
    dead, empty, zeros = ~active.any(axis=0), ~active.any(axis=1), 1 - float(active.mean())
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
    codes, vectors = codes - codes.mean(axis=0), vectors - vectors.mean(axis=0)
    gram, cross = (codes.T @ codes).astype(np.float64), (codes.T @ vectors).astype(np.float64)
    readout = np.linalg.solve(gram + (1e-5 * gram.diagonal().mean() + 1e-12) * np.eye(len(gram)), cross)
    return max(0.0, float(1 - (readout * cross).sum() / np.square(vectors).sum(dtype=np.float64)))
