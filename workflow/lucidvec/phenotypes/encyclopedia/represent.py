"""Paper 2's representative list: link a phrase, add the neighbours, and rank the pages' words by specificity."""

import json
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.compute.progress import say, track
from lucidvec.embedding.tokenise import STOP_WORDS
from lucidvec.phenotypes.encyclopedia.index import Index
from lucidvec.phenotypes.encyclopedia.linker import Linked, link
from lucidvec.phenotypes.encyclopedia.settings import Babelfy
from lucidvec.phenotypes.encyclopedia.specificity import most_specific
from lucidvec.terminology.ontology import Ontology


class WordRanker:
    """Words get numbers as they are met, so only the pages that are used are ever in memory."""

    def __init__(self, index: Index, count: int) -> None:
        self._index, self._count, self._size = index, count, index.size()
        self._numbers: dict[str, int] = {}
        self._words: list[str] = []
        self._totals = np.zeros(2**16)
        self._page = lru_cache(2**15)(self._read_page)

    def _read_page(self, page: int) -> tuple[Array, Array, int]:
        words, counts = self._index.counts(page)
        content = [at for at, word in enumerate(words) if word not in STOP_WORDS and len(word) > 1]
        for word in (words[at] for at in content if words[at] not in self._numbers):
            if len(self._words) == len(self._totals):
                self._totals = np.resize(self._totals, 2 * len(self._totals))
            self._totals[len(self._words)] = self._index.word_count(word)
            self._numbers[word] = len(self._words)
            self._words.append(word)
        return (np.array([self._numbers[words[at]] for at in content], np.int32), counts[content], int(counts.sum()))

    def __call__(self, pages: set[int]) -> list[str]:
        if not pages:
            return []
        numbers, counts, lengths = zip(*map(self._page, sorted(pages)), strict=True)
        found = np.bincount(np.concatenate(numbers), np.concatenate(counts))
        present = np.flatnonzero(found > 0)
        best = most_specific(float(self._size), float(sum(lengths)), self._totals[present], found[present], self._count)
        return [self._words[number] for number in present[best]]


def represent_phrases(ontology: Path, index: Path, out: Path, words: int, babelfy: Babelfy | None, cache: Path) -> None:
    """Each phrase is linked from its text alone: the ontology's ids, parents and synonyms are the answers."""
    encyclopedia, phrases = Index(index), Ontology.read(ontology).phrases
    linker: Callable[[str, Index], Linked] = link
    if babelfy:
        from lucidvec.phenotypes.encyclopedia.babelfy import BabelfyLinker

        linker = BabelfyLinker(babelfy, cache)
    rank, places = WordRanker(encyclopedia, words), {}
    lists: list[dict[str, list[str]]] = []
    known: dict[frozenset[int], int] = {}
    for phrase in track(phrases, "phrases"):
        pages, neighbours = linker(phrase, encyclopedia)
        places[phrase] = known.setdefault(frozenset(pages), len(known))
        if len(known) > len(lists):
            lists.append({"pages": list(map(encyclopedia.title, pages)), "words": rank({*pages, *neighbours})})
    out.write_text(json.dumps({"phrases": places, "lists": lists}), encoding="utf-8")
    say(f"{sum(bool(lists[place]['words']) for place in places.values()):,} of {len(phrases):,} phrases have a list")
