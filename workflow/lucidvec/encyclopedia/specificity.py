"""Lexical specificity (Lafon 1980): -log10 of the hypergeometric tail, in logarithms so that it never underflows."""

from math import lgamma, log

import numpy as np

from lucidvec.arrays import Array
from lucidvec.kernels import kernel

THRESHOLD = 2  # P(X >= g) <= 0.01


@kernel
def _log_choose(n: float, k: float) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


@kernel
def specificity(size: float, sample: float, total: float, found: float) -> float:
    """Of a word that occurs `total` times in `size` tokens and `found` times, more than its share, in `sample`."""
    first = _log_choose(total, found) + _log_choose(size - total, sample - found) - _log_choose(size, sample)
    term = tail = 1.0  # as multiples of the first term
    while term > 1e-12 * tail and found < min(total, sample):
        term *= (total - found) * (sample - found) / ((found + 1) * (size - total - sample + found + 1))
        tail, found = tail + term, found + 1
    return -(first + log(tail)) / log(10)


@kernel
def most_specific(size: float, sample: float, totals: Array, found: Array, count: int) -> Array:
    """Positions of at most `count` significantly over-represented words, most specific first."""
    # The likelihood ratio is within a few units of the tail's logarithm and far cheaper, so it picks the contenders.
    rough = np.zeros(len(found))
    for w in range(len(found)):
        expected, rest = totals[w] * sample / size, totals[w] - found[w]
        if found[w] > expected:
            rough[w] = found[w] * log(found[w] / expected) + (rest * log(rest / (totals[w] - expected)) if rest else 0)
    cut = np.partition(rough, len(rough) - 4 * count)[-4 * count] if len(rough) > 4 * count else 0.0
    contenders = np.flatnonzero((rough >= cut) & (rough > 0))
    exact = np.array([specificity(size, sample, float(totals[w]), float(found[w])) for w in contenders])
    order = np.argsort(-exact, kind="mergesort")[:count]
    best: Array = contenders[order[exact[order] >= THRESHOLD]]
    return best
