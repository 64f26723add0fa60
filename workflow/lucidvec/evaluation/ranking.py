"""Ranks of the right terms, and paper 2's measures of them."""

import numpy as np

from lucidvec.compute.arrays import Array, blocks
from lucidvec.compute.threads import in_blas_threads
from lucidvec.evaluation.scores import Measure, Score, resample
from lucidvec.phenotypes.tasks import Scorer, Task

TIE = np.float32(1e-6)  # equal vectors can differ by this much after rounding
BLOCK = 256


def rank_answers(task: Task, scorer: Scorer, threads: int) -> Array:
    """The rank of each query's best answer, found by counting, with no sort. Ties share their mean rank."""

    def rank_block(block: slice) -> Array:
        queries = np.arange(block.start, block.stop)
        scores = scorer(task, queries)
        task.hide_owners(scores, queries)
        ranks = np.zeros(len(queries))
        for at, (row, answers) in enumerate(zip(scores, task.answers[block], strict=True)):
            best = row[answers].max()
            above, level = np.count_nonzero(row > best + TIE), np.count_nonzero(row >= best - TIE)
            ranks[at] = (above + 1 + level) / 2
        return ranks

    return np.concatenate([np.zeros(0), *in_blas_threads(rank_block, blocks(len(task.queries), BLOCK), threads)])


def score_ranks(ranks: Array, task: Task, dataset: str, variant: str, coverage: float) -> list[Score]:
    """Intervals are by term, since a term's synonyms are alike."""
    measure = Measure(task.name, dataset, coverage)
    if not (len(ranks) and coverage):
        return [measure.blank(metric, variant) for metric in ("mean_rank", "median_rank", "first_match")]
    order = np.argsort(ranks)
    terms = np.unique(task.owners, return_inverse=True)[1][order]

    def medians(draws: Array) -> Array:
        seen = draws[:, terms].cumsum(axis=1, dtype=np.int32)
        lower, upper = ((2 * seen >= seen[:, -1:] + shift).argmax(axis=1) for shift in (0, 1))
        middle: Array = (ranks[order[lower]] + ranks[order[upper]]) / 2
        return middle

    per_query = {
        "first_match": 100.0 * (ranks == 1),
        "recall_at_5": 100.0 * (ranks <= 5),
        "recall_at_10": 100.0 * (ranks <= 10),
        "mean_reciprocal_rank": 1 / ranks,
    }
    return [
        measure.mean("mean_rank", ranks, task.owners, variant, keep=True),
        measure.estimate(
            "median_rank", float(np.median(ranks)), resample(medians, terms.max() + 1), len(ranks), variant
        ),
        *(measure.mean(metric, values, task.owners, variant) for metric, values in per_query.items()),
    ]
