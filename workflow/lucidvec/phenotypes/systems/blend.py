"""Beyond paper 2: a weighted blend of word alignment, subword vectors, spelling and second-order vectors.

Only the names of terms are indexed. Terms fall into two halves, and each half is scored with weights
learnt on the other, so no query is scored with weights that it or its term helped to choose.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from lucidvec.compute.arrays import Array, blocks, top_indices, unit_rows
from lucidvec.compute.threads import in_blas_threads
from lucidvec.phenotypes.similarity.matcher import SIGNALS, Matcher
from lucidvec.phenotypes.similarity.weights import Example, learn_weights
from lucidvec.phenotypes.similarity.word_vectors import WordVectors
from lucidvec.phenotypes.systems.base import Materials
from lucidvec.phenotypes.systems.second_order import SecondOrder
from lucidvec.phenotypes.tasks import Scorer, Task, make_tasks

TRAINING_QUERIES = 1000  # per half
QUERIES_PER_BLOCK = 250
# A training example's wrong candidates: the likeliest, and a sample of the rest.
HARD_NEGATIVES = 100
SAMPLED_NEGATIVES = 100


class Blend:
    """A scorer, once it has learnt its weights for the task. The last weight is that of the second-order cosine."""

    def __init__(self, materials: Materials) -> None:
        names = materials.ontology.names
        self._seed = materials.seed
        self._matcher = Matcher(names, WordVectors(materials.embedding))
        self._second_order = SecondOrder(materials) if materials.representatives else None
        self._linked_names = self._linked(names)
        self._prior = np.array([*SIGNALS.values(), 0.0], np.float32)
        self._halves = np.random.default_rng(self._seed).permutation(len(names)) % 2
        self.weights: dict[tuple[str, int], Array] = {}  # by task, and by the half that they score

    def learn(self, task: Task, threads: int) -> None:
        """Learn the weights for each half of the terms, from the queries of the other."""
        for half in (0, 1):
            others = np.flatnonzero(self._halves[task.owners] != half)
            queries = np.random.default_rng(self._seed).permutation(others)[:TRAINING_QUERIES]
            batches = [queries[block] for block in blocks(len(queries), QUERIES_PER_BLOCK)]
            parts = in_blas_threads(partial(self._examples, task), batches, threads)
            examples = [example for part in parts for example in part]
            self.weights[task.name, half] = learn_weights(examples, self._prior)

    def __call__(self, task: Task, queries: Array) -> Array:
        scores = []
        for query, (signals, cosines) in zip(queries, self._signals(task, queries), strict=True):
            weights = self.weights[task.name, self._halves[task.owners[query]]]
            scores.append(weights[:-1] @ signals + weights[-1] * cosines)
        return np.array(scores)

    def _linked(self, phrases: list[str]) -> Array:
        """Unit second-order vectors, (phrases, dims); zeros if the run has no encyclopedia."""
        return unit_rows(self._second_order.linked(phrases)) if self._second_order else np.zeros((len(phrases), 1))

    def _signals(self, task: Task, queries: Array) -> Iterator[tuple[Array, Array]]:
        """For each query, the matcher's signals, (signals, terms), and the second-order cosines, (terms,)."""
        texts = task.texts(queries)
        phrases = self._matcher.prepare(texts)
        comparisons = self._matcher.compare(phrases, self._matcher.word_similarity(phrases))
        cosines = self._linked(texts) @ self._linked_names.T
        return zip((comparison.signals for comparison in comparisons), cosines, strict=True)

    def _examples(self, task: Task, queries: Array) -> list[Example]:
        signals = self._signals(task, queries)
        return [self._example(task, query, *found) for query, found in zip(queries, signals, strict=True)]

    def _example(self, task: Task, query: int, signals: Array, cosines: Array) -> Example:
        """A query's right answers and some wrong ones. A sampled one counts for all those that it stands for."""
        answers = task.answers[query]
        is_left = np.ones(len(cosines), bool)
        is_left[[*answers, task.owners[query]]] = False

        hard = top_indices(self._prior[:-1] @ signals, HARD_NEGATIVES)
        hard = hard[is_left[hard]]
        is_left[hard] = False

        rest = np.flatnonzero(is_left)
        rng = np.random.default_rng([self._seed, query])
        sampled = rng.choice(rest, min(SAMPLED_NEGATIVES, len(rest)), replace=False)
        stands_for = max(len(rest) / SAMPLED_NEGATIVES, 1.0)

        chosen = np.r_[answers, hard, sampled]
        multiplicity = np.r_[np.ones(len(answers) + len(hard)), np.full(len(sampled), stands_for)]
        return Example(np.vstack([signals[:, chosen], cosines[chosen]]), np.isin(chosen, answers), multiplicity)


def scorer(materials: Materials) -> Scorer:
    blend = Blend(materials)
    for task in make_tasks(materials.ontology):
        blend.learn(task, materials.threads)
    return blend
