"""The job that gathers every score and writes the tables."""

from pathlib import Path

import pandas as pd

from lucidvec.evaluation.claims import Scored, judge_claims
from lucidvec.evaluation.scores import COLUMNS, read_scores
from lucidvec.io.files import write_json
from lucidvec.io.tables import write_table
from lucidvec.report import model_views, term_views
from lucidvec.report.manifest import Manifest
from lucidvec.report.score_views import claims_view, score_views
from lucidvec.report.settings import Showcase


def gather_scores(manifest: Manifest) -> list[Scored]:
    files = [
        (entry, path / "scores.json" if (path := Path(entry.path)).is_dir() else path) for entry in manifest.scores
    ]
    return [(entry.embedding, entry.seed, score) for entry, file in files for score in read_scores(file)]


def read_score_table(folder: Path) -> pd.DataFrame:
    numbers = ("value", "low", "high", "coverage")
    types = dict.fromkeys(COLUMNS, str) | dict.fromkeys(numbers, float) | {"seed": int, "n": int}
    return pd.read_csv(
        folder / "scores.tsv", sep="\t", dtype=types, keep_default_na=False, na_values={key: [""] for key in numbers}
    )


def write_tables(out: Path, manifest: Manifest, showcase: Showcase) -> None:
    out.mkdir()
    scored = gather_scores(manifest)
    write_table(COLUMNS, [[name, seed, *score.cells()] for name, seed, score in scored], out / "scores.tsv")
    comparisons = judge_claims(scored, {entry.name: entry.base for entry in manifest.embeddings if entry.base})
    views = [*score_views(read_score_table(out)), *model_views.grid_view(manifest)]
    if comparisons:
        views.append(claims_view(comparisons))
    if not showcase.private:
        views += [
            *model_views.top_words_view(manifest, showcase.words),
            *term_views.nearest_terms_view(manifest, showcase.phenotypes),
        ]
        term_views.write_representative_words(manifest, out)
    for view in views:
        view.write(out)
    write_json(out / "views.json", {"views": [vars(view) for view in views], "claims": [vars(c) for c in comparisons]})
