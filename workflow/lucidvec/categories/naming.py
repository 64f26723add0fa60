"""Suggesting a name for a dimension: a specific category that holds most of its top words, or none."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from lucidvec.categories.groups import Groups

NAMING_WORDS = 20  # the top words that a name must be true of
MIN_EVIDENCE = 4  # so that a dimension with a word or two is not named
MAX_CATEGORY_WORDS = 250  # a larger category, such as all diseases, says too little
CODE = re.compile(r"[A-Za-z]?[\d.]+")  # such as T047, which tells a reader nothing
MESH_TOP_LEVEL = re.compile(r".* \([A-Z]\d\d\)")  # such as "Eukaryota (B01)", which is vague however few words it has


class Name(NamedTuple):
    category: str
    evidence: list[str]  # those of the top words that it holds


class Namer:
    """Names lists of top words from sets of categories."""

    def __init__(self, sets: Iterable[Groups]) -> None:
        categories = [(name, set(words)) for groups in sets for name, words in groups.items()]
        readable = (category for category in categories if not CODE.fullmatch(category[0]))
        narrow = (category for category in readable if not MESH_TOP_LEVEL.fullmatch(category[0]))
        specific = (category for category in narrow if len(category[1]) <= MAX_CATEGORY_WORDS)
        self._smallest_first = sorted(specific, key=lambda category: len(category[1]))
        self._holders: dict[str, list[int]] = {}  # for each word, the positions there of its categories
        for at, (_, members) in enumerate(self._smallest_first):
            for word in members:
                self._holders.setdefault(word, []).append(at)

    def __call__(self, top_words: list[str]) -> Name | None:
        """The smallest category that holds over half of the words.

        >>> name = Namer([{"Drugs": list("abcdefgh"), "T121": list("abcd"), "Statins": list("abcd")}])
        >>> name(list("abcdx")).category, name(list("abcdwxyz"))
        ('Statins', None)
        """
        counts = Counter(at for word in top_words for at in self._holders.get(word, []))
        fitting = [at for at, count in counts.items() if count >= MIN_EVIDENCE and 2 * count > len(top_words)]
        if not fitting:
            return None
        category, members = self._smallest_first[min(fitting)]
        return Name(category, [word for word in top_words if word in members])
