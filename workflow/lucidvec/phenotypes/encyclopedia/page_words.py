"""The most specific words of some pages."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.phenotypes.encyclopedia.index import Index
from lucidvec.phenotypes.encyclopedia.specificity import is_content_word, most_specific


class _Counts(NamedTuple):
    """A page's content words."""

    numbers: Array  # [word]
    counts: Array  # [word]
    tokens: int  # the page's length, with its stop words


class PageWords:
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

    def _read_page(self, page: int) -> _Counts:
        """Read a page's counts, without stop words and single letters."""
        words, counts = self._index.counts(page)
        content = [at for at, word in enumerate(words) if is_content_word(word)]
        numbers = np.array([self._number(words[at]) for at in content], np.int32)
        return _Counts(numbers, counts[content], int(counts.sum()))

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
