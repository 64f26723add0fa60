"""Scoring a sentence's alignments, and choosing those that stand as mentions."""

import math
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import yaml

from lucidvec.mapping.annotate.alignment import HEADING, Aligner, Alignment
from lucidvec.mapping.annotate.evidence import Weigher
from lucidvec.mapping.annotate.gaps import Evidence
from lucidvec.mapping.annotate.index import Index
from lucidvec.mapping.annotate.readings import Reader
from lucidvec.mapping.annotate.sentences import Sentence, sentences
from lucidvec.mapping.context import Span

PHENOTYPE_ROOT = "phenotypic abnormality"  # the name of the default branch, in an ontology that has one
LIKELY = 0.5  # a longer match must be this likely to replace a surer one inside it
SHORT_ACRONYM = 2  # letters. Undefined, one this short has its score halved: RA is also room air.

WEIGHTS_FILE = files("lucidvec.mapping.annotate") / "weights.yaml"


class Candidate(NamedTuple):
    """An alignment that may be a mention of the term in some row."""

    sentence: Sentence
    alignment: Alignment
    term: int
    evidence: Evidence


class Found(NamedTuple):
    """A mention whose status is not yet known."""

    start: int
    end: int
    term: int
    score: float
    spans: list[Span]  # of the words that say the finding. All other words may be cues to its status.
    says_normal: bool = False  # "normal hearing", for an abnormality of hearing


class Finder:
    """Finds the terms at or below the id `branch`: by default the phenotypic abnormalities, or else all terms."""

    def __init__(self, index: Index, branch: str | None = None) -> None:
        self.ontology = index.ontology
        self.weights: dict[str, float] = yaml.safe_load(WEIGHTS_FILE.read_text(encoding="utf-8"))
        self._index = index
        terms = index.ontology.terms
        root = next((term.id for term in terms if term.name.lower() == PHENOTYPE_ROOT), None)
        inside = index.ontology.branch(top) if (top := branch or root) else index.ontology.rows
        self.is_allowed = np.array([term.id in inside and term.id != root for term in terms])  # [term]
        reader = Reader(index)
        self._aligner = Aligner(index, reader, self.is_allowed[index.label_terms])
        self._weigher = Weigher(index, reader)

    def find(self, text: str, nested: bool, threshold: float) -> list[Found]:
        """The mentions of a text that reach the threshold."""
        return [found for candidates in self.candidates(text) for found in self.choose(candidates, nested, threshold)]

    def candidates(self, text: str) -> Iterator[list[Candidate]]:
        """The candidates of each sentence."""
        for sentence in sentences(text):
            weighed = self._weigher.weigh(sentence, list(self._aligner.alignments(sentence)))
            yield [
                Candidate(sentence, alignment, self._index.label_terms.item(alignment.label), evidence)
                for alignment, evidence in weighed
            ]

    def score(self, evidence: Evidence) -> float:
        """The logistic function of the weighted evidence."""
        return 1 / (1 + math.exp(-sum(self.weights.get(name, 0.0) * value for name, value in evidence.items())))

    def choose(self, candidates: list[Candidate], nested: bool, threshold: float) -> list[Found]:
        """Of one sentence's candidates, the best for each set of tokens. Unless `nested`, only the longest stand."""
        scored = [(candidate, self.score(candidate.evidence)) for candidate in candidates]
        scored = sorted((pair for pair in scored if pair[1] >= threshold), key=self._precedence)
        tokens_of = [set(candidate.alignment.positions) for candidate, _ in scored]
        chosen: list[int] = []
        for at, (candidate, score) in enumerate(scored):
            tokens = tokens_of[at]
            if score < LIKELY and any(inner < tokens and scored[i][1] > score for i, inner in enumerate(tokens_of)):
                continue
            rivals = [(tokens_of[other], scored[other][0].term) for other in chosen if tokens_of[other] & tokens]
            if any(tokens == others or term == candidate.term for others, term in rivals):
                continue
            # "cleft lip and palate" is one label of a general term, which must not hide the two that it names.
            if nested or not any(
                tokens < others and not self.is_above(term, candidate.term) for others, term in rivals
            ):
                chosen.append(at)
        if not nested:
            chosen = [at for at in chosen if not any(tokens_of[other] < tokens_of[at] for other in chosen)]
        return [_found(scored[at][0], scored[at][1] / self._meanings(scored[at][0], candidates)) for at in chosen]

    def is_above(self, upper: int, lower: int) -> bool:
        """Whether the term in one row is an ancestor of that in another."""
        parents = [self.ontology.rows[parent] for parent in self.ontology.terms[lower].parents]
        return upper in parents or any(self.is_above(upper, parent) for parent in parents)

    def _precedence(self, scored: tuple[Candidate, float]) -> tuple[float, ...]:
        """The longest first, then the surest. Of two labels that the text equals, a general term's comes first."""
        candidate, score = scored
        is_plain = bool(candidate.evidence.get("literal")) and not any(
            candidate.evidence[kind] for kind in ("label: inexact", "label: inherited")
        )
        is_acronym = not self._index.literals[candidate.alignment.label].islower()
        generality = self._index.descendant_counts.item(candidate.term) if is_plain and not is_acronym else 0
        return -len(candidate.alignment.positions), -is_plain, -generality, -score

    def _meanings(self, chosen: Candidate, candidates: list[Candidate]) -> int:
        """How many things an acronym may mean, which share its score. Any other mention has one."""
        label = self._index.literals[chosen.alignment.label]
        if label.islower():
            return 1
        terms = {other.term for other in candidates if other.alignment.positions == chosen.alignment.positions}
        return len(terms) + (len(label) <= SHORT_ACRONYM)


def _found(candidate: Candidate, score: float) -> Found:
    """A chosen candidate's place in the text."""
    tokens, heading = candidate.sentence
    positions = candidate.alignment.positions
    start, end = tokens[positions[0]].start, tokens[positions[-1]].end
    if candidate.evidence.get("literal"):
        return Found(start, end, candidate.term, score, [(start, end)])
    offers = [offer for offer in candidate.alignment.offers if offer and offer.reading.kind != "normal"]
    spans = {(tokens[offer.first].start, tokens[offer.last].end) for offer in offers if offer.first != HEADING}
    if not spans:
        spans = {(heading[0].start, heading[-1].end) if heading else (start, end)}
    return Found(start, end, candidate.term, score, sorted(spans), bool(candidate.evidence.get("normal")))
