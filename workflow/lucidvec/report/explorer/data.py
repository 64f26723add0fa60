"""The explorer's data, as scripts: a page opened from disk may load those, but may not fetch files."""

import base64
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from lucidvec.categories.groups import read_groups
from lucidvec.categories.naming import NAMING_WORDS, Namer
from lucidvec.compute.arrays import Array, top_indices, unit_rows
from lucidvec.embedding import Embedding, load
from lucidvec.evaluation.scores import read_scores
from lucidvec.phenotypes.neighbours import Neighbours
from lucidvec.report.manifest import EmbeddingEntry, Manifest, OntologyEntry
from lucidvec.report.settings import ReportSection
from lucidvec.report.term_views import term_lists
from lucidvec.terminology.ontology import Ontology

SCALE = 32767  # unit rows are stored as 16-bit integers
TOP_WORDS = 8


def explorer_setup(manifest: Manifest, settings: ReportSection) -> dict[str, Any]:
    """What the explorer's views open with."""
    return {
        "models": [entry.name for entry in manifest.for_reading],
        "words": settings.words,
        "heatMap": settings.heat_map,
        "phenotype": next(iter(settings.phenotypes), ""),
    }


def write_explorer_data(manifest: Manifest, folder: Path) -> None:
    """Write a script for each embedding, and one for all the ontologies."""
    folder.mkdir()
    for number, entry in enumerate(manifest.for_reading):
        _write_script(folder, f"model-{number}", _model(entry, manifest))
    _write_script(folder, "phenotypes", list(map(_ontology, manifest.ontologies)))


def _write_script(folder: Path, name: str, value: Any) -> None:
    text = json.dumps(value, separators=(",", ":"))
    (folder / f"{name}.js").write_text(f"lucidvec.receive({json.dumps(name)}, {text});\n")


def _model(entry: EmbeddingEntry, manifest: Manifest) -> dict[str, Any]:
    """What `Model` in model.js is made from. Words are given by their rows."""
    model = load(entry.path, manifest.words)
    values = np.rint(unit_rows(model.matrix) * SCALE).astype(np.int16)
    tops = _top_rows(values)
    bottoms = _top_rows(-values)
    return {
        "name": entry.name,
        "words": model.words,
        "dims": model.dims,
        "scale": SCALE,
        "tokeniser": model.tokeniser,
        "ends": [[rows[:TOP_WORDS] for rows in end] for end in (tops, bottoms)],
        "names": list(_suggested_names(tops, model, entry)),
        "active": np.count_nonzero(values, axis=0).tolist(),
        "stability": _stability(entry, manifest),
        **_packed_matrix(values, sparse.issparse(model.matrix)),
    }


def _top_rows(values: Array) -> list[list[int]]:
    """For each dimension of `values`, (words, dims), the rows of its largest positive values."""
    columns = np.ascontiguousarray(values.T, np.float32)
    best = top_indices(columns, NAMING_WORDS)
    return [rows[column[rows] > 0].tolist() for column, rows in zip(columns, best, strict=True)]


def _suggested_names(tops: list[list[int]], model: Embedding, entry: EmbeddingEntry) -> Iterator[dict[str, Any] | None]:
    """Each dimension's name with the rows that are evidence for it, or None."""
    namer = Namer(read_groups(Path(path)) for path in entry.categories.values())
    for rows in tops:
        name = namer([model.words[row] for row in rows])
        yield {"name": name.category, "evidence": model.rows(name.evidence).tolist(), "of": len(rows)} if name else None


def _stability(entry: EmbeddingEntry, manifest: Manifest) -> list[float] | None:
    """Each dimension's stability across seeds, if it was measured."""
    for file in manifest.scores:
        if (file.evaluation, file.embedding, file.seed) == ("dimensions", entry.name, entry.seed):
            for score in read_scores(Path(file.path)):
                if score.metric == "stability":
                    return [round(value, 3) for value in score.items["values"]]
    return None


def _packed_matrix(values: Array, is_sparse: bool) -> dict[str, str]:
    """A matrix as base64 of little-endian arrays: its rows in order, or the three arrays of CSR."""

    def packed(array: Array, kind: str) -> str:
        return base64.b64encode(np.ascontiguousarray(array, kind).tobytes()).decode()

    if not is_sparse:
        return {"values": packed(values, "<i2")}
    rows = sparse.csr_array(values)
    return {
        "values": packed(rows.data, "<i2"),
        "columns": packed(rows.indices, "<u2"),
        "starts": packed(rows.indptr, "<u4"),
    }


def _ontology(entry: OntologyEntry) -> dict[str, Any]:
    """An ontology's terms, each with its pages, its representative words and its explained neighbours."""
    ontology = Ontology.read(Path(entry.path))
    neighbours = Neighbours.read(Path(entry.nearest))
    lists = term_lists(entry, ontology.names)
    terms = [
        [term.id, term.name, pages, " ".join(words), nearest]
        for term, (pages, words), nearest in zip(ontology.terms, lists, neighbours.nearest, strict=True)
    ]
    return {
        "name": entry.name,
        "system": f"{entry.embedding}, {entry.system}",
        "explainedBy": entry.explained_by,
        "ends": neighbours.ends,
        "terms": terms,
    }
