"""Random ranks: the level of chance."""

import numpy as np

from lucidvec.compute.arrays import Array
from lucidvec.phenotypes.tasks import Scorer, Task
from lucidvec.terminology.ontology import Ontology


def scorer(ontology: Ontology, seed: int) -> Scorer:
    def score(task: Task, queries: Array) -> Array:
        rng = np.random.default_rng([seed, queries[0]])  # by block, so that threads do not change the draws
        return rng.random((len(queries), len(ontology.terms)), np.float32)

    return score
