"""A phrase as the mean of its words' vectors: paper 2's baseline."""

from lucidvec.compute.arrays import Array
from lucidvec.phenotypes.systems.base import Encoder, Materials


def encoder(materials: Materials) -> Encoder:
    return materials.embedding.mean_vectors


def coverage(materials: Materials) -> dict[str, Array]:
    """Whether the embedding knows each distinct token of the terms' names."""
    embedding = materials.embedding
    tokens = sorted({token for name in materials.ontology.names for token in embedding.tokens(name)})
    return {"token_coverage": embedding.rows(tokens) >= 0}
