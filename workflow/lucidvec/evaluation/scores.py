"""A score is one row of one long table."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.io.files import read_json

COLUMNS = ("embedding", "seed", "task", "dataset", "variant", "metric", "value", "low", "high", "n", "coverage")
RESAMPLES = 1000


@dataclass
class Score:
    """`value` is None where there was nothing to measure. `items` keeps what a paired test needs."""

    task: str
    dataset: str
    variant: str
    metric: str
    value: float | None = None
    low: float | None = None
    high: float | None = None
    n: int = 0
    coverage: float = 0.0
    items: dict[str, list[Any]] = field(default_factory=dict)

    def cells(self) -> list[object]:
        """The columns from `task` on."""
        value, low, high = ("" if x is None else f"{x:.4f}" for x in (self.value, self.low, self.high))
        return [self.task, self.dataset, self.variant, self.metric, value, low, high, self.n, f"{self.coverage:.4f}"]


@dataclass(frozen=True)
class Measure:
    """Makes the scores of one task on one data set."""

    task: str
    dataset: str
    coverage: float

    def blank(self, metric: str, variant: str = "", n: int = 0) -> Score:
        return Score(self.task, self.dataset, variant, metric, n=n, coverage=self.coverage)

    def estimate(self, metric: str, value: float, resampled: Array, n: int, variant: str = "") -> Score:
        low, high = np.nanpercentile(resampled, [2.5, 97.5]).tolist()
        return Score(self.task, self.dataset, variant, metric, float(value), low, high, n, self.coverage)

    def mean(
        self, metric: str, values: Array, clusters: Array | None = None, variant: str = "", keep: bool = False
    ) -> Score:
        if not len(values):
            return self.blank(metric, variant)
        score = self.estimate(metric, values.mean(), resampled_means(values, clusters), len(values), variant)
        if keep:
            score.items = {"values": values.tolist()} | ({} if clusters is None else {"clusters": clusters.tolist()})
        return score


def resample(statistic: Callable[[Array], Array], count: int) -> Array:
    """Bootstrap a statistic of `count` units, given how often each is drawn: one row per resample."""
    return np.concatenate([statistic(draws) for draws in np.array_split(_draws(count), 10)])


@lru_cache(4)
def _draws(count: int) -> Array:
    rng = np.random.default_rng(0)
    return np.stack(
        [np.bincount(rng.integers(count, size=count), minlength=count).astype(np.uint8) for _ in range(RESAMPLES)]
    )


def resampled_means(values: Array, clusters: Array | None = None) -> Array:
    """Items of one cluster (the synonyms of a term, copies of a text) are drawn together."""
    units = np.arange(len(values)) if clusters is None else np.unique(clusters, return_inverse=True)[1]
    totals = np.stack([np.bincount(units, values), np.bincount(units)], axis=1)
    sums = resample(lambda draws: draws @ totals, len(totals))
    means: Array = sums[:, 0] / sums[:, 1]
    return means


def write_scores(scores: Iterable[Score], path: Path) -> None:
    path.write_text(json.dumps([vars(score) for score in scores]), encoding="utf-8")


def read_scores(path: Path) -> list[Score]:
    return [Score(**fields) for fields in read_json(path)]
