"""The signals by which a phrase is compared with a fixed list of target phrases."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from math import log

import numpy as np
from scipy import sparse

from lucidvec.compute.arrays import Array, Matrix, blocks, unit_rows
from lucidvec.phenotypes.similarity import normalise
from lucidvec.phenotypes.similarity.alignment import align_row, compare_opposites
from lucidvec.phenotypes.similarity.shortlist import EXCLUDED, best_of
from lucidvec.phenotypes.similarity.spelling import Spellings
from lucidvec.phenotypes.similarity.word_vectors import WordVectors

# Each signal, in the order of its row, with its prior weight: the one used where there is nothing to fit on.
SIGNALS = {
    # `align` on the words as they are written
    "query_covered": 2,
    "query_covered_squared": 2,
    "target_covered": 2,
    "target_covered_squared": 2,
    # `align` on their glosses
    "query_gloss_covered": 2,
    "query_gloss_covered_squared": 2,
    "target_gloss_covered": 2,
    "target_gloss_covered_squared": 2,
    # `compare_opposites`
    "conflicts": -1,
    "agreements": 0,
    # cosines of the whole phrases
    "mean_vector": 12,
    "trigrams": 3,
    # of the target alone
    "hubness": -4,
    "target_length": 0,
}
ROW = {name: row for row, name in enumerate(SIGNALS)}
LITERAL_ROWS = slice(ROW["query_covered"], ROW["target_covered_squared"] + 1)
GLOSS_ROWS = slice(ROW["query_gloss_covered"], ROW["target_gloss_covered_squared"] + 1)
OPPOSITE_ROWS = slice(ROW["conflicts"], ROW["agreements"] + 1)

HUB_NEIGHBOURS = 10
HUB_SAMPLE = 8000  # the most targets among which those neighbours are sought
SHORTLIST_TRIGRAM_WEIGHT = 0.5  # beside the mean vectors' cosine, in choosing a shortlist
BLOCK_ROWS = 500
Equivalents = dict[str, dict[str, float]]  # for a word, those that stand for it, each with a strength from 0 to 1


@dataclass
class Phrases:
    """Phrases, ready to be compared."""

    words: list[str]  # all that they and their glosses hold
    literal: Matrix  # CSR [phrase, word]: each word's share of the phrase's weight, heaviest first
    glossed: Matrix  # the same for the words' glosses
    normalised: list[str]  # each phrase in standard spelling, without stop words
    opposites: Array  # [phrase]: the bits of `normalise.opposites`
    word_vectors: Array  # [word, dimension]
    vectors: Array  # [phrase, dimension], of length one


@dataclass
class Comparison:
    """One phrase's signals against some targets."""

    targets: Array  # [target]: their positions in the matcher's list
    signals: Array  # [signal, target]


