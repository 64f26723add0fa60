"""The signals by which a phrase is compared with a fixed list of target phrases."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log

import numpy as np
from scipy import sparse

from lucidvec.compute.arrays import Array, Matrix, blocks, unit_rows
from lucidvec.phenotypes.similarity import normalise
from lucidvec.phenotypes.similarity.alignment import align, compare_choices
from lucidvec.phenotypes.similarity.shortlist import best_of
from lucidvec.phenotypes.similarity.spelling import Spellings
from lucidvec.phenotypes.similarity.word_vectors import WordVectors

# Each signal, with its weight where there is nothing to learn one from.
SIGNALS = {
    "query_covered": 2, "query_covered_squared": 2, "target_covered": 2, "target_covered_squared": 2,
    "query_gloss_covered": 2, "query_gloss_covered_squared": 2,
    "target_gloss_covered": 2, "target_gloss_covered_squared": 2,
    "conflicts": -1, "agreements": 0, "mean_vector": 12, "trigrams": 3, "hubness": -4, "target_length": 0,
}  # fmt: skip
HUB_NEIGHBOURS, HUB_SAMPLE = 10, 8000
BLOCK_ROWS = 500
Equivalents = dict[str, dict[str, float]]


@dataclass
class Phrases:
    """`literal` and `glossed` give each phrase's share of weight on each of `words`, heaviest first."""

    words: list[str]
    literal: Matrix
    glossed: Matrix
    spelt: list[str]
    choices: Array
    word_vectors: Array
    vectors: Array


@dataclass
class Comparison:
    targets: Array
    signals: Array  # [signal, target]


class Matcher:
    def __init__(
        self,
        targets: list[str],
        word_vectors: WordVectors,
        equivalents: Equivalents | None = None,
        descriptions: Sequence[str] = (),
    ) -> None:
        """`descriptions` are longer texts to align phrases with, in the same columns as the targets."""
        self._word_vectors, self.equivalents = word_vectors, equivalents or {}
        split = normalise.split(targets)
        frequency = Counter(word for words in split for word in {*words, *_glossed(words)})
        self._idf = {word: log(1 + len(targets) / count) for word, count in frequency.items()}
        self._rarest = log(1 + len(targets))
        self.targets, self.descriptions = self._prepare(
            split, [_glossed(words) for words in normalise.split(descriptions)]
        )
        self._columns = {word: column for column, word in enumerate(self.targets.words)}
        self._trigrams, self._word_spellings = Spellings(self.targets.spelt), Spellings(self.targets.words, 2, 4)
        self.hubness = self._hubness()
        self._lengths = np.log1p(np.diff(self.targets.glossed.indptr), dtype=np.float32)

    def prepare(self, phrases: list[str]) -> Phrases:
        return self._prepare(normalise.split(phrases), [])[0]

    def _prepare(self, split: list[list[str]], described: list[list[str]]) -> tuple[Phrases, Matrix]:
        glossed = [_glossed(words) for words in split]
        columns = {
            word: at for at, word in enumerate(dict.fromkeys(w for words in split + glossed + described for w in words))
        }
        idf = np.array([self._idf.get(word, self._rarest) for word in columns], np.float32)

        def shares(phrases: list[list[str]]) -> Matrix:
            distinct = [{columns[word] for word in words} for words in phrases]
            rows = np.repeat(np.arange(len(phrases)), np.array([len(words) for words in distinct], int))
            words = np.array([word for words in distinct for word in words], np.int32)
            words = words[np.lexsort((words, -idf[words], rows))]
            weights = (idf[words] / np.bincount(rows, idf[words])[rows]).astype(np.float32)
            starts = np.searchsorted(rows, np.arange(len(phrases) + 1)).astype(np.int32)
            return sparse.csr_array((weights, words, starts), (len(phrases), len(columns)))

        literal, plain, word_vectors = shares(split), shares(glossed), self._word_vectors(list(columns))
        vectors = unit_rows(literal @ word_vectors + plain @ word_vectors)
        choices = np.array([normalise.choices(words) for words in glossed], np.int64)
        return Phrases(
            list(columns), literal, plain, [" ".join(words) for words in split], choices, word_vectors, vectors
        ), shares(described)

    def _hubness(self) -> Array:
        """How near a target is to its nearest others. Targets that are near everything win too many matches."""
        vectors = self.targets.vectors
        others = vectors[:: 1 + len(vectors) // HUB_SAMPLE]
        count = min(HUB_NEIGHBOURS, len(others))
        nearest = (np.partition(vectors[block] @ others.T, -count)[:, -count:] for block in blocks(len(vectors), 512))
        return np.concatenate([cosines.mean(axis=1) for cosines in nearest])

    def word_similarity(self, phrases: Phrases) -> Array:
        """[their word, target word]: by vector, by spelling, or as the ontology uses them, whichever is highest."""
        similarity: Array = phrases.word_vectors @ self.targets.word_vectors.T
        by_spelling = self._word_spellings.each_cosines(phrases.words)
        for row, word in enumerate(phrases.words):
            np.maximum(similarity[row], next(by_spelling), out=similarity[row])
            for other, strength in self.equivalents.get(word, {}).items():
                if (column := self._columns.get(other)) is not None:
                    similarity[row, column] += (1 - similarity[row, column]) * strength
        return similarity

    def compare(
        self, phrases: Phrases, similarity: Array, shortlist: int | None = None, barred: Array | None = None
    ) -> Iterator[Comparison]:
        """Each phrase with every target; or with a `shortlist` of the likeliest, outside those `barred`."""
        targets, masks = np.arange(len(self.hubness)), np.array(normalise.OPPOSITE_MASKS)
        for row, (cosines, trigrams) in enumerate(self._whole_phrase_cosines(phrases)):
            if shortlist:
                rough = cosines + 0.5 * trigrams
                targets = best_of(rough if barred is None else np.where(barred, np.float32(-2e30), rough), shortlist)
            signals = np.empty((len(SIGNALS), len(targets)), np.float32)
            align_row(similarity, phrases.literal, row, self.targets.literal, targets, signals[0:4])
            align_row(similarity, phrases.glossed, row, self.targets.glossed, targets, signals[4:8])
            compare_choices(phrases.choices[row], self.targets.choices, masks, targets, signals[8:10])
            for at, values in enumerate((cosines, trigrams, self.hubness, self._lengths), 10):
                signals[at] = values[targets] if shortlist else values
            yield Comparison(targets, signals)

    def _whole_phrase_cosines(self, phrases: Phrases) -> Iterator[tuple[Array, Array]]:
        """Of each phrase with every target, by vector and by trigrams."""
        buffer = np.empty((BLOCK_ROWS, len(self.hubness)), np.float32)  # fresh memory costs as much as the product
        for block in blocks(len(phrases.spelt), BLOCK_ROWS):
            texts = phrases.spelt[block]
            by_vector = np.matmul(phrases.vectors[block], self.targets.vectors.T, out=buffer[: len(texts)])
            yield from zip(by_vector, self._trigrams.each_cosines(texts), strict=True)


def align_row(similarity: Array, queries: Matrix, row: int, known: Matrix, targets: Array, out: Array) -> None:
    query = slice(queries.indptr[row], queries.indptr[row + 1])
    ours, theirs = (queries.indices[query], queries.data[query]), (known.indptr, known.indices, known.data)
    align(similarity, *ours, *theirs, targets, out)


def _glossed(words: list[str]) -> list[str]:
    return [plain for word in words for plain in normalise.gloss(word)]
