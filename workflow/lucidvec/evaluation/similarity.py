"""Spearman's correlation between cosines and people's ratings of word pairs."""

from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array, unit_rows
from lucidvec.compute.progress import say
from lucidvec.embedding import Embedding, load
from lucidvec.evaluation.scores import Measure, Score, resample, write_scores
from lucidvec.io.tables import read_pairs
from lucidvec.settings import Layout

MIN_PAIRS = 3
Pairs = list[tuple[str, str, float]]


def spearman(first: Array, second: Array, draws: Array) -> Array:
    """For each row of `draws`, the correlation when each item is taken that many times. NaN if undefined."""
    weights = draws.astype(np.float64)

    def centred_ranks(values: Array) -> Array:
        order = np.argsort(values)
        _, starts, tie = np.unique(values[order], return_index=True, return_inverse=True)
        sizes = np.add.reduceat(weights[:, order], starts, axis=1)
        ranks = sizes.cumsum(axis=1) - sizes / 2 - weights.sum(axis=1, keepdims=True) / 2
        placed: Array = ranks[:, tie[np.argsort(order)]]
        return placed

    x, y = centred_ranks(first), centred_ranks(second)
    with np.errstate(invalid="ignore"):
        correlation: Array = (weights * x * y).sum(1) / np.sqrt((weights * x * x).sum(1) * (weights * y * y).sum(1))
    return correlation


def _cosines(embedding: Embedding, pairs: Pairs) -> Array:
    first, second = (
        unit_rows(embedding.matrix[[embedding.find(word) for word in side]])
        for side in list(zip(*pairs, strict=True))[:2]
    )
    cosines: Array = (first * second).sum(axis=1)
    return cosines


def score_similarity(embedding: Embedding, pairs: Pairs, dataset: str, base: Embedding | None = None) -> list[Score]:
    """Over the pairs whose words are both known. A sparse model's base is scored on those same pairs."""
    known = [pair for pair in pairs if pair[0] in embedding and pair[1] in embedding]
    measure, ratings = Measure("similarity", dataset, len(known) / len(pairs)), np.array([pair[2] for pair in known])

    def score(metric: str, model: Embedding) -> Score:
        cosines = _cosines(model, known) if len(known) >= MIN_PAIRS else np.zeros(0)
        if len(set(cosines)) < 2 or len(set(ratings)) < 2:
            say(
                f"{dataset}: {len(known)} of {len(pairs)} pairs are in the vocabulary, too few or all alike: left blank"
            )
            return measure.blank(metric, n=len(known))
        value = spearman(cosines, ratings, np.ones((1, len(known))))[0]
        result = measure.estimate(
            metric, value, resample(lambda d: spearman(cosines, ratings, d), len(known)), len(known)
        )
        result.items = {"cosines": cosines.tolist(), "ratings": ratings.tolist()}
        return result

    return [score("spearman", embedding), *([score("spearman_base", base)] if base else [])]


def evaluate_similarity(
    embedding: Path, base: Path | None, sources: list[Path], out: Path, names: list[str], layouts: list[Layout]
) -> None:
    model, dense_base = load(embedding), load(base) if base else None
    sets = ((name, read_pairs(source, layout)) for name, source, layout in zip(names, sources, layouts, strict=True))
    write_scores([score for name, pairs in sets for score in score_similarity(model, pairs, name, dense_base)], out)
