"""Beyond paper 2: a weighted blend of word alignment, subword vectors, spelling and second-order vectors.

Only the names of terms are indexed. Terms fall into two halves, and each half is scored with weights
learnt on the other, so no query is scored with weights that it or its term helped to choose.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from lucidvec.compute.arrays import Array, blocks, top_indices, unit_rows
from lucidvec.compute.threads import in_blas_threads
from lucidvec.embedding import Embedding
from lucidvec.phenotypes.similarity.matcher import SIGNALS, Matcher
from lucidvec.phenotypes.similarity.spelling import Spellings
from lucidvec.phenotypes.similarity.weights import Example, learn_weights
from lucidvec.phenotypes.similarity.word_vectors import WordVectors
from lucidvec.phenotypes.tasks import Scorer, Task
from lucidvec.phenotypes.vectors import SecondOrder

TRAINING_QUERIES = 1000  # per half
RIVALS, BYSTANDERS = 100, 100  # an example's wrong candidates: the likeliest, and a sample of the rest


class Blend:
    def __init__(self, embedding: Embedding, names: list[str], second_order: SecondOrder | None, seed: int) -> None:
        self._matcher, self._second_order, self._seed = Matcher(names, WordVectors(embedding)), second_order, seed
        self._linked_names = unit_rows(second_order.linked(names)) if second_order else np.zeros((len(names), 1))
        self._prior = np.array([*SIGNALS.values(), 0.0], np.float32)
        self._halves = np.random.default_rng(seed).permutation(len(names)) % 2
        self.weights: dict[tuple[str, int], Array] = {}  # by task, and by the half that they score

    def learn(self, task: Task, threads: int) -> None:
        for half in (0, 1):
            others = np.flatnonzero(self._halves[task.owners] != half)
            queries = np.random.default_rng(self._seed).permutation(others)[:TRAINING_QUERIES]
            parts = in_blas_threads(
                partial(self._examples, task), [queries[b] for b in blocks(len(queries), 250)], threads
            )
            self.weights[task.name, half] = learn_weights([example for part in parts for example in part], self._prior)

    def __call__(self, task: Task, queries: Array) -> Array:
        weights = (self.weights[task.name, half] for half in self._halves[task.owners[queries]])
        pairs = zip(weights, self._signals(task, queries), strict=True)
        return np.array([w[:-1] @ signals + w[-1] * linked for w, (signals, linked) in pairs])

    def _signals(self, task: Task, queries: Array) -> Iterator[tuple[Array, Array]]:
        texts = [task.queries[q] for q in queries]
        phrases = self._matcher.prepare(texts)
        linked = unit_rows(self._second_order.linked(texts)) if self._second_order else np.zeros((len(texts), 1))
        comparisons = self._matcher.compare(phrases, self._matcher.word_similarity(phrases))
        return zip((comparison.signals for comparison in comparisons), linked @ self._linked_names.T, strict=True)

    def _examples(self, task: Task, queries: Array) -> list[Example]:
        examples = []
        for query, (signals, linked) in zip(queries, self._signals(task, queries), strict=True):
            answers, is_rest = task.answers[query], np.ones(len(linked), bool)
            is_rest[[*answers, task.owners[query]]] = False
            rivals = top_indices(self._prior[:-1] @ signals, RIVALS)
            rivals = rivals[is_rest[rivals]]
            is_rest[rivals] = False
            rest = np.flatnonzero(is_rest)
            sample = np.random.default_rng([self._seed, query]).choice(rest, min(BYSTANDERS, len(rest)), replace=False)
            chosen = np.r_[answers, rivals, sample]
            multiplicity = np.r_[
                np.ones(len(answers) + len(rivals)), np.full(len(sample), len(rest) / BYSTANDERS).clip(1)
            ]
            examples.append(
                Example(np.vstack([signals[:, chosen], linked[chosen]]), np.isin(chosen, answers), multiplicity)
            )
        return examples


def trigram_scorer(names: list[str]) -> Scorer:
    """Plain character trigrams with TF-IDF, the baseline that needs no vectors."""
    spellings = Spellings(names)
    return lambda task, queries: spellings.cosines([task.queries[q] for q in queries])
