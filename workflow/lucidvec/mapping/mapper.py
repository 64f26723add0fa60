"""Mapping phrases with a built index."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from lucidvec.compute.arrays import Array, Matrix, blocks
from lucidvec.compute.threads import in_processes
from lucidvec.mapping.index import MapIndex
from lucidvec.mapping.negation import strip_negation
from lucidvec.mapping.ranking import rank
from lucidvec.mapping.retriever import SHORTLIST, Candidates
from lucidvec.phenotypes.similarity.matcher import Phrases
from lucidvec.phenotypes.similarity.normalise import standard
from lucidvec.terminology.ontology import Term

MAX_PHRASE_CHARACTERS = 2000
BLOCK_PHRASES = 1000  # a word is compared with the ontology's once per block
LABELS_PER_LISTED_TERM = 16  # lengthens the shortlist when many terms are asked for
MIN_PARTNER = 0.3  # a word with no partner this good is shown as unmatched
INEXACT_CONFIDENCE = 0.7  # for a BROAD, NARROW or RELATED synonym: a convention, as no data says how often it is right


class Match(NamedTuple):
    """A term that a phrase may mean."""

    id: str
    name: str
    label: str  # the name, synonym or id that matched
    confidence: float
    explanation: str


@dataclass
class Mapped:
    """One phrase's matches, best first."""

    matches: list[Match]
    is_negated: bool


class _Choice(NamedTuple):
    """A match as the row of its term and the position of its label."""

    term: int
    label: int
    confidence: float


