"""Paired tests of the papers' claims, and of ours, corrected together by Holm's method."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from lucidvec.compute.arrays import Array
from lucidvec.evaluation.scores import Score, resample, resampled_means
from lucidvec.evaluation.similarity import spearman

ALPHA = 0.05
MIN_UNITS = 10  # a bootstrap of fewer says little
MARGINS = {"accuracy": 2.0, "spearman": 0.05}  # the largest loss that counts as little
INTERPRETABLE = "Sparse is more interpretable than its base"
CHEAP = "Sparse costs little downstream"
SECOND_ORDER = "Second order beats first"
BLEND = "The blend beats the mean of word vectors"
Scored = tuple[str, int, Score]  # embedding, seed and score


@dataclass
class Comparison:
    """`gain` is positive where the system is better than what it is compared with."""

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


def _paired(ours: Score, theirs: Score) -> tuple[float, Array, int]:
    """The gain, its bootstrap distribution over the items that both were scored on, and the number of units."""
    if "cosines" in ours.items:
        first, second, ratings = (
            np.array(v) for v in (ours.items["cosines"], theirs.items["cosines"], ours.items["ratings"])
        )
        gains = resample(lambda draws: spearman(first, ratings, draws) - spearman(second, ratings, draws), len(ratings))
        return (ours.value or 0) - (theirs.value or 0), gains, len(ratings)
    differences = np.subtract(ours.items["values"], theirs.items["values"]) * (-1 if ours.metric == "mean_rank" else 1)
    clusters = np.array(ours.items.get("clusters", range(len(differences))))
    return float(differences.mean()), resampled_means(differences, clusters), len(set(clusters))


def _pairs(scored: list[Scored], bases: dict[str, str]) -> Iterator[tuple[str, str, int, Score, Score]]:
    found = {(name, seed, s.task, s.dataset, s.variant, s.metric): s for name, seed, s in scored if s.items}
    for (name, seed, task, dataset, variant, metric), score in found.items():
        if metric == "spearman":
            claim, other = CHEAP, (name, seed, task, dataset, variant, "spearman_base")
        elif metric in ("is_by_category", "accuracy") and name in bases:
            claim, other = (
                CHEAP if metric == "accuracy" else INTERPRETABLE,
                (bases[name], seed, task, dataset, variant, metric),
            )
        elif metric == "mean_rank" and variant in ("second_order", "blend"):
            claim, other = BLEND if variant == "blend" else SECOND_ORDER, (name, seed, task, dataset, "mean", metric)
        else:
            continue
        if other in found:
            yield claim, name, seed, score, found[other]


def holm(p_values: Array) -> Array:
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(np.minimum(p_values[order] * np.arange(len(order), 0, -1), 1))
    return np.asarray(adjusted[np.argsort(order)])


def judge_claims(scored: list[Scored], bases: dict[str, str]) -> list[Comparison]:
    """Each test is two-sided, against no gain; or for "costs little", against a loss of the margin."""
    comparisons = []
    for claim, name, seed, ours, theirs in _pairs(scored, bases):
        gain, gains, units = _paired(ours, theirs)
        z = (gain + MARGINS.get(ours.metric, 0)) / max(float(np.nanstd(gains)), 1e-12)
        low, high = np.nanpercentile(gains, [2.5, 97.5]).tolist()
        p = float(2 * ndtr(-abs(z))) if units >= MIN_UNITS else 1.0
        comparisons.append(
            Comparison(claim, name, seed, ours.task, ours.dataset, ours.metric, gain, low, high, ours.n, p)
        )
    for comparison, adjusted in zip(comparisons, holm(np.array([c.p for c in comparisons])).tolist(), strict=True):
        is_better = comparison.gain + MARGINS.get(comparison.metric, 0) > 0
        comparison.p_holm = adjusted
        comparison.verdict = "not settled" if adjusted >= ALPHA else "holds" if is_better else "does not hold"
    return comparisons
