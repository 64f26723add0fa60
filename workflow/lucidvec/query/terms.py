"""The vectors of an ontology's terms, which are stored by id, as people ask for them: by name."""

from lucidvec.embedding import Embedding


def by_name(terms: Embedding) -> Embedding:
    """The same vectors with each term's name as its word. Any other embedding is returned as it is.

    >>> import numpy as np
    >>> by_name(Embedding(["HP:0001250"], np.ones((1, 2)), {"names": ["Seizure"]})).words
    ['Seizure']
    """
    if "names" not in terms.metadata:
        return terms
    return Embedding(terms.metadata["names"], terms.matrix, terms.metadata | {"labelled_rows": True})


def name_of(terms: Embedding, text: str) -> str:
    """The name of the term that has this id. Any other text is returned as it is."""
    row = terms.find(text.replace("_", ":")) if "names" in terms.metadata else None
    return text if row is None else str(terms.metadata["names"][row])
