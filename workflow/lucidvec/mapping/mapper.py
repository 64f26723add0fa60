"""Mapping phrases with a built index."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from lucidvec.arrays import Array, blocks
from lucidvec.mapping.index import MapIndex
from lucidvec.mapping.negation import strip_negation
from lucidvec.mapping.ranking import rank
from lucidvec.mapping.retriever import SHORTLIST, Candidates
from lucidvec.matching.matcher import Phrases
from lucidvec.matching.wording import standard
from lucidvec.threads import in_processes

MAX_PHRASE_CHARACTERS = 2000
BLOCK_PHRASES = 1000  # a word is compared with the ontology's once per block
MIN_PARTNER = 0.3  # a word with no partner this good is shown as unmatched


class Match(NamedTuple):
    id: str
    name: str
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
    def __init__(self, index: MapIndex) -> None:
        self._index, self._retriever = index, index.retriever
        # From a text, as written or else in standard spelling, to its terms and their wordings.
        self._exact: dict[str, dict[int, int]] = defaultdict(dict)
        self._standard: dict[str, dict[int, int]] = defaultdict(dict)
        for at, (owner, text) in enumerate(zip(self._retriever.owners.tolist(), self._retriever.wordings, strict=True)):
            self._exact[_literal(text)].setdefault(owner, at)
            self._standard[_standard(text)].setdefault(owner, at)

    def map(self, phrases: list[str], top: int, branch: str | None, threads: int) -> dict[str, Mapped]:
        ontology, distinct, barred = self._index.ontology, list(dict.fromkeys(phrases)), None
        if branch:
            inside = ontology.branch(branch)
            barred = np.array([term.id not in inside for term in ontology.terms])[self._retriever.owners]
        batches = [distinct[block] for block in blocks(len(distinct), BLOCK_PHRASES)]
        workers = min(threads, len(batches))
        parts = in_processes(partial(self._map_block, top=top, barred=barred), batches, workers if workers > 1 else 0)
        return dict(zip(distinct, (mapped for part in parts for mapped in part), strict=True))

    def _map_block(self, texts: list[str], top: int, barred: Array | None) -> list[Mapped]:
        # "No social interaction" is a term of its own, not the denial of one.
        findings = [(text, False) if _literal(text) in self._exact else strip_negation(text) for text in texts]
        phrases = self._retriever.matcher.prepare([finding for finding, _ in findings])
        similarity, terms = self._retriever.matcher.word_similarity(phrases), self._index.ontology.terms
        retrieved = self._retriever.retrieve(phrases, similarity, max(SHORTLIST, 16 * top), barred)
        mapped = []
        for row, (candidates, (finding, is_negated)) in enumerate(zip(retrieved, findings, strict=True)):
            ranked = self._ranked(self._worded_as(finding, barred), candidates, top, has_words=bool(phrases.spelt[row]))
            explain = partial(self._explain, phrases, row, similarity)
            matches = [
                Match(terms[term].id, terms[term].name, self._retriever.wordings[at], confidence, explain(at))
                for term, at, confidence in ranked
            ]
            mapped.append(Mapped(matches, is_negated))
        return mapped

    def _worded_as(self, finding: str, barred: Array | None) -> dict[int, int]:
        for wordings in (self._exact.get(_literal(finding), {}), self._standard.get(_standard(finding), {})):
            if allowed := {term: at for term, at in wordings.items() if barred is None or not barred[at]}:
                return allowed
        return {}

    def _ranked(
        self, exact: dict[int, int], candidates: Candidates, top: int, has_words: bool
    ) -> list[tuple[int, int, float]]:
        """Term, wording and confidence. Terms that have the very wording come first, names before synonyms."""
        terms, wordings = self._index.ontology.terms, self._retriever.wordings
        ranked = [(term, at, 1 / len(exact)) for term, at in exact.items()]
        ranked.sort(key=lambda match: wordings[match[1]] != terms[match[0]].name)
        ranking = rank(candidates, self._index.weights)
        confidences = ranking.confidences(self._index.calibration) * (has_words and not exact)
        others = (column[:top].tolist() for column in (ranking.terms, ranking.wordings, confidences))
        return (ranked + [match for match in zip(*others, strict=True) if match[0] not in exact])[:top]

    def _explain(self, phrases: Phrases, row: int, similarity: Array, wording: int) -> str:
        """Each word of the phrase beside its best partner, both in plain English."""
        targets = self._retriever.matcher.targets
        ours, theirs = (
            side.indices[side.indptr[at] : side.indptr[at + 1]].tolist()
            for side, at in ((phrases.glossed, row), (targets.glossed, wording))
        )
        parts, shared = [], {targets.words[other] for other in theirs}
        for word in ours:
            if (text := phrases.words[word]) not in shared:
                strength, partner = max(((similarity.item(word, other), other) for other in theirs), default=(0, 0))
                text += f" ~ {targets.words[partner]} ({strength:.2f})" if strength >= MIN_PARTNER else " (unmatched)"
            parts.append(text)
        return "; ".join(parts)
