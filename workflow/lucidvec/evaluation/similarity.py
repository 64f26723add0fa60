"""Spearman's correlation between cosines and people's ratings of word pairs."""

from functools import partial
from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array, unit_rows
from lucidvec.compute.progress import say
from lucidvec.embedding import Embedding, load
from lucidvec.evaluation.scores import Measure, Score, resample, write_scores
from lucidvec.io.tables import read_pairs
from lucidvec.settings import Layout

MIN_PAIRS = 3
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


def _cosines(embedding: Embedding, pairs: Pairs) -> Array:
    """The cosine of each pair of known words, shape (pairs,)."""
    first = unit_rows(embedding.matrix[[embedding.find(word) for word, _, _ in pairs]])
    second = unit_rows(embedding.matrix[[embedding.find(word) for _, word, _ in pairs]])
    cosines: Array = (first * second).sum(axis=1)
    return cosines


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


def evaluate_similarity(
    embedding: Path, base: Path | None, sources: list[Path], out: Path, names: list[str], layouts: list[Layout]
) -> None:
    """Write an embedding's scores on tables of pairs. `sources`, `names` and `layouts` have an entry for each."""
    model = load(embedding)
    dense_base = load(base) if base else None
    scores = []
    for name, source, layout in zip(names, sources, layouts, strict=True):
        scores += score_similarity(model, read_pairs(source, layout), name, dense_base)
    write_scores(scores, out)
