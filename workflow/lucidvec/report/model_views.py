"""Tables that are read off the embeddings themselves."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lucidvec.embedding import Embedding, load
from lucidvec.io.files import read_json
from lucidvec.io.tables import write_table
from lucidvec.report.manifest import Manifest, TermLists
from lucidvec.report.view import View
from lucidvec.terminology.ontology import Ontology

TOP_WORDS, NEAREST_TERMS, REPRESENTATIVE_WORDS = 5, 3, 25


def grid_rows(manifest: Manifest) -> list[dict[str, Any]]:
    fitted = (entry for entry in manifest.embeddings if entry.base)
    return [
        {"embedding": entry.name, "seed": entry.seed}
        | row
        | {"point": ", ".join(f"{k}={v}" for k, v in row["point"].items()) or "default"}
        for entry in fitted
        for row in sorted(read_json(Path(entry.path, "embedding.json"))["grid"], key=lambda row: row["zeros"])
    ]


def grid_view(manifest: Manifest) -> Iterator[View]:
    if rows := grid_rows(manifest):
        frame = pd.DataFrame(rows).rename(columns={"unexplained": "reconstruction error"})
        frame["selected"] = frame["selected"].map({True: "yes", False: ""})
        note = "Coherence is the mean cosine between the top words of the probes' strongest dimensions (section 4.3)."
        yield View.of("grid", "Every point of the grids", note, frame.astype({"coherence": float}).round(3))


def _dominant_words(embedding: Embedding, word: str) -> str:
    if word not in embedding:
        return "(not in the vocabulary)"
    tops = (embedding.dimension_words(d, TOP_WORDS, np.sign(value)) for d, value in embedding.dimensions(word, 1))
    return ", ".join(other for top in tops for other, _ in top) or "(no active dimension)"


def top_words_view(manifest: Manifest, words: list[str]) -> Iterator[View]:
    models = {entry.name: load(entry.path, manifest.words) for entry in manifest.first_seed}
    rows = [[name, *(_dominant_words(model, word) for word in words)] for name, model in models.items()]
    if words:
        note = "The dimension in which the word is largest in size, read from the word's own end."
        yield View(
            "top_words",
            "Top words of a word's dominant dimension (paper 1, Table 3)",
            note,
            ["embedding", *words],
            rows,
        )


def nearest_terms_view(manifest: Manifest, wanted: list[str]) -> Iterator[View]:
    rows = []
    for entry in (entry for entry in manifest.phenotypes if entry.seed == manifest.embeddings[0].seed):
        vectors = load(entry.path)
        names = dict(zip(vectors.words, vectors.metadata["names"], strict=True))
        ids = {text.casefold(): term for term, name in names.items() for text in (name, term)}
        for term in (ids[text.casefold()] for text in wanted if text.casefold() in ids):
            nearest = vectors.most_similar(term, NEAREST_TERMS) if vectors.vector(term).any() else []
            shown = "; ".join(f"{names[other]} ({cosine:.2f})" for other, cosine in nearest) or "(no vector)"
            rows.append([entry.ontology, names[term], entry.embedding, entry.variant, shown])
    if rows:
        header = ["ontology", "term", "embedding", "variant", "nearest terms"]
        yield View(
            "nearest_terms",
            "Nearest phenotypes (paper 2, Table 1)",
            "With their cosines.",
            header,
            sorted(rows, key=lambda row: row[:2]),
        )


def term_lists(entry: TermLists) -> list[tuple[str, str, list[str], list[str]]]:
    """Each term's id, name, linked pages and representative words."""
    stored = read_json(Path(entry.representatives)) if entry.representatives else None
    terms = Ontology.read(Path(entry.path)).terms
    lists: list[Any] = [
        stored["lists"][stored["phrases"][term.name]] if stored else {"pages": [], "words": []} for term in terms
    ]
    return [
        (term.id, term.name, found["pages"], found["words"][:REPRESENTATIVE_WORDS])
        for term, found in zip(terms, lists, strict=True)
    ]


def write_representative_words(manifest: Manifest, folder: Path) -> None:
    listed = [entry for entry in manifest.ontologies if entry.representatives]
    rows = [
        (e.name, term, name, "; ".join(pages), " ".join(words))
        for e in listed
        for term, name, pages, words in term_lists(e)
    ]
    if rows:
        write_table(["ontology", "id", "name", "pages", "words"], rows, folder / "representative_words.tsv")
