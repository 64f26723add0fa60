"""The evidence that an alignment is a mention of its term, as named features. `weights.yaml` weighs them."""

import math
from collections import defaultdict
from itertools import pairwise

from lucidvec.mapping.annotate.alignment import HEADING, Alignment
from lucidvec.mapping.annotate.gaps import Evidence, gap_evidence
from lucidvec.mapping.annotate.index import Index
from lucidvec.mapping.annotate.labels import literal
from lucidvec.mapping.annotate.readings import WHOLE, Reader
from lucidvec.mapping.annotate.sentences import Sentence, Token
from lucidvec.mapping.annotate.words import ORDINARY

TELLING_WORDS = 4  # a match of more words is no surer
TYPICAL_LETTERS = 9
TYPICAL_TOKENS = 10
_CHANGING_PREFIXES = ("non", "anti", "pseudo", "un")
_LOOSE_KINDS = ("normal", "learned", "vague")  # too loose for a mention of one word


class Weigher:
    """Gathers the evidence for alignments, and drops those that a rule excludes."""

    def __init__(self, index: Index, reader: Reader) -> None:
        self._index = index
        self._reader = reader

    def weigh(self, sentence: Sentence, alignments: list[Alignment]) -> list[tuple[Alignment, Evidence]]:
        """The alignments of one sentence that may be mentions, each with its evidence."""
        tokens = sentence.tokens
        whole = [alignment for alignment in alignments if _is_whole(alignment, tokens)]
        literals = [self._is_literal(alignment, tokens) for alignment in whole]
        said_literally = {
            alignment.positions for alignment, is_literal in zip(whole, literals, strict=True) if is_literal
        }
        weighed = []
        for alignment, is_literal in zip(whole, literals, strict=True):
            if is_literal:
                evidence: Evidence | None = self._literal_evidence(alignment, tokens)
            else:
                evidence = self._inexact_evidence(alignment, sentence, alignment.positions in said_literally)
            if evidence is not None:
                weighed.append((alignment, evidence | self._label_evidence(alignment, sentence, is_literal)))
        return weighed

    def _is_literal(self, alignment: Alignment, tokens: list[Token]) -> bool:
        """Whether the text is the label itself. An acronym must have its capitals."""
        span = tokens[alignment.positions[0] : alignment.positions[-1] + 1]
        label = self._index.literals[alignment.label]
        if label.islower():
            return literal(span) == label and all(token.role != "bracket" for token in span)
        return len(span) == 1 and span[0].written.removesuffix("s") == label

    def _label_evidence(self, alignment: Alignment, sentence: Sentence, is_literal: bool) -> Evidence:
        """What kind of label it is, and how well its term suits the rest of the sentence."""
        is_inexact, is_glossed, is_inherited = self._index.label_flags[alignment.label].tolist()
        used = {sentence.tokens[at].form for at in alignment.positions}
        others = [token.form for token in sentence.tokens + sentence.heading if token.role == "content"]
        term = self._index.label_terms.item(alignment.label)
        return {
            "label: inexact": is_inexact,
            "label: glossed": is_glossed and not is_literal,
            "label: inherited": is_inherited,
            "topic": self._reader.suitability(term, [word for word in others if word not in used]),
        }

    def _literal_evidence(self, alignment: Alignment, tokens: list[Token]) -> Evidence:
        """For a label as it is written. It may yet be part of a phrase that means something else."""
        first, last = alignment.positions[0], alignment.positions[-1]
        return {
            "literal": 1,
            "literal: one word": first == last,
            "literal: word before": _is_content(tokens, first - 1),
            "literal: word after": _is_content(tokens, last + 1),
        }

    def _inexact_evidence(self, alignment: Alignment, sentence: Sentence, has_literal_rival: bool) -> Evidence | None:
        """For any other wording, or None if it cannot be a mention. A rival is another label with the same tokens."""
        tokens, positions = sentence.tokens, alignment.positions
        forms = [tokens[at].form for at in positions]
        evidence = self._word_evidence(alignment, forms)
        only_sites = all(map(self._reader.is_site, forms))
        if has_literal_rival and not evidence["from heading"]:
            return None
        if only_sites and (evidence["unsaid"] or evidence["learned"]):
            return None
        if len(positions) == 1 and not evidence["from heading"] and not self._may_be_one_word(alignment):
            return None
        for at, (before, after) in enumerate(pairwise(positions)):
            gap = gap_evidence(tokens, positions, at, self._reader) if after > before + 1 else {}
            if gap is None:
                return None
            for name, value in gap.items():
                evidence[name] += value

        in_text = [offer.first for offer in alignment.offers if offer and offer.first != HEADING]
        is_reordered = in_text != sorted(in_text)
        has_word_after = _is_content(tokens, positions[-1] + 1)
        term = self._index.label_terms.item(alignment.label)
        return evidence | {
            "inexact": 1,
            "only sites": only_sites,
            "heading is needless": has_literal_rival,
            "reordered in place": is_reordered and positions[-1] - positions[0] < len(positions),
            "word before": _is_content(tokens, positions[0] - 1),
            "word after": has_word_after,
            "quality of the next word": is_reordered and has_word_after and not self._reader.is_site(forms[-1]),
            "sentence length": math.log(len(tokens) / TYPICAL_TOKENS),
            "general term": math.log10(1 + self._index.descendant_counts.item(term)),
        }

    def _may_be_one_word(self, alignment: Alignment) -> bool:
        """Whether one token that is not the label may stand for it: as a close variant, or as a compound."""
        label = self._index.literals[alignment.label]
        if len(alignment.words) > 1:
            return " " in label  # else "uremia" would be "hematuria", whose parts are the same
        (offer,) = alignment.offers
        return label.islower() and " " not in label and offer is not None and offer.reading.kind not in _LOOSE_KINDS

    def _word_evidence(self, alignment: Alignment, forms: list[str]) -> Evidence:
        """How the text's words, whose `forms` these are, differ from the label's."""
        index, reader = self._index, self._reader
        evidence: Evidence = defaultdict(float)
        for word, offer in zip(alignment.words, alignment.offers, strict=True):
            if offer is None:
                evidence["unsaid"] = 1
                evidence["unsaid: closeness"] = max(reader.closeness(index.words[word], other) for other in forms)
                continue
            evidence["from heading"] += offer.first == HEADING
            if offer.reading.kind != "same":
                evidence[offer.reading.kind] += 1
                evidence["support"] += offer.reading.support
                evidence["contrast"] += offer.reading.contrast
                evidence["closeness"] += offer.reading.closeness
        said = [offer for offer in alignment.offers if offer]
        evidence["compound"] = any(offer.reading.part != WHOLE for offer in said)
        evidence["no word the same"] = all(offer.reading.kind != "same" for offer in said if offer.first != HEADING)
        evidence["words"] = math.log(min(len(said), TELLING_WORDS))
        evidence["common in the ontology"] = math.log10(1 + min(map(index.term_counts.item, alignment.words)))
        evidence["common in text"] = min(map(reader.commonness, forms))
        if len(alignment.words) == 1:
            evidence["one word"] = 1
            evidence["one word: letters"] = math.log(max(len("".join(forms)), 1) / TYPICAL_LETTERS)
        return evidence


def _is_whole(alignment: Alignment, tokens: list[Token]) -> bool:
    """Whether the tokens can stand as a mention: no piece of an abbreviation, and not just ordinary words."""
    first, last = alignment.positions[0], alignment.positions[-1]
    if first and (tokens[first - 1].form in _CHANGING_PREFIXES or tokens[first - 1].start == tokens[first].start):
        return False
    if last + 1 < len(tokens) and tokens[last + 1].start == tokens[last].start:
        return False
    if any(offer and offer.first == HEADING for offer in alignment.offers):
        return True
    return last > first or (tokens[first].role == "content" and tokens[first].form not in ORDINARY)


def _is_content(tokens: list[Token], at: int) -> bool:
    return 0 <= at < len(tokens) and tokens[at].role == "content"
