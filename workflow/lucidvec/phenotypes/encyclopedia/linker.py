"""The open linker: candidates from titles, redirects and anchors; a choice by use, links and context."""

from collections.abc import Callable
from math import sqrt
from typing import NamedTuple, TypeVar

from lucidvec.embedding.tokenise import NUMBER_TOKEN, STOP_WORDS, singular, tokenise
from lucidvec.phenotypes.encyclopedia.index import Index

MAX_NAME_WORDS = 6
USE_WEIGHT = 0.5  # a name's commonest sense wins unless the rest of the phrase speaks for another
Senses = dict[int, float]  # the pages that a name may stand for, each with its share of the name's uses
Found = TypeVar("Found")


class Linked(NamedTuple):
    """The pages that a phrase is about, and those that they link to."""

    pages: list[int]
    neighbours: list[int]


def link(phrase: str, index: Index) -> Linked:
    """Find the names in a phrase, and choose a page for each."""
    tokens = tokenise(phrase)
    mentions = _mentions(tokens, index.senses)
    chosen = []
    for span, senses in mentions.items():
        context = {token for at, token in enumerate(tokens) if at not in span} - STOP_WORDS
        others = [other for other_span, other in mentions.items() if other_span != span]
        chosen.append(_choose(senses, others, context, index))
    pages = list(dict.fromkeys(chosen))
    neighbours = [neighbour for page in pages for neighbour in index.neighbours(page)]
    return Linked(pages, neighbours)


def sure_links(phrase: str, index: Index) -> dict[str, int]:
    """The names in a phrase that can only mean one page, each with that page.

    One word of a longer phrase is never sure: "depression" in "metopic depression" is no mood. Nor is a name with a
    number, since the index does not tell one number from another.
    """
    tokens = tokenise(phrase)
    mentions = _mentions(tokens, index.sure_page)
    names = {span: tokens[span.start : span.stop] for span in mentions if len(span) > 1 or len(tokens) == 1}
    return {" ".join(name): mentions[span] for span, name in names.items() if NUMBER_TOKEN not in name}


def _mentions(tokens: list[str], look_up: Callable[[str], Found | None]) -> dict[range, Found]:
    """The spans of tokens that `look_up` knows, longest first. None overlap, or start or end with a stop word."""
    keys = [singular(token) for token in tokens]
    free = set(range(len(tokens)))
    mentions = {}
    for length in range(min(MAX_NAME_WORDS, len(tokens)), 0, -1):
        for start in range(len(tokens) - length + 1):
            stop = start + length
            span = range(start, stop)
            if tokens[start] in STOP_WORDS or tokens[stop - 1] in STOP_WORDS or not free.issuperset(span):
                continue
            if found := look_up(" ".join(keys[start:stop])):
                mentions[span] = found
                free.difference_update(span)
    return mentions


def _choose(senses: Senses, others: list[Senses], context: set[str], index: Index) -> int:
    """The sense of one name with the most support from the phrase's `others` names and its `context` words.

    support = USE_WEIGHT * its share of the name's uses
              + its mean relatedness to the other names, whose senses weigh their shares
              + the share of the context words that its page holds
    """

    def support(page: int) -> float:
        relatedness = sum(use * _relatedness(page, other, index) for name in others for other, use in name.items())
        coherence = relatedness / max(len(others), 1)
        shared_context = len(context & index.vocabulary(page)) / len(context) if context else 0
        return USE_WEIGHT * senses[page] + coherence + shared_context

    if len(senses) == 1:
        return next(iter(senses))
    return max(senses, key=support)


def _relatedness(first: int, second: int, index: Index) -> float:
    """How related two pages are, from 0 to 1: half for a link between them, and half for the cosine of their links."""
    first_links = index.related(first)
    second_links = index.related(second)
    are_linked = first == second or second in first_links
    cosine = len(first_links & second_links) / sqrt(len(first_links) * len(second_links) or 1)
    return (are_linked + cosine) / 2