class Mapper:
    """Maps phrases to an ontology's terms: by id, by an equal label, and by the index's fitted ranking."""

    def __init__(self, index: MapIndex) -> None:
        self._index = index
        # From a text, as it is written or else in standard spelling, to the positions of the labels that equal it.
        self._by_literal: dict[str, list[int]] = defaultdict(list)
        self._by_standard: dict[str, list[int]] = defaultdict(list)
        for label, text in enumerate(index.retriever.labels):
            self._by_literal[_literal_key(text)].append(label)
            self._by_standard[_standard_key(text)].append(label)

    def map(self, phrases: list[str], top: int, branch: str | None, threads: int) -> dict[str, Mapped]:
        """The `top` matches of each distinct phrase, among the terms at or below the id `branch` if one is given."""
        excluded = self._labels_outside(branch) if branch else None
        distinct = list(dict.fromkeys(phrases))
        batches = [distinct[block] for block in blocks(len(distinct), BLOCK_PHRASES)]
        workers = min(threads, len(batches))
        map_batch = partial(self._map_batch, top=top, excluded=excluded)
        parts = in_processes(map_batch, batches, workers if workers > 1 else 0)
        return dict(zip(distinct, chain(*parts), strict=True))

    def _labels_outside(self, branch: str) -> Array:
        """Whether each label [label] belongs to a term outside a branch."""
        ontology = self._index.ontology
        inside = ontology.branch(branch)
        is_outside = np.array([term.id not in inside for term in ontology.terms])
        excluded: Array = is_outside[self._index.retriever.label_terms]
        return excluded

    def _map_batch(self, texts: list[str], top: int, excluded: Array | None) -> list[Mapped]:
        """Map some phrases, never to a label that `excluded` [label] marks."""
        retriever = self._index.retriever
        # "No social interaction" is a term of its own, not the denial of one.
        findings = [(text, False) if self._is_label(text) else strip_negation(text) for text in texts]
        phrases = retriever.matcher.prepare([finding for finding, _ in findings])
        similarity = retriever.matcher.word_similarity(phrases)
        shortlist = max(SHORTLIST, LABELS_PER_LISTED_TERM * top)

        mapped = []
        for row, candidates in enumerate(retriever.retrieve(phrases, similarity, shortlist, excluded)):
            finding, is_negated = findings[row]
            if self._index.ontology.is_id(finding) and not self._is_label(finding):
                matches = self._matches_by_id(finding, excluded)[:top]
            else:
                has_words = bool(phrases.normalised[row])
                choices = self._choose(finding, candidates, top, excluded, has_words)
                matches = [self._match(choice, phrases, row, similarity) for choice in choices]
            mapped.append(Mapped(matches, is_negated))
        return mapped

    def _is_label(self, text: str) -> bool:
        return _literal_key(text) in self._by_literal

    def _matches_by_id(self, term_id: str, excluded: Array | None) -> list[Match]:
        """The live terms for a phrase that is just an id. An id that leads to none is not matched by its spelling."""
        ontology = self._index.ontology
        terms = []
        for live_id in ontology.live_ids(term_id):
            row = ontology.rows[live_id]
            first_label = self._index.retriever.label_terms.searchsorted(row)
            if excluded is None or not excluded[first_label]:
                terms.append(ontology.terms[row])
        return [Match(term.id, term.name, term.id, 1 / len(terms), f"{term_id.strip()} = {term.id}") for term in terms]

    def _choose(
        self, finding: str, candidates: Candidates, top: int, excluded: Array | None, has_words: bool
    ) -> list[_Choice]:
        """The `top` terms: by an equal name, an equal EXACT synonym, any other equal synonym, then by the ranking.

        Terms with an equal exact label share a confidence of 1. Failing those, terms with an equal inexact synonym
        share `INEXACT_CONFIDENCE`, and the ranked terms get at most what that leaves.
        """
        exact = self._equal_labels(finding, excluded, exact=True)
        inexact = self._equal_labels(finding, excluded, exact=False)
        choices = [_Choice(term, label, 1 / len(exact)) for term, label in exact.items()]
        choices.sort(key=self._is_by_synonym)

        ranking = rank(candidates, self._index.weights)
        confidences = ranking.confidences(self._index.calibration)
        if exact or not has_words:
            confidences = np.zeros_like(confidences)
        if inexact:
            share = 0.0 if exact else INEXACT_CONFIDENCE / len(inexact)
            choices += [_Choice(term, label, share) for term, label in inexact.items() if term not in exact]
            confidences = np.minimum(confidences * (1 - INEXACT_CONFIDENCE), share)

        ranked = map(_Choice, ranking.terms[:top].tolist(), ranking.labels[:top].tolist(), confidences[:top].tolist())
        choices += [choice for choice in ranked if choice.term not in exact and choice.term not in inexact]
        return choices[:top]

    def _equal_labels(self, finding: str, excluded: Array | None, exact: bool) -> dict[int, int]:
        """From term to label, for the exact (or else the inexact) labels that equal the finding.

        Labels that are equal only in standard spelling count where none is equal as it is written.
        """
        as_written = self._by_literal.get(_literal_key(finding), [])
        respelt = self._by_standard.get(_standard_key(finding), [])
        for labels in (as_written, respelt):
            found: dict[int, int] = {}
            for label in labels:
                is_exact = self._scope(label) == "EXACT"
                is_allowed = excluded is None or not excluded[label]
                if is_exact == exact and is_allowed:
                    found.setdefault(self._index.retriever.label_terms.item(label), label)
            if found:
                return found
        return {}

    def _is_by_synonym(self, choice: _Choice) -> bool:
        return self._index.retriever.labels[choice.label] != self._index.ontology.terms[choice.term].name

    def _scope(self, label: int) -> str:
        """The scope of the label at a position."""
        retriever = self._index.retriever
        term: Term = self._index.ontology.terms[retriever.label_terms.item(label)]
        return term.scope(retriever.labels[label])

    def _match(self, choice: _Choice, phrases: Phrases, row: int, similarity: Array) -> Match:
        """Spell out and explain a choice for one row of `phrases`."""
        term = self._index.ontology.terms[choice.term]
        label = self._index.retriever.labels[choice.label]
        explanation = self._explain(phrases, row, similarity, choice.label)
        if term.scope(label) != "EXACT":
            explanation += f" [{term.scope(label).lower()} synonym]"
        return Match(term.id, term.name, label, choice.confidence, explanation)

    def _explain(self, phrases: Phrases, row: int, similarity: Array, label: int) -> str:
        """Each word of a phrase beside its best partner in a label, both in plain English."""
        targets = self._index.retriever.matcher.targets
        label_words = _columns(targets.glossed, label)
        label_texts = {targets.words[word] for word in label_words}
        parts = []
        for word in _columns(phrases.glossed, row):
            text = phrases.words[word]
            if text in label_texts:
                parts.append(text)
                continue
            strength, partner = max(((similarity.item(word, other), other) for other in label_words), default=(0, 0))
            if strength >= MIN_PARTNER:
                parts.append(f"{text} ~ {targets.words[partner]} ({strength:.2f})")
            else:
                parts.append(f"{text} (unmatched)")
        return "; ".join(parts)


def _literal_key(text: str) -> str:
    """A text without its case, extra spaces and final full stop."""
    return " ".join(text.casefold().split()).rstrip(".")


def _standard_key(text: str) -> str:
    """The `_literal_key` in standard spelling, with spaces for hyphens."""
    words = _literal_key(text).replace("-", " ").split()
    return " ".join(map(standard, words))


def _columns(matrix: Matrix, row: int) -> list[int]:
    """The columns that one row of a CSR matrix holds, in their stored order."""
    columns: list[int] = matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]].tolist()
    return columns
