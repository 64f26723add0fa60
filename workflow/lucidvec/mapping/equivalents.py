"""Learning from an ontology's synonyms which words stand for which."""

from collections import Counter, defaultdict
from itertools import combinations, product

from lucidvec.phenotypes.similarity import normalise
from lucidvec.phenotypes.similarity.matcher import Equivalents

MAX_DIFFERING_WORDS = 3
MAX_WORDINGS = 30  # of one term
MIN_STRENGTH = 0.1


def learn_equivalents(wordings_by_term: list[list[str]]) -> Equivalents:
    """Where two wordings of a term differ in few words, those words share one vote for meaning the same."""
    votes: dict[tuple[str, str], float] = defaultdict(float)
    terms_with: Counter[str] = Counter()
    for wordings in (wordings for wordings in wordings_by_term if len(wordings) > 1):
        sets = list(map(set, normalise.split(wordings[:MAX_WORDINGS])))
        terms_with.update(set().union(*sets))
        best: dict[tuple[str, str], float] = {}
        for first, second in combinations(sets, 2):
            ours, theirs = first - second, second - first
            if max(len(ours), len(theirs)) <= MAX_DIFFERING_WORDS:
                for a, b in product(ours, theirs):
                    pair = min(a, b), max(a, b)
                    best[pair] = max(best.get(pair, 0), 1 / (len(ours) * len(theirs)))
        for pair, vote in best.items():
            votes[pair] += vote
    equivalents: Equivalents = defaultdict(dict)
    for (a, b), vote in sorted(votes.items()):
        strength = (vote / (min(terms_with[a], terms_with[b]) + 1)) ** 0.5 * vote / (vote + 0.5)
        if strength >= MIN_STRENGTH:
            equivalents[a][b] = equivalents[b][a] = round(strength, 3)
    return dict(equivalents)
