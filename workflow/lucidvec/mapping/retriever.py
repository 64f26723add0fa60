"""A phrase's likeliest labels, with the signals that rank them. A label is a term's name or one of its synonyms."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.phenotypes.similarity.alignment import COVERAGE_SIGNALS, align_row
from lucidvec.phenotypes.similarity.matcher import SIGNALS as MATCHER_SIGNALS
from lucidvec.phenotypes.similarity.matcher import Equivalents, Matcher, Phrases
from lucidvec.phenotypes.similarity.word_vectors import WordVectors
from lucidvec.terminology.ontology import Term

SHORTLIST = 80
# Each signal with its prior weight. A term's description is all its labels and its definition's first sentence.
SIGNALS = MATCHER_SIGNALS | {
    "query_described": 1,
    "query_described_squared": 1,
    "description_covered": 0,
    "is_name": 0,
    "log_label_count": 0,
}
PRIOR = np.array(list(SIGNALS.values()), np.float32)  # [signal]
SIGNAL_ROW = {name: row for row, name in enumerate(SIGNALS)}
_MATCHER_ROWS = np.array([SIGNAL_ROW[name] for name in MATCHER_SIGNALS])


@dataclass
class Candidates:
    """The labels on one phrase's shortlist."""

    labels: Array  # [candidate]: positions in `Retriever.labels`
    terms: Array  # [candidate]: the row of each label's term
    signals: Array  # [signal, candidate]

    def subset(self, is_kept: Array) -> "Candidates":
        """The candidates that `is_kept` [candidate] marks."""
        return Candidates(self.labels[is_kept], self.terms[is_kept], self.signals[:, is_kept])


class Retriever:
    """All the `labels` of some terms, ready to be searched. `label_terms` [label] holds the row of each one's term."""

    def __init__(self, terms: list[Term], word_vectors: WordVectors, equivalents: Equivalents) -> None:
        self.labels = [label for term in terms for label in term.labels]
        label_counts = np.array([len(term.labels) for term in terms])
        self.label_terms = np.repeat(np.arange(len(terms)), label_counts)
        self.matcher = Matcher(self.labels, word_vectors, equivalents, [_description(term) for term in terms])
        self._is_name = np.diff(self.label_terms, prepend=-1) > 0  # a term's first label is its name
        self._log_label_counts = np.log(label_counts).astype(np.float32)  # [term]

    def retrieve(
        self, phrases: Phrases, similarity: Array, shortlist: int = SHORTLIST, excluded: Array | None = None
    ) -> Iterator[Candidates]:
        """Each phrase's candidates, outside the labels that `excluded` [label] marks.

        `similarity` [phrases' word, labels' word] is the matcher's `word_similarity`.
        """
        for row, comparison in enumerate(self.matcher.compare(phrases, similarity, shortlist, excluded)):
            labels = comparison.targets
            terms = self.label_terms[labels]
            coverage = np.empty((COVERAGE_SIGNALS, len(labels)), np.float32)
            align_row(similarity, phrases.glossed, row, self.matcher.descriptions, terms, coverage)
            query_described, query_described_squared, description_covered, _ = coverage

            signals = np.empty((len(SIGNALS), len(labels)), np.float32)
            signals[_MATCHER_ROWS] = comparison.signals
            signals[SIGNAL_ROW["query_described"]] = query_described
            signals[SIGNAL_ROW["query_described_squared"]] = query_described_squared
            signals[SIGNAL_ROW["description_covered"]] = description_covered
            signals[SIGNAL_ROW["is_name"]] = self._is_name[labels]
            signals[SIGNAL_ROW["log_label_count"]] = self._log_label_counts[terms]
            yield Candidates(labels, terms, signals)


def _description(term: Term) -> str:
    """A term's labels and the first sentence of its definition, as one text."""
    first_sentence = term.definition.partition(". ")[0]
    return " ".join([*term.labels, first_sentence])
