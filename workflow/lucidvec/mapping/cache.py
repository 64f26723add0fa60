"""Keeping a built mapper in the user's own cache folder, where numba keeps its pickles too."""

import pickle
from contextlib import suppress
from pathlib import Path

import numpy as np
import scipy
from platformdirs import user_cache_path

from lucidvec.checksums import code_checksum
from lucidvec.embedding import load
from lucidvec.files import atomic, checksum, fingerprint, only_file
from lucidvec.mapping.index import build_index
from lucidvec.mapping.mapper import Mapper
from lucidvec.matching.word_vectors import MAX_WORDS, WordVectors
from lucidvec.progress import say
from lucidvec.terminology.read import read_ontology


def cached_mapper(ontology: Path, vectors: Path, threads: int) -> Mapper:
    """It is stored before it has seen a phrase, under the checksums of all that made it."""
    made_from = [checksum(only_file(ontology)), checksum(vectors), code_checksum("mapping.mapper")]
    file = user_cache_path("lucidvec") / "map" / fingerprint([*made_from, np.__version__, scipy.__version__])
    with suppress(OSError, EOFError, pickle.UnpicklingError), file.open("rb") as stream:
        stored: Mapper = pickle.load(stream)
        return stored
    word_vectors, terms = WordVectors(load(vectors, MAX_WORDS)), read_ontology(ontology)
    say(f"building the index of {len(terms.terms):,} terms")
    mapper = Mapper(build_index(terms, word_vectors, threads))
    try:
        with atomic(file) as draft, draft.open("wb") as copy:
            pickle.dump(mapper, copy, pickle.HIGHEST_PROTOCOL)
    except OSError as error:
        say(f"the index could not be cached in {file.parent} ({error.strerror})")
    return mapper
