"""Mapping phrases with a built index."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial

import numpy as np

from lucidvec.arrays import Array, blocks
from lucidvec.mapping.index import MapIndex
from lucidvec.mapping.negation import strip_negation
from lucidvec.mapping.ranking import rank
from lucidvec.mapping.retriever import SHORTLIST, Candidates
from lucidvec.matching.matcher import Phrases
from lucidvec.matching.wording import standard
from lucidvec.ontology import Term
from lucidvec.threads import in_blas_threads

MAX_PHRASE_CHARACTERS = 2000
MIN_PARTNER = 0.3  # a word with no partner this good is shown as unmatched


@dataclass
class Match:
    term: Term
    wording: str
    confidence: float
    explanation: str


@dataclass
class Mapped:
    matches: list[Match]
    is_negated: bool


def _literal(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def _standard(text: str) -> str:
    return " ".join(map(standard, _literal(text).replace("-", " ").split()))


class Mapper:
    def __init__(self, index: MapIndex, branch: str | None = None) -> None:
        self._index, self._retriever = index, index.retriever
        inside = index.ontology.branch(branch) if branch else index.ontology.rows
        self._barred = np.array([term.id not in inside for term in index.ontology.terms])[index.retriever.owners]
        # From a text, as written or else in standard spelling, to its terms and their wordings.
        self._exact: dict[str, dict[int, int]] = defaultdict(dict)
        self._standard: dict[str, dict[int, int]] = defaultdict(dict)
        for at in np.flatnonzero(~self._barred).tolist():
            owner = int(index.retriever.owners[at])
            self._exact[_literal(index.retriever.wordings[at])].setdefault(owner, at)
            self._standard[_standard(index.retriever.wordings[at])].setdefault(owner, at)

    def map(self, phrases: list[str], top: int, threads: int) -> dict[str, Mapped]:
        distinct = list(dict.fromkeys(phrases))
        parts = in_blas_threads(
            partial(self._map_block, top=top), [distinct[b] for b in blocks(len(distinct), 256)], threads
        )
        return dict(zip(distinct, (mapped for part in parts for mapped in part), strict=True))

    def _map_block(self, texts: list[str], top: int) -> list[Mapped]:
        # "No social interaction" is a term of its own, not the denial of one.
        findings = [(text, False) if _literal(text) in self._exact else strip_negation(text) for text in texts]
        phrases = self._retriever.matcher.prepare([finding for finding, _ in findings])
        similarity, terms = self._retriever.matcher.word_similarity(phrases), self._index.ontology.terms
        barred = self._barred if self._barred.any() else None
        retrieved = self._retriever.retrieve(phrases, similarity, max(SHORTLIST, 16 * top), barred)
        mapped = []
        for row, (candidates, (finding, is_negated)) in enumerate(zip(retrieved, findings, strict=True)):
            ranked = self._ranked(finding, candidates, top, has_words=bool(phrases.spelt[row]))
            matches = [
                Match(terms[term], self._retriever.wordings[at], score, self._explain(phrases, row, at, similarity))
                for term, at, score in ranked
            ]
            mapped.append(Mapped(matches, is_negated))
        return mapped

    def _ranked(self, finding: str, candidates: Candidates, top: int, has_words: bool) -> list[tuple[int, int, float]]:
        """Term, wording and confidence. Terms that have this very wording come first, names before synonyms."""
        exact = self._exact.get(_literal(finding)) or self._standard.get(_standard(finding), {})
        terms, wordings = self._index.ontology.terms, self._retriever.wordings
        ranked = [(term, at, 1 / len(exact)) for term, at in exact.items()]
        ranked.sort(key=lambda match: wordings[match[1]] != terms[match[0]].name)
        ranking = rank(candidates, self._index.weights)
        confidences = ranking.confidences(self._index.calibration) * (has_words and not exact)
        others = (column[:top].tolist() for column in (ranking.terms, ranking.wordings, confidences))
        return (ranked + [match for match in zip(*others, strict=True) if match[0] not in exact])[:top]

    def _explain(self, phrases: Phrases, row: int, wording: int, similarity: Array) -> str:
        """Each word of the phrase beside its best partner, both in plain English."""
        targets = self._retriever.matcher.targets
        ours, theirs = (
            side.indices[side.indptr[at] : side.indptr[at + 1]].tolist()
            for side, at in ((phrases.glossed, row), (targets.glossed, wording))
        )
        parts = []
        for word in ours:
            partners = ((similarity.item(word, other), targets.words[other]) for other in theirs)
            text, (strength, partner) = phrases.words[word], max(partners, default=(0, ""))
            if text != partner:
                text += f" ~ {partner} ({strength:.2f})" if strength >= MIN_PARTNER else " (unmatched)"
            parts.append(text)
        return "; ".join(parts)
