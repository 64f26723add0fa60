"""The report: one page that opens from disk, with the explorer's data beside it."""

import csv
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lucidvec.evaluation.claims import Comparison
from lucidvec.io.files import read_json
from lucidvec.report.explorer import write_explorer_data
from lucidvec.report.figures import draw_figures
from lucidvec.report.findings import findings
from lucidvec.report.manifest import Manifest
from lucidvec.report.settings import ReportSection
from lucidvec.report.tables import read_score_table
from lucidvec.report.view import View

ASSETS = Path(__file__).parent / "assets"
# Settings that can hold a user's words or paths.
_PRIVATE_KEYS = {"source", "sources", "more_sources", "mesh", "transformers"}
_PRIVATE_KEYS |= {"columns", "sheet", "probe_words", "ignore_labels", "report"}


def _timing(work: list[str]) -> View:
    """From Snakemake's benchmarks, which mirror the layout of the work."""
    stages: dict[str, list[dict[str, str]]] = defaultdict(list)
    for place in (re.sub("^(results/work|resources)/", "", path) for path in work):
        if (file := Path("results/benchmarks", f"{place}.tsv")).exists():
            stages[place.partition("/")[0]] += csv.DictReader(file.read_text().splitlines(), delimiter="\t")

    def numbers(jobs: list[dict[str, str]], key: str) -> list[float]:
        return [float(job[key]) for job in jobs if job[key][:1].isdigit()] or [0]

    ordered = sorted(stages.items(), key=lambda stage: -sum(numbers(stage[1], "s")))
    rows = [
        [stage, str(len(jobs)), f"{sum(numbers(jobs, 's')):.0f}", f"{max(numbers(jobs, 'max_rss')):.0f}"]
        for stage, jobs in ordered
    ]
    note = "Summed over jobs, each as it last ran; jobs run side by side. Memory is the largest sample."
    return View("timing", "Time per stage", note, ["stage", "jobs", "seconds", "memory (MB)"], rows)


def _data_views(run: dict[str, Any], private: bool) -> list[View]:
    keys = ["name", "version", "licence", "credit", "origin"]
    sources = [[source.get(key, "") for key in keys] for source in run["sources"]]
    views = (
        [View("sources", "Sources", "Checksums are in record/run.json.", keys, sources)]
        if sources and not private
        else []
    )
    if corpora := run["corpora"]:
        rows = [[cell if isinstance(cell, str) else f"{cell:,}" for cell in corpus.values()] for corpus in corpora]
        views.insert(
            0, View("corpora", "Corpora", "Damaged articles are listed in record/damaged.tsv.", list(corpora[0]), rows)
        )
    return [*views, _timing(run["work"])]


def _without_private(settings: Any) -> Any:
    if not isinstance(settings, dict):
        return settings
    return {key: _without_private(value) for key, value in settings.items() if key not in _PRIVATE_KEYS}


def write_report(tables: Path, record: Path, out: Path, manifest: Manifest, settings: ReportSection) -> None:
    out.mkdir()
    stored, run = read_json(tables / "views.json"), read_json(record / "run.json")
    figures = draw_figures(
        read_score_table(tables), manifest, [] if settings.private else settings.heat_map, out / "figures"
    )
    explorer = None
    if not settings.private:
        write_explorer_data(manifest, out / "data")
        explorer = {
            "models": [entry.name for entry in manifest.for_reading], "words": settings.words,
            "heatMap": settings.heat_map, "phenotype": next(iter(settings.phenotypes), ""),
        }  # fmt: skip
    templates = Environment(
        loader=FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("report.html").render(
        title=settings.title,
        findings=findings([Comparison(**fields) for fields in stored["claims"]]),
        views={fields["name"]: View(**fields) for fields in stored["views"]},
        figures=figures,
        data=_data_views(run, settings.private),
        settings=yaml.safe_dump(
            _without_private(run["settings"]) if settings.private else run["settings"],
            sort_keys=False,
            allow_unicode=True,
        ),
        versions=run["versions"],
        explorer=explorer,
    )
    (out / "index.html").write_text(page, encoding="utf-8")
