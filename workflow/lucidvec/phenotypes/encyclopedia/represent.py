"""Paper 2's representative list: link a phrase, add the neighbours, and rank the pages' words by specificity."""

import json
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.compute.progress import say, track
from lucidvec.embedding.tokenise import STOP_WORDS
from lucidvec.phenotypes.encyclopedia.index import Index
from lucidvec.phenotypes.encyclopedia.linker import Linked, link
from lucidvec.phenotypes.encyclopedia.settings import Babelfy
from lucidvec.phenotypes.encyclopedia.specificity import most_specific
from lucidvec.terminology.ontology import Ontology


class _PageWords(NamedTuple):
    """A page's content words."""

    numbers: Array  # [word]
    counts: Array  # [word]
    tokens: int  # the page's length, with its stop words


class WordRanker:
    """Called with some pages, gives at most `count` of their most specific words.

    Words get numbers as they are met, so only the pages that are used are ever in memory.
    """

    def __init__(self, index: Index, count: int) -> None:
        self._index = index
        self._count = count
        self._size = index.size()
        self._numbers: dict[str, int] = {}
        self._words: list[str] = []
        self._totals = np.zeros(2**16)  # [word]: its count in the whole encyclopedia; grows with `_words`
        self._page_words = lru_cache(2**15)(self._read_page)

    def __call__(self, pages: set[int]) -> list[str]:
        if not pages:
            return []
        contents = [self._page_words(page) for page in sorted(pages)]
        numbers = np.concatenate([content.numbers for content in contents])
        counts = np.concatenate([content.counts for content in contents])
        sample = sum(content.tokens for content in contents)
        found = np.bincount(numbers, counts)
        present = np.flatnonzero(found > 0)
        best = most_specific(float(self._size), float(sample), self._totals[present], found[present], self._count)
        return [self._words[number] for number in present[best]]

    def _read_page(self, page: int) -> _PageWords:
        """Read a page's counts, without stop words and single letters."""
        words, counts = self._index.counts(page)
        content = [at for at, word in enumerate(words) if word not in STOP_WORDS and len(word) > 1]
        numbers = np.array([self._number(words[at]) for at in content], np.int32)
        return _PageWords(numbers, counts[content], int(counts.sum()))

    def _number(self, word: str) -> int:
        """A word's number. A new word gets the next one, and its total is looked up."""
        if word not in self._numbers:
            number = len(self._words)
            if number == len(self._totals):
                self._totals = np.resize(self._totals, 2 * number)
            self._totals[number] = self._index.word_count(word)
            self._numbers[word] = number
            self._words.append(word)
        return self._numbers[word]


def represent_phrases(ontology: Path, index: Path, out: Path, words: int, babelfy: Babelfy | None, cache: Path) -> None:
    """Write a list of `words` representative words for each of an ontology's names and synonyms, as JSON.

    `lists` holds the titles and the words for each distinct set of linked pages, and `phrases` each phrase's position
    in it. A phrase is linked from its text alone: the ontology's ids, parents and synonyms are the answers.
    """
    encyclopedia = Index(index)
    phrases = Ontology.read(ontology).phrases
    linker = _linker(babelfy, cache)
    rank_words = WordRanker(encyclopedia, words)

    lists: list[dict[str, list[str]]] = []
    list_of_pages: dict[frozenset[int], int] = {}
    list_of_phrase: dict[str, int] = {}
    for phrase in track(phrases, "phrases"):
        pages, neighbours = linker(phrase, encyclopedia)
        page_set = frozenset(pages)
        if page_set not in list_of_pages:
            list_of_pages[page_set] = len(lists)
            titles = [encyclopedia.title(page) for page in pages]
            lists.append({"pages": titles, "words": rank_words({*pages, *neighbours})})
        list_of_phrase[phrase] = list_of_pages[page_set]

    out.write_text(json.dumps({"phrases": list_of_phrase, "lists": lists}), encoding="utf-8")
    represented = sum(bool(lists[at]["words"]) for at in list_of_phrase.values())
    say(f"{represented:,} of {len(phrases):,} phrases have a list")


def _linker(babelfy: Babelfy | None, cache: Path) -> Callable[[str, Index], Linked]:
    """Babelfy if it has settings, and otherwise the open linker, which needs no HTTP client."""
    if not babelfy:
        return link
    from lucidvec.phenotypes.encyclopedia.babelfy import BabelfyLinker

    return BabelfyLinker(babelfy, cache)
