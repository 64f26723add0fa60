"""The job that gathers every score and writes the tables."""

from dataclasses import asdict
from pathlib import Path

from lucidvec.evaluation.claims import Scored, judge_claims
from lucidvec.evaluation.scores import COLUMNS, read_scores
from lucidvec.io.files import write_json
from lucidvec.io.tables import write_table
from lucidvec.report import model_views, term_views
from lucidvec.report.answers import other_answers, reading_answer
from lucidvec.report.findings import claims_view
from lucidvec.report.headline import headline_view, plotted
from lucidvec.report.latex import latex_table
from lucidvec.report.manifest import Manifest
from lucidvec.report.score_table import read_score_table
from lucidvec.report.score_views import score_views
from lucidvec.report.settings import Showcase
from lucidvec.report.standings import word_standings
from lucidvec.report.view import View


def gather_scores(manifest: Manifest) -> list[Scored]:
    """Read every file of scores that the manifest names."""
    files = [
        (entry, path / "scores.json" if (path := Path(entry.path)).is_dir() else path) for entry in manifest.scores
    ]
    return [(entry.embedding, entry.seed, score) for entry, file in files for score in read_scores(file)]


def write_view(view: View, folder: Path) -> None:
    """Write a table as TSV, Markdown and LaTeX."""
    write_table(view.header, view.rows, folder / f"{view.name}.tsv")
    (folder / f"{view.name}.md").write_text(view.markdown(), encoding="utf-8")
    (folder / f"{view.name}.tex").write_text(latex_table(view), encoding="utf-8")


def write_tables(out: Path, manifest: Manifest, showcase: Showcase) -> None:
    """Write the long table of scores, each view of it, and in `views.json` all that the report says of them."""
    out.mkdir()
    scored = gather_scores(manifest)
    write_table(COLUMNS, [[name, seed, *score.cells()] for name, seed, score in scored], out / "scores.tsv")
    bases = {entry.name: entry.base for entry in manifest.embeddings if entry.base}
    methods = {entry.name: entry.method for entry in manifest.embeddings if entry.method}
    comparisons = judge_claims(scored, bases, methods)
    views = [headline_view(scored, manifest), *score_views(read_score_table(out / "scores.tsv"), comparisons)]
    views += model_views.grid_view(manifest)
    if comparisons:
        views.append(claims_view(comparisons))
    if not showcase.private:
        views += model_views.top_words_view(manifest, showcase.words)
        views += term_views.nearest_terms_view(manifest, showcase.phenotypes)
        term_views.write_representative_words(manifest, out)
    for view in views:
        write_view(view, out)

    standings = word_standings(scored, manifest.first_seed)
    reading = reading_answer(standings)
    said = {
        "views": list(map(asdict, views)),
        "claims": list(map(vars, comparisons)),
        "reading": reading and vars(reading),
        "answers": list(map(vars, other_answers(scored, standings))),
        "standings": plotted(standings),
    }
    write_json(out / "views.json", said)
