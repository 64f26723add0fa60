"""Lexical specificity (Lafon 1980): -log10 of the hypergeometric tail, in logarithms so that it never underflows."""

from math import lgamma, log

import numpy as np
from scipy.special import rel_entr

from lucidvec.compute.arrays import Array, top_indices
from lucidvec.compute.kernels import kernel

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
def _specificities(size: float, sample: float, totals: Array, found: Array, out: Array) -> None:
    for word in range(len(out)):
        out[word] = specificity(size, sample, totals[word], found[word])


def most_specific(size: float, sample: float, totals: Array, found: Array, count: int) -> Array:
    """Positions of at most `count` significantly over-represented words, most specific first."""
    frequent = np.flatnonzero(found > totals * sample / size)
    totals, found = totals[frequent].astype(float), found[frequent].astype(float)
    # The likelihood ratio is within a few units of the tail's logarithm and far cheaper, so it picks the contenders.
    expected = totals * sample / size
    contenders = top_indices(rel_entr(found, expected) + rel_entr(totals - found, totals - expected), 4 * count)
    _specificities(size, sample, totals[contenders], found[contenders], exact := np.empty(len(contenders)))
    best = top_indices(exact, count)
    return frequent[contenders[best[exact[best] >= THRESHOLD]]]
