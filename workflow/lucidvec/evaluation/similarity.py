"""Spearman's correlation between cosines and people's ratings of word pairs."""

from functools import partial
from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array, top_indices, unit_rows
from lucidvec.compute.progress import say
from lucidvec.embedding import Embedding, load
from lucidvec.evaluation.scores import RESAMPLES, Measure, Score, resample, write_scores
from lucidvec.io.tables import read_pairs
from lucidvec.settings import Layout

MIN_PAIRS = 3
STRONGEST = 10  # the dimensions that `top10` leaves each word
Pairs = list[tuple[str, str, float]]  # word, word and rating


def spearman(first: Array, second: Array, draws: Array) -> Array:
    """Spearman's correlation of two arrays of shape (items,), for each row of `draws`, shape (resamples, items).

    A row says how many times w each item is taken. With x and y the centred ranks in that resample,
    ρ = Σ w x y / √(Σ w x² · Σ w y²). The result has shape (resamples,), and is NaN where x or y is constant.
    """
    weights = draws.astype(np.float64)
    x = _centred_ranks(first, weights)
    y = _centred_ranks(second, weights)
    covariance = (weights * x * y).sum(axis=1)
    x_variance = (weights * x * x).sum(axis=1)
    y_variance = (weights * y * y).sum(axis=1)
    with np.errstate(invalid="ignore"):
        correlation: Array = covariance / np.sqrt(x_variance * y_variance)
    return correlation


def _centred_ranks(values: Array, weights: Array) -> Array:
    """Each item's rank less the mean rank, in each resample. Ties share their mean rank.

    `values` has shape (items,). `weights` and the result have shape (resamples, items).
    """
    order = np.argsort(values)
    _, tie_starts, tie_of_sorted = np.unique(values[order], return_index=True, return_inverse=True)
    tie_sizes = np.add.reduceat(weights[:, order], tie_starts, axis=1)  # (resamples, distinct values)
    tie_middles = tie_sizes.cumsum(axis=1) - tie_sizes / 2
    centred = tie_middles - weights.sum(axis=1, keepdims=True) / 2
    tie_of_item = tie_of_sorted[np.argsort(order)]
    ranks: Array = centred[:, tie_of_item]
    return ranks


def _cosines(embedding: Embedding, pairs: Pairs, strongest: int | None = None) -> Array:
    """The cosine of each pair of known words, shape (pairs,); optionally from each word's `strongest` values alone."""
    first = _unit_vectors(embedding, [word for word, _, _ in pairs], strongest)
    second = _unit_vectors(embedding, [word for _, word, _ in pairs], strongest)
    cosines: Array = (first * second).sum(axis=1)
    return cosines


def _unit_vectors(embedding: Embedding, words: list[str], strongest: int | None) -> Array:
    vectors = unit_rows(embedding.matrix[[embedding.find(word) for word in words]])
    if strongest is None:
        return vectors
    is_kept = np.zeros(vectors.shape, bool)
    np.put_along_axis(is_kept, top_indices(np.abs(vectors), strongest), True, axis=1)
    return unit_rows(vectors * is_kept)


def score_similarity(embedding: Embedding, pairs: Pairs, dataset: str, base: Embedding | None = None) -> list[Score]:
    """Score the pairs whose words are both known. A sparse model's base is scored on those same pairs."""
    known = [(first, second, rating) for first, second, rating in pairs if first in embedding and second in embedding]
    ratings = np.array([rating for _, _, rating in known])
    measure = Measure("similarity", dataset, len(known) / len(pairs))

    def score(metric: str, model: Embedding) -> Score:
        """One model's correlation on the known pairs, or a blank if it is undefined."""
        cosines = _cosines(model, known) if len(known) >= MIN_PAIRS else np.zeros(0)
        if len(set(cosines)) < 2 or len(set(ratings)) < 2:
            found = f"{len(known)} of {len(pairs)} pairs are in the vocabulary"
            say(f"{dataset}: {found}, too few or all alike: left blank")
            return measure.blank(metric, n=len(known))
        correlation = partial(spearman, cosines, ratings)
        each_pair_once = np.ones((1, len(known)))
        result = measure.estimate(metric, correlation(each_pair_once)[0], resample(correlation, len(known)), len(known))
        result.items = {"cosines": cosines.tolist(), "ratings": ratings.tolist()}
        return result

    scores = [score("spearman", embedding)]
    if base:
        scores.append(score("spearman_base", base))
    return scores


def score_kept(embedding: Embedding, datasets: list[Pairs], base: Embedding) -> list[Score]:
    """Score the percentage of the base's word similarity that is `kept`, and that the `top10` dimensions keep alone.

    Each is the mean correlation over the data sets, divided by the base's on the same pairs.
    """
    known = [[pair for pair in pairs if pair[0] in embedding and pair[1] in embedding] for pairs in datasets]
    known = [pairs for pairs in known if len(pairs) >= MIN_PAIRS and len({rating for _, _, rating in pairs}) > 1]
    count = sum(map(len, known))
    measure = Measure("explanations", "", count / sum(map(len, datasets)))
    of_base = _summed_correlations(base, known)
    if not of_base[0] > 0:
        return [measure.blank(metric, n=count) for metric in ("kept", "top10")]
    scores = []
    for metric, strongest in (("kept", None), ("top10", STRONGEST)):
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = 100 * _summed_correlations(embedding, known, strongest) / of_base
        scores.append(measure.estimate(metric, shares[0], shares[1:], count))
    return [*scores, measure.exact("top10_chance", 0.0, count)]


def _summed_correlations(embedding: Embedding, datasets: list[Pairs], strongest: int | None = None) -> Array:
    """The sum of the data sets' correlations, on all pairs and then on each resample, shape (1 + resamples,)."""
    total = np.zeros(1 + RESAMPLES)
    for pairs in datasets:
        ratings = np.array([rating for _, _, rating in pairs])
        correlation = partial(spearman, _cosines(embedding, pairs, strongest), ratings)
        each_pair_once = np.ones((1, len(pairs)))
        total += np.nan_to_num(np.r_[correlation(each_pair_once), resample(correlation, len(pairs))])
    return total


def evaluate_similarity(
    embedding: Path, base: Path | None, sources: list[Path], out: Path, names: list[str], layouts: list[Layout]
) -> None:
    """Write an embedding's scores on tables of pairs. `sources`, `names` and `layouts` have an entry for each."""
    model = load(embedding)
    dense_base = load(base) if base else None
    datasets = [read_pairs(source, layout) for source, layout in zip(sources, layouts, strict=True)]
    scores = []
    for name, pairs in zip(names, datasets, strict=True):
        scores += score_similarity(model, pairs, name, dense_base)
    write_scores(scores + score_kept(model, datasets, dense_base or model), out)
