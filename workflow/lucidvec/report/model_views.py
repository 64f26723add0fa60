"""Tables that are read off the embeddings themselves."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lucidvec.embedding import Embedding, load
from lucidvec.io.files import read_json
from lucidvec.io.tables import write_table
from lucidvec.report.manifest import Manifest, PhenotypeVectors, TermLists
from lucidvec.report.view import View
from lucidvec.sparse.health import LOW_FIDELITY
from lucidvec.terminology.ontology import Ontology

TOP_WORDS = 5
NEAREST_TERMS = 3
REPRESENTATIVE_WORDS = 25


def grid_rows(manifest: Manifest) -> list[dict[str, Any]]:
    """A row for each grid point of each sparse embedding, from its densest point to its sparsest."""
    rows = []
    for entry in manifest.embeddings:
        if not entry.base:
            continue
        fits = read_json(Path(entry.path, "embedding.json"))["grid"]
        for fit in sorted(fits, key=lambda fit: fit["zeros"]):
            point = ", ".join(f"{key}={value}" for key, value in fit["point"].items())
            rows.append({"embedding": entry.name, "seed": entry.seed, **fit, "point": point or "default"})
    return rows


def grid_view(manifest: Manifest) -> Iterator[View]:
    """The table of all grid points, if there is a sparse embedding."""
    rows = grid_rows(manifest)
    if not rows:
        return
    frame = pd.DataFrame(rows).rename(columns={"unexplained": "reconstruction error"})
    frame["selected"] = frame["selected"].map({True: "yes", False: ""})
    frame["coherence"] = frame["coherence"].astype(float)  # it is None where no probe word is known
    frame["fidelity"] = frame["fidelity"].astype(float)
    note = (
        "Coherence is the mean cosine between the top words of the probes' strongest dimensions (section 4.3). "
        "Fidelity is the rank correlation of the codes' cosines with the base's: under "
        f"{LOW_FIDELITY}, a fit has lost much of the base's similarity."
    )
    yield View.of("grid", "Every point of the grids", note, frame.round(3))


def top_words_view(manifest: Manifest, words: list[str]) -> Iterator[View]:
    """The table of the dominant dimension of each of these words in each embedding, if there are any words."""
    if not words:
        return
    rows = []
    for entry in manifest.first_seed:
        model = load(entry.path, manifest.words)
        rows.append([entry.name, *(_dominant_words(model, word) for word in words)])
    title = "Top words of a word's dominant dimension (paper 1, Table 3)"
    note = "The dimension in which the word is largest in size, read from the word's own end."
    yield View("top_words", title, note, ["embedding", *words], rows)


def _dominant_words(embedding: Embedding, word: str) -> str:
    """The top words of a word's strongest dimension, or why there are none."""
    if word not in embedding:
        return "(not in the vocabulary)"
    strongest = embedding.dimensions(word, 1)
    if not strongest:
        return "(no active dimension)"
    dimension, value = strongest[0]
    return ", ".join(other for other, _ in embedding.dimension_words(dimension, TOP_WORDS, np.sign(value)))


def nearest_terms_view(manifest: Manifest, wanted: list[str]) -> Iterator[View]:
    """The table of the neighbours of these terms, given by name or id, if an ontology has any of them."""
    rows: list[list[str]] = []
    for entry in manifest.phenotypes:
        if entry.seed == manifest.embeddings[0].seed:
            rows += _nearest_term_rows(entry, wanted)
    if not rows:
        return
    rows.sort(key=lambda row: row[:2])  # by ontology and term
    header = ["ontology", "term", "embedding", "variant", "nearest terms"]
    yield View("nearest_terms", "Nearest phenotypes (paper 2, Table 1)", "With their cosines.", header, rows)


def _nearest_term_rows(entry: PhenotypeVectors, wanted: list[str]) -> Iterator[list[str]]:
    """A row for each wanted term that one set of phenotype vectors has."""
    vectors = load(entry.path)
    names = dict(zip(vectors.words, vectors.metadata["names"], strict=True))
    ids = {text.casefold(): term_id for term_id, name in names.items() for text in (name, term_id)}
    for text in wanted:
        term_id = ids.get(text.casefold())
        if term_id is None:
            continue
        nearest = vectors.most_similar(term_id, NEAREST_TERMS) if vectors.vector(term_id).any() else []
        shown = "; ".join(f"{names[other]} ({cosine:.2f})" for other, cosine in nearest)
        yield [entry.ontology, names[term_id], entry.embedding, entry.variant, shown or "(no vector)"]


def term_lists(entry: TermLists) -> list[tuple[str, str, list[str], list[str]]]:
    """Each term's id, name, linked pages and representative words. Without an encyclopedia, both lists are empty."""
    terms = Ontology.read(Path(entry.path)).terms
    if not entry.representatives:
        return [(term.id, term.name, [], []) for term in terms]
    stored = read_json(Path(entry.representatives))
    lists = []
    for term in terms:
        position = stored["phrases"][term.name]
        found = stored["lists"][position]
        lists.append((term.id, term.name, found["pages"], found["words"][:REPRESENTATIVE_WORDS]))
    return lists


def write_representative_words(manifest: Manifest, folder: Path) -> None:
    """Write the table of every term's pages and words, if the run has an encyclopedia."""
    rows = []
    for entry in manifest.ontologies:
        if entry.representatives:
            for term_id, name, pages, words in term_lists(entry):
                rows.append((entry.name, term_id, name, "; ".join(pages), " ".join(words)))
    if rows:
        write_table(["ontology", "id", "name", "pages", "words"], rows, folder / "representative_words.tsv")
