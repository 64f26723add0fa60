"""Mapping phrases with a built index."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from lucidvec.compute.arrays import Array, blocks
from lucidvec.compute.threads import in_processes
from lucidvec.mapping.index import MapIndex
from lucidvec.mapping.negation import strip_negation
from lucidvec.mapping.ranking import rank
from lucidvec.mapping.retriever import SHORTLIST, Candidates
from lucidvec.phenotypes.similarity.matcher import Phrases
from lucidvec.phenotypes.similarity.normalise import standard

MAX_PHRASE_CHARACTERS = 2000
BLOCK_PHRASES = 1000  # a word is compared with the ontology's once per block
MIN_PARTNER = 0.3  # a word with no partner this good is shown as unmatched
INEXACT_CONFIDENCE = 0.7  # for a BROAD, NARROW or RELATED synonym: a convention, as no data says how often it is right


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
        # From a text, as written or else in standard spelling, to the positions of the wordings that equal it.
        self._literal: dict[str, list[int]] = defaultdict(list)
        self._standard: dict[str, list[int]] = defaultdict(list)
        for at, text in enumerate(self._retriever.wordings):
            self._literal[_literal(text)].append(at)
            self._standard[_standard(text)].append(at)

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
        findings = [(text, False) if _literal(text) in self._literal else strip_negation(text) for text in texts]
        phrases = self._retriever.matcher.prepare([finding for finding, _ in findings])
        similarity, terms = self._retriever.matcher.word_similarity(phrases), self._index.ontology.terms
        retrieved = self._retriever.retrieve(phrases, similarity, max(SHORTLIST, 16 * top), barred)
        mapped = []
        for row, (candidates, (finding, is_negated)) in enumerate(zip(retrieved, findings, strict=True)):
            if _literal(finding) not in self._literal and self._index.ontology.is_id(finding):
                mapped.append(Mapped(self._identified(finding, barred)[:top], is_negated))
                continue
            matches = []
            for term, at, confidence in self._ranked(finding, candidates, top, barred, bool(phrases.spelt[row])):
                explanation = self._explain(phrases, row, similarity, at)
                if (scope := self._scope(at)) != "EXACT":
                    explanation += f" [{scope.lower()} synonym]"
                wording = self._retriever.wordings[at]
                matches.append(Match(terms[term].id, terms[term].name, wording, confidence, explanation))
            mapped.append(Mapped(matches, is_negated))
        return mapped

    def _identified(self, term_id: str, barred: Array | None) -> list[Match]:
        """The live terms for a phrase that is just an id. An id that leads to none is not matched by its spelling."""
        ontology, owners = self._index.ontology, self._retriever.owners
        rows = [ontology.rows[live] for live in ontology.live_ids(term_id)]
        terms = [ontology.terms[row] for row in rows if barred is None or not barred[owners.searchsorted(row)]]
        return [Match(term.id, term.name, term.id, 1 / len(terms), f"{term_id.strip()} = {term.id}") for term in terms]

    def _scope(self, wording: int) -> str:
        return self._index.ontology.terms[self._retriever.owners[wording]].scope(self._retriever.wordings[wording])

    def _worded_as(self, finding: str, barred: Array | None, exact: bool) -> dict[int, int]:
        """From term to wording, for the exact (or else the inexact) wordings that equal the finding."""
        for equal in (self._literal.get(_literal(finding), []), self._standard.get(_standard(finding), [])):
            found: dict[int, int] = {}
            for at in equal:
                if (self._scope(at) == "EXACT") == exact and (barred is None or not barred[at]):
                    found.setdefault(self._retriever.owners.item(at), at)
            if found:
                return found
        return {}

    def _ranked(
        self, finding: str, candidates: Candidates, top: int, barred: Array | None, has_words: bool
    ) -> list[tuple[int, int, float]]:
        """Term, wording and confidence: equal names, equal EXACT synonyms, other equal synonyms, then the rest."""
        terms, wordings = self._index.ontology.terms, self._retriever.wordings
        exact, inexact = self._worded_as(finding, barred, exact=True), self._worded_as(finding, barred, exact=False)
        ranked = [(term, at, 1 / len(exact)) for term, at in exact.items()]
        ranked.sort(key=lambda match: wordings[match[1]] != terms[match[0]].name)
        ranking = rank(candidates, self._index.weights)
        confidences = ranking.confidences(self._index.calibration) * (has_words and not exact)
        if inexact:
            share = 0.0 if exact else INEXACT_CONFIDENCE / len(inexact)
            ranked += [(term, at, share) for term, at in inexact.items() if term not in exact]
            confidences = np.minimum(confidences * (1 - INEXACT_CONFIDENCE), share)
        others = (column[:top].tolist() for column in (ranking.terms, ranking.wordings, confidences))
        listed = exact.keys() | inexact.keys()
        return (ranked + [match for match in zip(*others, strict=True) if match[0] not in listed])[:top]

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
