"""Lexical specificity (Lafon 1980): -log10 of the hypergeometric tail, in logarithms so that it never underflows."""

from math import lgamma, log

import numpy as np
from scipy.special import rel_entr

from lucidvec.compute.arrays import Array, top_indices
from lucidvec.compute.kernels import kernel
from lucidvec.embedding.tokenise import STOP_WORDS

THRESHOLD = 2  # the least specificity that counts: P(X >= found) <= 0.01
CONTENDERS_PER_WORD = 4  # how many words have their exact specificity computed, for each that is asked for


def is_content_word(word: str) -> bool:
    """Whether a word may represent a text: stop words and single letters may not."""
    return word not in STOP_WORDS and len(word) > 1


@kernel
def _log_choose(n: float, k: float) -> float:
    """The natural logarithm of the binomial coefficient C(n, k)."""
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


@kernel
def specificity(size: float, sample: float, total: float, found: float) -> float:
    """-log10 P(X >= found), for a word that occurs `total` times in `size` tokens and `found` times in a `sample`.

    P(X = k) = C(total, k) C(size - total, sample - k) / C(size, sample). `found` must be above the word's expected
    count, so that the terms fall and their sum can stop early.
    """
    log_first = _log_choose(total, found) + _log_choose(size - total, sample - found) - _log_choose(size, sample)
    # P(X = k) and the sum up to k, as multiples of the first term.
    term = 1.0
    tail = 1.0
    k = found
    while term > 1e-12 * tail and k < min(total, sample):
        term *= (total - k) * (sample - k) / ((k + 1) * (size - total - sample + k + 1))  # P(X = k + 1) / P(X = k)
        tail += term
        k += 1
    return -(log_first + log(tail)) / log(10)


@kernel
def _specificities(size: float, sample: float, totals: Array, found: Array, out: Array) -> None:
    """Write each word's `specificity` into `out`. All three arrays are [word]."""
    for word in range(len(out)):
        out[word] = specificity(size, sample, totals[word], found[word])


def most_specific(size: float, sample: float, totals: Array, found: Array, count: int) -> Array:
    """Positions of at most `count` significantly over-represented words, most specific first.

    `totals` [word] are their counts in all `size` tokens, and `found` [word] those in a `sample` of the tokens.

    >>> most_specific(1e6, 1e3, totals=np.array([5000, 40, 30]), found=np.array([6, 10, 20]), count=5).tolist()
    [2, 1]
    """
    frequent = np.flatnonzero(found > totals * sample / size)
    totals = totals[frequent].astype(float)
    found = found[frequent].astype(float)
    # The likelihood ratio is within a few units of the tail's logarithm and far cheaper, so it picks the contenders.
    expected = totals * sample / size
    log_likelihood_ratio = rel_entr(found, expected) + rel_entr(totals - found, totals - expected)
    contenders = top_indices(log_likelihood_ratio, CONTENDERS_PER_WORD * count)

    exact = np.empty(len(contenders))
    _specificities(size, sample, totals[contenders], found[contenders], exact)
    best = top_indices(exact, count)
    significant = best[exact[best] >= THRESHOLD]
    return frequent[contenders[significant]]
