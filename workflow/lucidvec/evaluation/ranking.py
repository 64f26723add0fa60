"""Ranks of the right terms, and paper 2's measures of them."""

import numpy as np

from lucidvec.compute.arrays import Array, blocks
from lucidvec.compute.threads import in_blas_threads
from lucidvec.evaluation.scores import Measure, Score, resample
from lucidvec.phenotypes.tasks import Scorer, Task

TIE = np.float32(1e-6)  # equal vectors can differ by this much after rounding
BLOCK_SCORES = 20_000_000  # held at once by a thread: a block of queries against all terms


def rank_answers(task: Task, scorer: Scorer, threads: int) -> Array:
    """The rank of each query's best answer, shape (queries,). Ties share their mean rank.

    Ranks are found by counting, with no sort.
    """

    def rank_block(block: slice) -> Array:
        """The ranks for a block of the queries."""
        queries = np.arange(block.start, block.stop)
        scores = scorer(task, queries)  # (queries, terms)
        task.hide_owners(scores, queries)
        ranks = np.zeros(len(queries))
        for at, (row, answers) in enumerate(zip(scores, task.answers[block], strict=True)):
            best = row[answers].max()
            first_tied_rank = np.count_nonzero(row > best + TIE) + 1
            last_tied_rank = np.count_nonzero(row >= best - TIE)
            ranks[at] = (first_tied_rank + last_tied_rank) / 2
        return ranks

    terms = 1 + int(task.owners.max(initial=0))  # near enough
    ranked_blocks = in_blas_threads(rank_block, blocks(len(task.queries), 1 + BLOCK_SCORES // terms), threads)
    return np.concatenate([np.zeros(0), *ranked_blocks])  # a task may have no queries


def score_ranks(ranks: Array, task: Task, dataset: str, variant: str, coverage: float) -> list[Score]:
    """Summarise `ranks`, shape (queries,). Intervals resample terms, since a term's synonyms are alike."""
    measure = Measure(task.name, dataset, coverage)
    if not (len(ranks) and coverage):
        return [measure.blank(metric, variant) for metric in ("mean_rank", "median_rank", "first_match")]
    medians = _resampled_medians(ranks, task.owners)
    per_query = {
        "first_match": 100.0 * (ranks == 1),
        "recall_at_5": 100.0 * (ranks <= 5),
        "recall_at_10": 100.0 * (ranks <= 10),
        "mean_reciprocal_rank": 1 / ranks,
    }
    return [
        measure.mean("mean_rank", ranks, task.owners, variant, keep=True),
        measure.estimate("median_rank", float(np.median(ranks)), medians, len(ranks), variant),
        *(measure.mean(metric, values, task.owners, variant) for metric, values in per_query.items()),
    ]


def _resampled_medians(ranks: Array, clusters: Array) -> Array:
    """The bootstrap distribution of the median of `ranks`, drawing whole `clusters`. Both have shape (queries,)."""
    order = np.argsort(ranks)
    sorted_ranks = ranks[order]
    units = np.unique(clusters, return_inverse=True)[1][order]

    def medians(draws: Array) -> Array:
        """The median rank in each resample. `draws` has shape (batch, clusters)."""
        drawn_so_far = draws[:, units].cumsum(axis=1, dtype=np.int32)  # (batch, queries)
        total = drawn_so_far[:, -1:]
        lower_middle = (2 * drawn_so_far >= total).argmax(axis=1)
        upper_middle = (2 * drawn_so_far > total).argmax(axis=1)
        middle: Array = (sorted_ranks[lower_middle] + sorted_ranks[upper_middle]) / 2
        return middle

    return resample(medians, units.max() + 1)
