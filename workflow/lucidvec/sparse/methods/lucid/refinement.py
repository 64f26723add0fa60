"""The last step of the lucid method: moving the values a short way, so that the codes keep the dense cosines.

With Z (words, dims) the centred codes, T (words, width) the targets and m = MATCHED_SHARE, it lowers

    ¼ ‖Z Zᵀ − m T Tᵀ‖²,  whose gradient in Z is  Z (ZᵀZ) − m T (TᵀZ).

That needs only the two small matrices in brackets, and never the pairs of words. Left free, the values would scatter
over dimensions that have nothing to do with a word, so each code stays within a radius of its memberships.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lucidvec.compute.arrays import Array, row_norms
from lucidvec.compute.kernels import kernel
from lucidvec.sparse.methods.lucid.memberships import Memberships, fill

MATCHED_SHARE = 0.8  # of the codes' covariance that follows the dense one
MOMENTUM = 0.8
STEP_SIZE = 1.5  # as a multiple of 1 / the largest eigenvalue of ZᵀZ
POWER_ITERATIONS = 30  # to estimate that eigenvalue


@dataclass
class Geometry:
    """What the gradient needs to know of all the words' codes, with the step size η multiplied in."""

    mean: Array  # of the codes, (dims,)
    covariance: Array  # η ZᵀZ, (dims, dims)
    cross: Array  # η m ZᵀT, (dims, width)

    @classmethod
    def of(cls, codes: Array, targets: Array) -> Self:
        """Measure `codes` (words, dims) against `targets` (words, width)."""
        mean = codes.mean(axis=0)
        centred = codes - mean
        covariance = centred.T @ centred
        cross = centred.T @ targets
        step = np.float32(STEP_SIZE / (_largest_eigenvalue(covariance) + 1e-20))
        return cls(mean, step * covariance, step * MATCHED_SHARE * cross)

    def descent(self, values: Array, columns: Array, targets: Array) -> Array:
        """−η times the gradient (words, active), for codes that have these `values` in these `columns`."""
        pulls = _pulls(values, columns, targets, self.covariance, self.cross)
        centring: Array = self.covariance @ self.mean
        return np.asarray(pulls + centring[columns])


def _largest_eigenvalue(covariance: Array) -> np.floating:
    """Estimate it for a `covariance` (dims, dims) by power iteration."""
    vector = covariance[covariance.diagonal().argmax()]
    for _ in range(POWER_ITERATIONS):
        vector = covariance @ (vector / (np.linalg.norm(vector) + 1e-20))
    return np.linalg.norm(vector)


@kernel
def _pulls(values: Array, columns: Array, targets: Array, covariance: Array, cross: Array) -> Array:
    """targets · crossᵀ − codes · covariance, in each word's own `columns` (words, active) alone."""
    pulls = np.empty_like(values)
    for word in range(len(values)):
        for at, column in enumerate(columns[word]):
            pull = np.float32(0)
            for axis in range(targets.shape[1]):
                pull += targets[word, axis] * cross[column, axis]
            for other in range(values.shape[1]):
                pull -= values[word, other] * covariance[column, columns[word, other]]
            pulls[word, at] = pull
    return pulls


class Refinement:
    """Projected gradient descent with Nesterov's momentum. Given a geometry, the words are independent."""

    def __init__(self, start: Memberships, targets: Array, radius: float) -> None:
        self._start = start
        self._targets = targets
        self._radius = radius
        self._values = start.values
        self._previous = start.values

    def step(self, geometry: Geometry) -> None:
        """Take one step for every word."""
        ahead = self._values + MOMENTUM * (self._values - self._previous)
        moved = ahead + geometry.descent(ahead, self._start.columns, self._targets)
        self._previous = self._values
        self._values = self._project(moved)

    def _project(self, values: Array) -> Array:
        """Bring `values` (words, active) between zero and their caps, near to their start, and to unit length."""
        start = self._start
        change = values.clip(0, np.maximum(start.caps, start.values)) - start.values
        shrinkage = np.minimum(1, self._radius / (row_norms(change) + 1e-9))
        return fill(start.values + shrinkage[:, None] * change, start.caps)

    def codes(self) -> Array:
        """The codes (words, dims) as they are now."""
        codes = np.zeros((len(self._values), self._start.dims), np.float32)
        np.put_along_axis(codes, self._start.columns, self._values, axis=1)
        return codes
