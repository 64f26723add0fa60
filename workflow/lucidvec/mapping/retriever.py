"""A phrase's likeliest terms, with the signals that rank them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.phenotypes.similarity.matcher import SIGNALS, Equivalents, Matcher, Phrases, align_row
from lucidvec.phenotypes.similarity.word_vectors import WordVectors
from lucidvec.terminology.ontology import Term

SHORTLIST = 80
# After the matcher's: how well all of a term's wordings and its definition cover the phrase, and what the wording is.
PRIOR = np.array([*SIGNALS.values(), 1, 1, 0, 0, 0], np.float32)


@dataclass
class Candidates:
    wordings: Array
    terms: Array
    signals: Array  # [signal, wording]


class Retriever:
    def __init__(self, terms: list[Term], word_vectors: WordVectors, equivalents: Equivalents) -> None:
        self.wordings = [text for term in terms for text in (term.name, *term.synonyms)]
        sizes = np.array([1 + len(term.synonyms) for term in terms])
        self.owners = np.repeat(np.arange(len(terms)), sizes)
        descriptions = [" ".join([term.name, *term.synonyms, term.definition.partition(". ")[0]]) for term in terms]
        self.matcher = Matcher(self.wordings, word_vectors, equivalents, descriptions)
        self._kinds = np.array([np.diff(self.owners, prepend=-1), np.log(sizes)[self.owners]], np.float32)

    def retrieve(
        self, phrases: Phrases, similarity: Array, shortlist: int = SHORTLIST, barred: Array | None = None
    ) -> Iterator[Candidates]:
        for row, found in enumerate(self.matcher.compare(phrases, similarity, shortlist, barred)):
            terms, described = self.owners[found.targets], np.empty((4, len(found.targets)), np.float32)
            align_row(similarity, phrases.glossed, row, self.matcher.descriptions, terms, described)
            yield Candidates(
                found.targets, terms, np.vstack([found.signals, described[:3], self._kinds[:, found.targets]])
            )
