"""Paper 2's literal recipe: a phrase is the decayed sum of the most specific words of all the pages it links to."""

import numpy as np

from lucidvec.compute.arrays import Array, dense
from lucidvec.io.files import read_json
from lucidvec.phenotypes.systems.base import Encoder, Materials, decayed_weights


class LinkedPages:
    """An encoder of the ontology's phrases. One that links to no page falls back to the mean of its words."""

    def __init__(self, materials: Materials) -> None:
        assert materials.representatives and materials.decay
        stored = read_json(materials.representatives)
        self._embedding = materials.embedding
        self._list_of_phrase = stored["phrases"]
        rows = [self._embedding.rows(entry["words"]) for entry in stored["lists"]]
        self._sums = dense(decayed_weights(rows, materials.decay, len(self._embedding)) @ self._embedding.matrix)

    def linked(self, phrases: list[str]) -> Array:
        """The weighted sums alone, (phrases, dims), with zeros for phrases that link to nothing."""
        return self._sums[[self._list_of_phrase[phrase] for phrase in phrases]]

    def __call__(self, phrases: list[str]) -> Array:
        vectors = self.linked(phrases)
        return np.where(vectors.any(axis=1, keepdims=True), vectors, self._embedding.mean_vectors(phrases))


def encoder(materials: Materials) -> Encoder:
    return LinkedPages(materials)


def coverage(materials: Materials) -> dict[str, Array]:
    """Whether each of the ontology's phrases fell back to the mean."""
    linked = LinkedPages(materials).linked(materials.ontology.phrases)
    return {"fell_back": np.count_nonzero(linked, axis=1) == 0}
