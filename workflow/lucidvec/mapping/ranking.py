"""From candidates to ranked terms and a confidence."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from lucidvec.compute.arrays import Array
from lucidvec.mapping.retriever import Candidates
from lucidvec.phenotypes.similarity.matcher import SIGNALS

_FIT = [
    list(SIGNALS).index(name) for name in ("query_gloss_covered", "target_gloss_covered", "mean_vector", "trigrams")
]
# Of the log-odds within the shortlist, those four signals and a constant: for an ontology with too few synonyms to fit.
UNFITTED_CALIBRATION = np.array([0.7, 2, 2, 1, 1, -4.5])


@dataclass
class Ranking:
    terms: Array
    wordings: Array  # each term's best
    shares: Array  # of the probability, if the answer is on the shortlist
    evidence: Array  # about the first term, for calibration

    def confidences(self, calibration: Array) -> Array:
        """The first is calibrated; the others divide what it leaves, and never exceed their share of it."""
        first = expit(self.evidence @ calibration)
        scale = min(first / self.shares[0], (1 - first) / max(1 - self.shares[0], 1e-9))
        return np.concatenate([[first], scale * self.shares[1:]])


def rank(candidates: Candidates, weights: Array) -> Ranking:
    """A term's probability is the sum of its wordings'."""
    logits = weights @ candidates.signals
    order = np.argsort(-logits, kind="stable")
    terms, best, inverse = np.unique(candidates.terms[order], return_index=True, return_inverse=True)
    mass = np.bincount(inverse, np.exp(logits[order] - logits[order[0]]))
    by_mass = np.argsort(-mass, kind="stable")
    shares, places = mass[by_mass] / mass.sum(), order[best[by_mass]]
    odds = np.log((shares[0] + 1e-3) / (1 - shares[0] + 1e-3))
    return Ranking(
        terms[by_mass], candidates.wordings[places], shares, np.array([odds, *candidates.signals[_FIT, places[0]], 1])
    )
