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
from lucidvec.phenotypes.similarity.exhaustive import PRODUCT_SIGNALS, add_scores, products
from lucidvec.phenotypes.similarity.generality import GENERALITY_SIGNALS, generality
from lucidvec.phenotypes.similarity.matcher import SIGNALS, Comparison, Matcher
from lucidvec.phenotypes.similarity.weights import Example, learn_weights
from lucidvec.phenotypes.similarity.word_vectors import WordVectors
from lucidvec.phenotypes.systems.base import Materials
from lucidvec.phenotypes.systems.second_order import SecondOrder
from lucidvec.phenotypes.tasks import Scorer, Task, make_tasks

TRAINING_QUERIES = 2000  # per half
QUERIES_PER_BLOCK = 500
# A training example's wrong candidates: the likeliest, and a sample of the rest.
HARD_NEGATIVES = 100
SAMPLED_NEGATIVES = 100
NAMES_PER_BLOCK = 1000
SHORTLIST = 40  # of the names that may be a term's nearest
SIGNAL_GROUP_ENDS = np.cumsum([len(SIGNALS), PRODUCT_SIGNALS, GENERALITY_SIGNALS])  # the second-order cosine is last


class _WordVectors(WordVectors):
    """A word's vector by its spelling, together with its second-order one if the run has an encyclopedia."""

    def __init__(self, embedding: Embedding, second_order: SecondOrder | None) -> None:
        super().__init__(embedding)
        self._second_order = second_order.word_vectors if second_order and second_order.is_whitened else {}

    def __call__(self, words: list[str]) -> Array:
        vectors = super().__call__(words)
        if not self._second_order:
            return vectors
        return unit_rows(vectors + np.reshape([self._second_order[word] for word in words], vectors.shape))


class Blend:
    """A scorer, once it has learnt its weights for the task.

    It weighs the matcher's signals, some products of those, the term's generality and the second-order cosine.
    """

    def __init__(self, materials: Materials) -> None:
        self._names = materials.ontology.names
        self._seed = materials.seed
        self._second_order = SecondOrder(materials) if materials.representatives else None
        self._matcher = Matcher(self._names, _WordVectors(materials.embedding, self._second_order))
        self._generality = generality(self._matcher.targets)
        self._name_vectors = self._phrase_vectors(self._names)
        self._prior = np.zeros(SIGNAL_GROUP_ENDS[-1] + 1, np.float32)
        self._prior[: len(SIGNALS)] = list(SIGNALS.values())
        self._halves = np.random.default_rng(self._seed).permutation(len(self._names)) % 2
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
        scores = np.empty((len(queries), len(self._names)), np.float32)
        for half in (0, 1):
            is_of_half = self._halves[task.owners[queries]] == half
            if is_of_half.any():
                scores[is_of_half] = self.scores(task.texts(queries[is_of_half]), self.weights[task.name, half])
        return scores

    def scores(self, texts: list[str], weights: Array) -> Array:
        """The weighted sum of each text's signals against all the names, (texts, terms)."""
        of_matcher, of_products, of_generality, of_cosine = np.split(weights, SIGNAL_GROUP_ENDS)
        scores: Array = (of_cosine * self._phrase_vectors(texts)) @ self._name_vectors.T
        scores += of_generality @ self._generality
        add_scores(self._matcher, self._matcher.prepare(texts), of_matcher, of_products, scores)
        return scores

    def signals(self, texts: list[str], shortlist: int | list[Array]) -> Iterator[Comparison]:
        """Each text's signals against a shortlist of the names, as for `Matcher.compare`."""
        phrases = self._matcher.prepare(texts)
        comparisons = self._matcher.compare(phrases, self._matcher.word_similarity(phrases), shortlist)
        for vector, comparison in zip(self._phrase_vectors(texts), comparisons, strict=True):
            rows = comparison.targets
            matched = comparison.signals
            signals = [matched, products(matched), self._generality[:, rows], self._name_vectors[rows] @ vector]
            yield Comparison(rows, np.vstack(signals))

    def nearest(self, count: int) -> Iterator[list[int]]:
        """For each name, the rows of the `count` likest names, by the weights that were learnt on synonyms."""
        weights = (self.weights["synonym", 0] + self.weights["synonym", 1]) / 2
        for block in blocks(len(self._names), NAMES_PER_BLOCK):
            for found in self.signals(self._names[block], SHORTLIST):
                yield found.targets[np.argsort(-weights @ found.signals, kind="stable")[:count]].tolist()

    def _phrase_vectors(self, phrases: list[str]) -> Array:
        """Unit second-order vectors, (phrases, dims); zeros if the run has no encyclopedia."""
        return self._second_order(phrases) if self._second_order else np.zeros((len(phrases), 1), np.float32)

    def _examples(self, task: Task, queries: Array) -> list[Example]:
        texts = task.texts(queries)
        by_prior = self.scores(texts, self._prior)
        candidates = [self._candidates(task, query, scores) for query, scores in zip(queries, by_prior, strict=True)]
        comparisons = self.signals(texts, [rows for rows, _ in candidates])
        return [
            Example(found.signals, np.isin(rows, task.answers[query]), multiplicity)
            for query, found, (rows, multiplicity) in zip(queries, comparisons, candidates, strict=True)
        ]

    def _candidates(self, task: Task, query: int, scores: Array) -> tuple[Array, Array]:
        """A query's right answers and some wrong ones, given its `scores` (terms,), and how many each stands for."""
        answers = task.answers[query]
        is_left = np.ones(len(self._names), bool)
        is_left[[*answers, task.owners[query]]] = False

        hard = top_indices(scores, HARD_NEGATIVES)
        hard = hard[is_left[hard]]
        is_left[hard] = False

        rest = np.flatnonzero(is_left)
        rng = np.random.default_rng([self._seed, query])
        sampled = rng.choice(rest, min(SAMPLED_NEGATIVES, len(rest)), replace=False)
        stands_for = max(len(rest) / SAMPLED_NEGATIVES, 1.0)

        multiplicity = np.r_[np.ones(len(answers) + len(hard)), np.full(len(sampled), stands_for)]
        return np.r_[answers, hard, sampled], multiplicity


def scorer(materials: Materials) -> Scorer:
    blend = Blend(materials)
    for task in make_tasks(materials.ontology):
        blend.learn(task, materials.threads)
    return blend


def nearest(materials: Materials, count: int) -> Iterator[list[int]]:
    """For each name, the rows of the `count` likest names."""
    blend = Blend(materials)
    synonyms, _ = make_tasks(materials.ontology)
    blend.learn(synonyms, materials.threads)
    return blend.nearest(count)
