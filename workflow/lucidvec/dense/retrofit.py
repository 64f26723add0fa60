"""Retrofitting (Faruqui et al. 2015) to PPDB paraphrases or SNOMED CT synonym sets."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array, unit_rows
from lucidvec.compute.progress import say
from lucidvec.dense.settings import Retrofitted
from lucidvec.embedding import Embedding, load, provenance, save
from lucidvec.errors import UserError
from lucidvec.io.files import only_file, read_lines
from lucidvec.terminology import umls

_SEMANTIC_TAG = re.compile(r" \([a-z /]+\)$")  # "Asthma (disorder)"


def ppdb_sets(source: Path) -> Iterator[list[str]]:
    """Version 1 has five fields; version 2 adds the entailment, by which opposites and strangers are left out."""
    for number, line in enumerate(read_lines(only_file(source)), 1):
        fields = line.split(" ||| ")
        if line.strip() and len(fields) < 5:
            raise UserError(f"{source}, line {number}: expected PPDB's fields, separated by ' ||| '. Is it cut off?")
        if line.strip() and "[" not in fields[1] and fields[-1].strip() not in ("Exclusion", "Independent"):
            yield fields[1:3]


def snomed_sets(source: Path) -> Iterator[list[str]]:
    names = defaultdict(list)
    for concept, vocabulary, name in umls.english_names(source):
        if vocabulary in ("SNOMEDCT_US", "SNOMEDCT"):
            names[concept].append(_SEMANTIC_TAG.sub("", name))
    yield from names.values()


def retrofit(vectors: Array, neighbours: dict[int, set[int]], sweeps: int) -> Array:
    """Each linked word becomes half its original, at unit length, and half its neighbours' mean."""
    original = unit_rows(vectors)
    fitted = original.copy()
    links = [(row, np.array(sorted(others))) for row, others in sorted(neighbours.items())]
    for _ in range(sweeps):
        for row, others in links:
            fitted[row] = (original[row] + fitted[others].mean(axis=0)) / 2
    return fitted


def retrofit_model(base: Path, source: Path, out: Path, settings: Retrofitted) -> None:
    embedding = load(base)
    neighbours = defaultdict(set)
    for synonyms in (ppdb_sets if settings.lexicon == "ppdb" else snomed_sets)(source):
        for row, other in permutations({row for row in map(embedding.find, synonyms) if row is not None}, 2):
            neighbours[row].add(other)
    if not neighbours:
        raise UserError(f"{source} links no two words of '{settings.base}'. Check the source and `lexicon`.")
    say(f"{len(neighbours):,} of {len(embedding):,} words have neighbours in the lexicon")
    metadata = embedding.metadata | {"method": "retrofit"} | provenance(settings.model_dump(), [base, source])
    save(Embedding(embedding.words, retrofit(embedding.matrix, neighbours, settings.sweeps), metadata), out)
