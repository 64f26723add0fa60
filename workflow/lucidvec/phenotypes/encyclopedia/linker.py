"""The open linker: candidates from titles, redirects and anchors; a choice by use, links and context."""

from math import sqrt
from typing import NamedTuple

from lucidvec.embedding.tokenise import STOP_WORDS, singular, tokenise
from lucidvec.phenotypes.encyclopedia.index import Index

MAX_NAME_WORDS = 6
USE_WEIGHT = 0.5  # a name's commonest sense wins unless the rest of the phrase speaks for another


class Linked(NamedTuple):
    pages: list[int]
    neighbours: list[int]


def link(phrase: str, index: Index) -> Linked:
    tokens = tokenise(phrase)
    mentions = _mentions(tokens, index)
    pages = []
    for span, senses in mentions.items():
        context = {token for at, token in enumerate(tokens) if at not in span} - STOP_WORDS
        others = [other for other_span, other in mentions.items() if other_span != span]
        pages.append(_choose(senses, others, context, index))
    pages = list(dict.fromkeys(pages))
    return Linked(pages, [neighbour for page in pages for neighbour in index.neighbours(page)])


def _mentions(tokens: list[str], index: Index) -> dict[range, dict[int, float]]:
    """Spans that are names and do not overlap, longest first."""
    keys, found = list(map(singular, tokens)), {}
    free = set(range(len(tokens)))
    for length in range(min(MAX_NAME_WORDS, len(tokens)), 0, -1):
        for start in range(len(tokens) - length + 1):
            span = range(start, start + length)
            is_content = STOP_WORDS.isdisjoint((tokens[span[0]], tokens[span[-1]]))
            if free.issuperset(span) and is_content and (senses := index.senses(" ".join(keys[start : span.stop]))):
                found[span] = senses
                free.difference_update(span)
    return found


def _choose(senses: dict[int, float], others: list[dict[int, float]], context: set[str], index: Index) -> int:
    def support(page: int) -> float:
        coherence = sum(use * _relatedness(page, other, index) for mention in others for other, use in mention.items())
        shared = len(context & index.vocabulary(page)) / len(context) if context else 0
        return USE_WEIGHT * senses[page] + coherence / max(len(others), 1) + shared

    return next(iter(senses)) if len(senses) == 1 else max(senses, key=support)


def _relatedness(first: int, second: int, index: Index) -> float:
    """Half for a link between two pages, and half for the overlap of their links."""
    ours, theirs = index.related(first), index.related(second)
    overlap = len(ours & theirs) / sqrt(len(ours) * len(theirs) or 1)
    return ((first == second or second in ours) + overlap) / 2
