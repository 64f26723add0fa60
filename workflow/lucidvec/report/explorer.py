"""The explorer's data, as scripts: a page opened from disk may load those, but may not fetch files."""

import base64
import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from lucidvec.categories.groups import read_groups
from lucidvec.compute.arrays import Array, nearest_rows, top_indices, unit_rows
from lucidvec.embedding import Embedding, load
from lucidvec.evaluation.scores import read_scores
from lucidvec.report.manifest import EmbeddingEntry, Manifest
from lucidvec.report.model_views import term_lists

SCALE = 32767  # unit rows are stored as 16-bit integers
TOP_WORDS, NAMING_WORDS, MIN_EVIDENCE, NEAREST_TERMS = 8, 20, 3, 8


def _packed(array: Array, kind: str) -> str:
    return base64.b64encode(np.ascontiguousarray(array, kind).tobytes()).decode()


def _write_script(folder: Path, name: str, value: Any) -> None:
    (folder / f"{name}.js").write_text(
        f"lucidvec.receive({json.dumps(name)}, {json.dumps(value, separators=(',', ':'))});\n"
    )


def _suggested_names(tops: Array, model: Embedding, entry: EmbeddingEntry) -> list[Any]:
    """For each dimension, the category with most of its top words (the smaller of equals), and those words."""
    groups = [
        (name, set(model.rows(words).tolist()))
        for path in entry.categories.values()
        for name, words in read_groups(Path(path)).items()
    ]
    groups.sort(key=lambda group: len(group[1]))
    names = []
    for top in ([row for row in top if row >= 0] for top in tops.tolist()):
        name, members = max(groups, key=lambda group: len(group[1].intersection(top)), default=("", set()))
        evidence = [row for row in top if row in members]
        names.append({"name": name, "evidence": evidence, "of": len(top)} if len(evidence) >= MIN_EVIDENCE else None)
    return names


def _model(entry: EmbeddingEntry, manifest: Manifest) -> dict[str, Any]:
    model = load(entry.path, manifest.words)
    values = np.rint(unit_rows(model.matrix) * SCALE).astype(np.int16)
    columns, ends = np.ascontiguousarray(values.T), []
    for signed in (columns, -columns):
        best = top_indices(signed.astype(np.float32), NAMING_WORDS)
        ends.append(np.where(np.take_along_axis(signed, best, 1) > 0, best, -1))
    files = (
        Path(file.path)
        for file in manifest.scores
        if (file.evaluation, file.embedding, file.seed) == ("dimensions", entry.name, entry.seed)
    )
    stability = [score.items["values"] for file in files for score in read_scores(file) if score.metric == "stability"]
    data = {
        "name": entry.name, "words": model.words, "dims": model.dims, "scale": SCALE, "tokeniser": model.tokeniser,
        "ends": [[[row for row in top if row >= 0] for top in end[:, :TOP_WORDS].tolist()] for end in ends],
        "names": _suggested_names(ends[0], model, entry), "active": np.count_nonzero(values, axis=0).tolist(),
        "stability": np.round(stability[0], 3).tolist() if stability else None,
    }  # fmt: skip
    if not sparse.issparse(model.matrix):
        return data | {"values": _packed(values, "<i2")}
    rows = sparse.csr_array(values)
    return data | {
        "values": _packed(rows.data, "<i2"),
        "columns": _packed(rows.indices, "<u2"),
        "starts": _packed(rows.indptr, "<u4"),
    }


def _phenotypes(manifest: Manifest) -> list[dict[str, Any]]:
    """Nearest terms come from the first base's vectors: the second-order ones, where there are any."""
    ontologies = []
    for entry in manifest.ontologies:
        systems = [system for system in manifest.phenotypes if system.ontology == entry.name]
        if systems:
            system = next((system for system in systems if system.variant == "second_order"), systems[0])
            vectors = unit_rows(load(system.path).matrix)
            rows, cosines = nearest_rows(vectors, vectors, NEAREST_TERMS + 1)
            nearest = [
                [[r, round(c, 3)] for r, c in zip(rs, cs, strict=True) if r != own and c > 0][:NEAREST_TERMS]
                for own, (rs, cs) in enumerate(zip(rows.tolist(), cosines.tolist(), strict=True))
            ]
            terms = [
                [term, name, pages, " ".join(words), near]
                for (term, name, pages, words), near in zip(term_lists(entry), nearest, strict=True)
            ]
            ontologies.append({"name": entry.name, "system": f"{system.embedding}, {system.variant}", "terms": terms})
    return ontologies


def write_explorer_data(manifest: Manifest, folder: Path) -> None:
    folder.mkdir()
    for number, entry in enumerate(manifest.for_reading):
        _write_script(folder, f"model-{number}", _model(entry, manifest))
    _write_script(folder, "phenotypes", _phenotypes(manifest))
