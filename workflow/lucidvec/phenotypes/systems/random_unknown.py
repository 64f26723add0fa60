"""The control for second order: the mean of a phrase's words, in which an unknown word has a fixed random vector.

Equal rare words then match, which alone lifts first match. Only a vector with meaning lifts the mean rank.
"""

import numpy as np

from lucidvec.compute.arrays import dense, row_norms
from lucidvec.embedding import Embedding
from lucidvec.phenotypes.systems.base import Materials, cosine_scorer, random_vectors
from lucidvec.phenotypes.tasks import Scorer


def scorer(materials: Materials) -> Scorer:
    embedding = materials.embedding
    tokens = sorted({token for phrase in materials.ontology.phrases for token in embedding.tokens(phrase)})
    rows = embedding.rows(tokens)
    vectors = np.median(row_norms(embedding.matrix)) * random_vectors(tokens, embedding.dims)
    vectors[rows >= 0] = dense(embedding.matrix[rows[rows >= 0]])
    return cosine_scorer(Embedding(tokens, vectors, embedding.metadata).mean_vectors, materials.ontology.names)
