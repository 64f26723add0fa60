"""The registry of phrase systems: the ways of comparing a phrase with the names of an ontology's terms.

A system is one module here, and its kind says which function that module has (see `base`):

- `vectors` gives each phrase a vector from an embedding, with `encoder(materials)`;
- `comparison` uses an embedding in any other way, with `scorer(materials)`;
- `baseline` needs no embedding, with `scorer(ontology, seed)`, and is always run.
"""

from typing import Literal

Kind = Literal["vectors", "comparison", "baseline"]

SYSTEMS: dict[str, Kind] = {
    "mean": "vectors",
    "second_order": "vectors",
    "linked_pages": "vectors",
    "random_unknown": "comparison",
    "blend": "comparison",
    "random": "baseline",
    "trigrams": "baseline",
}
WITHOUT_ENCYCLOPEDIA = ("mean", "random_unknown")  # any other is given its lists of words, if the run has them
