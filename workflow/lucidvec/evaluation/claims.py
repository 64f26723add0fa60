"""Paired tests of the papers' claims, and of ours, corrected together by Holm's method."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from lucidvec.compute.arrays import Array
from lucidvec.evaluation.scores import Score, interval, resample, resampled_means
from lucidvec.evaluation.similarity import spearman

ALPHA = 0.05
MIN_UNITS = 10  # a bootstrap of fewer says little
MIN_STANDARD_ERROR = 1e-12  # keeps z finite when every resample gives the same gain
MARGINS = {"accuracy": 2.0, "spearman": 0.05}  # the largest loss that counts as little
INTERPRETABLE = "Sparse is more interpretable than its base"
CHEAP = "Sparse costs little downstream"
SECOND_ORDER = "Second order beats first"
BLEND = "The blend beats the mean of word vectors"
_CLAIMS_BY_METRIC = {"is_by_category": INTERPRETABLE, "accuracy": CHEAP}  # a sparse model against its base
_CLAIMS_BY_VARIANT = {"second_order": SECOND_ORDER, "blend": BLEND}  # a phrase system against the mean
Scored = tuple[str, int, Score]  # embedding, seed and score


@dataclass
class Comparison:
    """One test of a claim. `gain` is positive where the system is better than what it is compared with."""

    claim: str
    embedding: str
    seed: int
    task: str
    dataset: str
    metric: str
    gain: float
    low: float
    high: float
    n: int
    p: float
    p_holm: float = 1.0
    verdict: str = ""


class _Key(NamedTuple):
    """What tells a score from all others of an experiment."""

    embedding: str
    seed: int
    task: str
    dataset: str
    variant: str
    metric: str


class _Gain(NamedTuple):
    """By how much one score is better than another on the same items."""

    value: float
    resampled: Array  # its bootstrap distribution, shape (resamples,)
    units: int  # how many items, or clusters of them, were resampled


def judge_claims(scored: list[Scored], bases: dict[str, str]) -> list[Comparison]:
    """Test each claim wherever the scores allow it. `bases` names each sparse embedding's base."""
    comparisons = [_compare(claim, key, ours, theirs) for claim, key, ours, theirs in _pairs(scored, bases)]
    adjusted = holm(np.array([comparison.p for comparison in comparisons]))
    for comparison, p_holm in zip(comparisons, adjusted.tolist(), strict=True):
        comparison.p_holm = p_holm
        comparison.verdict = _verdict(comparison)
    return comparisons


def holm(p_values: Array) -> Array:
    """Holm's adjustment of m p-values, shape (m,): the i-th smallest becomes max_{j ≤ i} min((m − j + 1) p_j, 1)."""
    order = np.argsort(p_values)
    tests_left = np.arange(len(order), 0, -1)
    scaled = np.minimum(p_values[order] * tests_left, 1)
    adjusted = np.maximum.accumulate(scaled)
    return np.asarray(adjusted[np.argsort(order)])


def _pairs(scored: list[Scored], bases: dict[str, str]) -> Iterator[tuple[str, _Key, Score, Score]]:
    """Each claim that can be tested, with the key of the system's score, that score, and the reference's."""
    by_key = {
        _Key(embedding, seed, score.task, score.dataset, score.variant, score.metric): score
        for embedding, seed, score in scored
        if score.items
    }
    for key, score in by_key.items():
        if key.metric == "spearman":
            claim = CHEAP
            reference = key._replace(metric="spearman_base")
        elif key.metric in _CLAIMS_BY_METRIC and key.embedding in bases:
            claim = _CLAIMS_BY_METRIC[key.metric]
            reference = key._replace(embedding=bases[key.embedding])
        elif key.metric == "mean_rank" and key.variant in _CLAIMS_BY_VARIANT:
            claim = _CLAIMS_BY_VARIANT[key.variant]
            reference = key._replace(variant="mean")
        else:
            continue
        if reference in by_key:
            yield claim, key, score, by_key[reference]


def _compare(claim: str, key: _Key, ours: Score, theirs: Score) -> Comparison:
    """A two-sided test with z = (gain + margin) / bootstrap standard error. Only "costs little" has a margin."""
    gain = _correlation_gain(ours, theirs) if "cosines" in ours.items else _mean_gain(ours, theirs)
    standard_error = max(float(np.nanstd(gain.resampled)), MIN_STANDARD_ERROR)
    z = (gain.value + MARGINS.get(key.metric, 0)) / standard_error
    p = float(2 * ndtr(-abs(z))) if gain.units >= MIN_UNITS else 1.0
    low, high = interval(gain.resampled)
    return Comparison(
        claim, key.embedding, key.seed, key.task, key.dataset, key.metric, gain.value, low, high, ours.n, p
    )


def _correlation_gain(ours: Score, theirs: Score) -> _Gain:
    """The difference of two correlations with the same ratings."""
    our_cosines = np.array(ours.items["cosines"])
    their_cosines = np.array(theirs.items["cosines"])
    ratings = np.array(ours.items["ratings"])

    def difference(draws: Array) -> Array:
        return np.asarray(spearman(our_cosines, ratings, draws) - spearman(their_cosines, ratings, draws))

    value = (ours.value or 0) - (theirs.value or 0)
    return _Gain(value, resample(difference, len(ratings)), len(ratings))


def _mean_gain(ours: Score, theirs: Score) -> _Gain:
    """The mean difference over items. A lower rank is a gain."""
    sign = -1 if ours.metric == "mean_rank" else 1
    differences = sign * np.subtract(ours.items["values"], theirs.items["values"])
    clusters = np.array(ours.items.get("clusters", range(len(differences))))
    return _Gain(float(differences.mean()), resampled_means(differences, clusters), len(set(clusters)))


def _verdict(comparison: Comparison) -> str:
    """What a corrected test says of its claim."""
    if comparison.p_holm >= ALPHA:
        return "not settled"
    is_better = comparison.gain + MARGINS.get(comparison.metric, 0) > 0
    return "holds" if is_better else "does not hold"
