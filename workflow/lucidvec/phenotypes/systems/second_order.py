"""Paper 2's method: a phrase is the sum of its representative words' vectors, the j-th weighing exp(-decay × j)."""

import numpy as np
from scipy import sparse

from lucidvec.compute.arrays import Array, dense
from lucidvec.io.files import read_json
from lucidvec.phenotypes.systems.base import Encoder, Materials


class SecondOrder:
    """An encoder of the ontology's phrases. One that links to no page falls back to the mean of its words."""

    def __init__(self, materials: Materials) -> None:
        assert materials.representatives and materials.decay
        stored = read_json(materials.representatives)
        self._embedding = materials.embedding
        self._list_of_phrase = stored["phrases"]
        rows = [self._embedding.rows(entry["words"]) for entry in stored["lists"]]
        self._sums = dense(_weights(rows, materials.decay, len(self._embedding)) @ self._embedding.matrix)

    def linked(self, phrases: list[str]) -> Array:
        """The weighted sums alone, (phrases, dims), with zeros for phrases that link to nothing."""
        return self._sums[[self._list_of_phrase[phrase] for phrase in phrases]]

    def __call__(self, phrases: list[str]) -> Array:
        vectors = self.linked(phrases)
        return np.where(vectors.any(axis=1, keepdims=True), vectors, self._embedding.mean_vectors(phrases))


def encoder(materials: Materials) -> Encoder:
    return SecondOrder(materials)


def coverage(materials: Materials) -> dict[str, Array]:
    """Whether each of the ontology's phrases fell back to the mean."""
    linked = SecondOrder(materials).linked(materials.ontology.phrases)
    return {"fell_back": np.count_nonzero(linked, axis=1) == 0}


def _weights(lists: list[Array], decay: float, words: int) -> sparse.csr_array:
    """Each word's weight in each list, (lists, words). A list holds rows in order of rank, and -1 for unknown words."""
    ranks = [np.flatnonzero(rows >= 0) + 1 for rows in lists]  # an unknown word still takes up its rank
    weights = np.exp(-decay * np.concatenate(ranks)).astype(np.float32)
    columns = np.concatenate([rows[rows >= 0] for rows in lists])
    starts = np.r_[0, np.cumsum([len(known) for known in ranks])]
    return sparse.csr_array((weights, columns, starts), (len(lists), words))
