"""Paper 1's interpretability score (after Şenel et al. 2018), by both formulas, held out, and with controls."""

from pathlib import Path

import numpy as np

from lucidvec.categories.groups import Groups, is_held_out, read_groups
from lucidvec.compute.arrays import Array, unit_rows
from lucidvec.compute.progress import say
from lucidvec.embedding import Embedding, load
from lucidvec.evaluation.scores import Measure, Score, write_scores

METRICS = ("is_by_category", "is_by_dimension", "is_held_out")


def overlaps(unit: Array, groups: list[Array], gamma: int) -> Array:
    """Equation 6, as [end, category, dimension]: the percentage of a category's n words in the top gamma × n.

    End 0 is the top and 1 the bottom. A zero is at neither, and words tied at the cut share the places left.
    """
    ascending = np.sort(np.ascontiguousarray(unit.T), axis=1)
    places = np.array([min(gamma * len(group), len(unit)) for group in groups])
    result = np.zeros((2, len(groups), unit.shape[1]))
    for end, sign in enumerate((1, -1)):
        cuts = ascending[:, places - 1 if end else -places]
        left, right = (
            np.stack([np.searchsorted(values, cut, side) for values, cut in zip(ascending, cuts, strict=True)])
            for side in ("left", "right")
        )
        tied_share = (places - (left if end else len(unit) - right)) / (right - left)
        for c, group in enumerate(groups):
            values, cut = sign * unit[group], sign * cuts[:, c]
            inside = (values > cut) + (values == cut) * tied_share[:, c]
            result[end, c] = 100 * (inside * (values > 0)).mean(axis=0)
    return result


def held_out_scores(unit: Array, groups: list[Array], held_out: Array, gamma: int) -> Array:
    """Choose each category's dimension and end on one half of the vocabulary, and score it on the other."""
    split = [group for group in groups if held_out[group].any() and not held_out[group].all()]
    if not split:
        return np.zeros(0)

    def on(half: Array) -> Array:
        rows = np.cumsum(half) - 1
        return np.hstack(tuple(overlaps(unit[half], [rows[group[half[group]]] for group in split], gamma)))

    chosen, scored = on(~held_out), on(held_out)
    is_best = chosen == chosen.max(axis=1, keepdims=True)  # equally good choices are averaged
    scores: Array = (scored * is_best).sum(axis=1) / is_best.sum(axis=1)
    return scores


def score_interpretability(
    embedding: Embedding, sets: dict[str, Groups], gamma: int, seed: int, base: Embedding | None = None
) -> list[Score]:
    """`_chance` is for random vectors of this width; `_projection` for the base, projected at random to it."""
    rng, held_out = np.random.default_rng(seed), is_held_out(embedding.words)
    spaces = {"": embedding.matrix, "_chance": rng.standard_normal(embedding.matrix.shape, np.float32)}
    if base:
        spaces["_projection"] = base.matrix @ rng.standard_normal((base.dims, embedding.dims), np.float32)
    scores: list[Score] = []
    for dataset, named in sets.items():
        groups = [embedding.rows(words) for words in named.values()]
        coverage = len({row for group in groups for row in group}) / len(embedding)
        measure = Measure("interpretability", dataset, coverage)
        if not groups:
            say(f"{dataset}: no category has enough words in the vocabulary: left blank")
            scores += map(measure.blank, METRICS)
            continue
        for control, matrix in spaces.items():
            unit = unit_rows(matrix)
            values = {"is_held_out": held_out_scores(unit, groups, held_out, gamma)}
            if not embedding.metadata.get("supervised"):
                table = overlaps(unit, groups, gamma).max(axis=0)
                values = {"is_by_category": table.max(axis=1), "is_by_dimension": table.max(axis=0)} | values
            scores += [measure.mean(metric + control, items, keep=not control) for metric, items in values.items()]
    return scores


def evaluate_interpretability(
    embedding: Path,
    base: Path | None,
    categories: list[Path],
    out: Path,
    names: list[str],
    words: int,
    gamma: int,
    seed: int,
) -> None:
    """Dense and sparse models are compared on the same most frequent words."""
    sets = dict(zip(names, map(read_groups, categories), strict=True))
    dense_base = load(base, words) if base else None
    write_scores(score_interpretability(load(embedding, words), sets, gamma, seed, dense_base), out)