class Matcher:
    """Compares phrases with `targets`: `prepare` them, take their `word_similarity`, then `compare`.

    A word weighs its inverse document frequency among the targets, ln(1 + targets / targets that hold it).
    `descriptions` are longer texts to align phrases with; they become a CSR matrix over the targets' words.
    """

    def __init__(
        self,
        targets: list[str],
        word_vectors: WordVectors,
        equivalents: Equivalents | None = None,
        descriptions: Sequence[str] = (),
    ) -> None:
        self._word_vectors = word_vectors
        self.equivalents = equivalents or {}
        target_words = normalise.split(targets)
        self._idf = _inverse_document_frequency(target_words)
        self._unseen_idf = log(1 + len(targets))

        description_words = [normalise.gloss_all(words) for words in normalise.split(descriptions)]
        self.targets = self._prepare(target_words, other_words=description_words)
        self._columns = {word: column for column, word in enumerate(self.targets.words)}
        self.descriptions = self._word_shares(description_words, self._columns)

        self._trigrams = Spellings(self.targets.normalised)
        self._word_spellings = Spellings(self.targets.words, shortest=2, longest=4)
        self.hubness = _hubness(self.targets.vectors)
        self.log_lengths = np.log1p(np.diff(self.targets.glossed.indptr), dtype=np.float32)

    def prepare(self, phrases: list[str]) -> Phrases:
        """Split, gloss, weigh and embed phrases."""
        return self._prepare(normalise.split(phrases), other_words=[])

    def word_similarity(self, phrases: Phrases) -> Array:
        """The similarity [phrases' word, targets' word]: the higher of the cosines by vector and by spelling.

        An equivalent word closes the gap to 1 by its strength.
        """
        similarity: Array = phrases.word_vectors @ self.targets.word_vectors.T
        by_spelling = self._word_spellings.each_cosines(phrases.words)
        for word, row, spelling_row in zip(phrases.words, similarity, by_spelling, strict=True):
            np.maximum(row, spelling_row, out=row)
            for other, strength in self.equivalents.get(word, {}).items():
                if (column := self._columns.get(other)) is not None:
                    row[column] += (1 - row[column]) * strength
        return similarity

    def compare(
        self, phrases: Phrases, similarity: Array, shortlist: int | Sequence[Array], excluded: Array | None = None
    ) -> Iterator[Comparison]:
        """Compare each phrase with a `shortlist` of targets: so many of the likeliest, or those given for it.

        `similarity` is the phrases' `word_similarity`. `excluded` [target] marks those that cannot be the likeliest.
        """
        masks = np.array(normalise.OPPOSITE_MASKS)
        for row, (by_vector, by_trigrams) in enumerate(self.whole_phrase_cosines(phrases)):
            if isinstance(shortlist, int):
                targets = _shortlist(by_vector, by_trigrams, shortlist, excluded)
            else:
                targets = shortlist[row]
            signals = np.empty((len(SIGNALS), len(targets)), np.float32)
            align_row(similarity, phrases.literal, row, self.targets.literal, targets, signals[LITERAL_ROWS])
            align_row(similarity, phrases.glossed, row, self.targets.glossed, targets, signals[GLOSS_ROWS])
            compare_opposites(phrases.opposites[row], self.targets.opposites, masks, targets, signals[OPPOSITE_ROWS])
            signals[ROW["mean_vector"]] = by_vector[targets]
            signals[ROW["trigrams"]] = by_trigrams[targets]
            signals[ROW["hubness"]] = self.hubness[targets]
            signals[ROW["target_length"]] = self.log_lengths[targets]
            yield Comparison(targets, signals)

    def whole_phrase_cosines(self, phrases: Phrases) -> Iterator[tuple[Array, Array]]:
        """Each phrase's cosines [target] by vector and by trigrams. The first is overwritten by later blocks."""
        buffer = np.empty((BLOCK_ROWS, len(self.hubness)), np.float32)  # fresh memory costs as much as the product
        for block in blocks(len(phrases.normalised), BLOCK_ROWS):
            texts = phrases.normalised[block]
            by_vector = np.matmul(phrases.vectors[block], self.targets.vectors.T, out=buffer[: len(texts)])
            yield from zip(by_vector, self._trigrams.each_cosines(texts), strict=True)

    def _prepare(self, phrases: list[list[str]], other_words: list[list[str]]) -> Phrases:
        """Prepare phrases that are split into words. `other_words` get columns too, after the phrases' own."""
        glosses = [normalise.gloss_all(words) for words in phrases]
        vocabulary = list(dict.fromkeys(chain(*phrases, *glosses, *other_words)))
        columns = {word: column for column, word in enumerate(vocabulary)}
        literal = self._word_shares(phrases, columns)
        glossed = self._word_shares(glosses, columns)
        word_vectors = self._word_vectors(vocabulary)
        return Phrases(
            words=vocabulary,
            literal=literal,
            glossed=glossed,
            normalised=[" ".join(words) for words in phrases],
            opposites=np.array([normalise.opposites(words) for words in glosses], np.int64),
            word_vectors=word_vectors,
            vectors=unit_rows(literal @ word_vectors + glossed @ word_vectors),
        )

    def _word_shares(self, phrases: list[list[str]], columns: dict[str, int]) -> Matrix:
        """Each distinct word's share of its phrase's IDF, as CSR [phrase, word].

        A row's entries are stored heaviest first, since `align` reads only a query's first words.
        """
        idf = np.array([self._idf.get(word, self._unseen_idf) for word in columns], np.float32)
        distinct = [{columns[word] for word in words} for words in phrases]
        lengths = np.array([len(words) for words in distinct], int)
        rows = np.repeat(np.arange(len(phrases)), lengths)
        words = np.array(list(chain(*distinct)), np.int32)
        words = words[np.lexsort((words, -idf[words], rows))]
        row_totals = np.bincount(rows, idf[words])
        shares = (idf[words] / row_totals[rows]).astype(np.float32)
        starts = np.searchsorted(rows, np.arange(len(phrases) + 1)).astype(np.int32)
        return sparse.csr_array((shares, words, starts), (len(phrases), len(columns)))


def _inverse_document_frequency(phrases: list[list[str]]) -> dict[str, float]:
    """The IDF of each word that the phrases or their glosses hold."""
    frequency: Counter[str] = Counter()
    for words in phrases:
        frequency.update({*words, *normalise.gloss_all(words)})
    return {word: log(1 + len(phrases) / count) for word, count in frequency.items()}


def _hubness(vectors: Array) -> Array:
    """Each of the unit `vectors`' [target, dimension] mean cosine with its nearest neighbours, as [target].

    Targets that are near everything would otherwise win too many matches.
    """
    step = 1 + len(vectors) // HUB_SAMPLE
    sample = vectors[::step]
    count = min(HUB_NEIGHBOURS, len(sample))
    means = []
    for block in blocks(len(vectors), 512):
        cosines = vectors[block] @ sample.T
        nearest = np.partition(cosines, -count)[:, -count:]
        means.append(nearest.mean(axis=1))
    return np.concatenate(means)


def _shortlist(by_vector: Array, by_trigrams: Array, count: int, excluded: Array | None) -> Array:
    """Positions of the `count` targets that the two cheap cosines [target] favour."""
    scores = by_vector + SHORTLIST_TRIGRAM_WEIGHT * by_trigrams
    if excluded is not None:
        scores = np.where(excluded, EXCLUDED, scores)
    return best_of(scores, count)
