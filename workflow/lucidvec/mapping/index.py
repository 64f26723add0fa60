"""What mapping learns from an ontology."""

from dataclasses import dataclass, replace

import numpy as np

from lucidvec.compute.arrays import Array, blocks
from lucidvec.compute.progress import say
from lucidvec.compute.threads import in_blas_threads
from lucidvec.mapping.equivalents import learn_equivalents
from lucidvec.mapping.ranking import UNFITTED_CALIBRATION, rank
from lucidvec.mapping.retriever import PRIOR, Candidates, Retriever
from lucidvec.phenotypes.similarity.weights import Example, learn_weights
from lucidvec.phenotypes.similarity.word_vectors import WordVectors
from lucidvec.terminology.ontology import Ontology, Term

MAX_PRACTICE, MIN_PRACTICE = 5000, 200
UNANSWERABLE_EVERY = 10  # one practice phrase in this many is also asked with its term taken away


@dataclass
class MapIndex:
    ontology: Ontology
    retriever: Retriever
    weights: Array
    calibration: Array


def _retriever(terms: list[Term], word_vectors: WordVectors) -> Retriever:
    return Retriever(terms, word_vectors, learn_equivalents([[term.name, *term.synonyms] for term in terms]))


def build_index(ontology: Ontology, word_vectors: WordVectors, threads: int) -> MapIndex:
    """Practise on some synonyms with an index that lacks them, then index everything."""
    rng = np.random.default_rng(0)
    synonyms = [(row, synonym) for row, term in enumerate(ontology.terms) for synonym in term.synonyms]
    practice = [synonyms[i] for i in rng.permutation(len(synonyms))[: min(len(synonyms) // 3, MAX_PRACTICE)]]
    weights, calibration = PRIOR, UNFITTED_CALIBRATION
    if len(practice) < MIN_PRACTICE:
        say("the ontology has too few synonyms to learn from, so confidences are rough, not calibrated")
    else:
        hidden = set(practice)
        terms = [
            replace(t, synonyms=[s for s in t.synonyms if (row, s) not in hidden])
            for row, t in enumerate(ontology.terms)
        ]
        weights, calibration = _practise(_retriever(terms, word_vectors), practice, threads)
    return MapIndex(ontology, _retriever(ontology.terms, word_vectors), weights, calibration)


def _practise(retriever: Retriever, practice: list[tuple[int, str]], threads: int) -> tuple[Array, Array]:
    from sklearn.linear_model import LogisticRegression

    def retrieve(block: slice) -> list[Candidates]:
        phrases = retriever.matcher.prepare([text for _, text in practice[block]])
        return list(retriever.retrieve(phrases, retriever.matcher.word_similarity(phrases)))

    found = [
        candidates for part in in_blas_threads(retrieve, blocks(len(practice), 256), threads) for candidates in part
    ]
    trials = [(answer, candidates) for (answer, _), candidates in zip(practice, found, strict=True)]
    weights = learn_weights(
        [Example(c.signals, c.terms == a, np.ones(len(c.terms))) for a, c in trials if a in c.terms], PRIOR
    )
    for answer, c in trials[::UNANSWERABLE_EVERY]:
        if (others := c.terms != answer).any():
            trials.append((answer, Candidates(c.wordings[others], c.terms[others], c.signals[:, others])))
    rankings = [(answer, rank(candidates, weights)) for answer, candidates in trials]
    is_right = [ranking.terms[0] == answer for answer, ranking in rankings]
    if len(set(is_right)) < 2:
        return weights, UNFITTED_CALIBRATION
    calibration = LogisticRegression(C=10, fit_intercept=False, max_iter=1000)
    return weights, calibration.fit([ranking.evidence for _, ranking in rankings], is_right).coef_[0]
