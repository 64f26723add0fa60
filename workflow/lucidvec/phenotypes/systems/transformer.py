"""A sentence-transformers model, for comparison. The config names each one, so it is not in the registry."""

import numpy as np

from lucidvec.errors import UserError, optional_import
from lucidvec.phenotypes.systems.base import cosine_scorer
from lucidvec.phenotypes.tasks import Scorer
from lucidvec.terminology.ontology import Ontology


def scorer(ontology: Ontology, model: str) -> Scorer:
    library = optional_import("sentence_transformers")
    try:
        encoded = library.SentenceTransformer(model).encode(ontology.phrases, batch_size=256)
    except OSError as error:
        raise UserError(f"the model {model} could not be loaded ({error}). Check its name or folder.") from None
    vectors = dict(zip(ontology.phrases, encoded, strict=True))
    return cosine_scorer(lambda texts: np.array([vectors[text] for text in texts]), ontology.names)
