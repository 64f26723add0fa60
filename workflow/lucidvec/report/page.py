"""The report: one page that opens from disk, with the explorer's data beside it."""

import csv
import re
import shutil
from collections import defaultdict
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from lucidvec.evaluation.claims import Comparison
from lucidvec.io.files import read_json
from lucidvec.report.explorer.data import explorer_setup, write_explorer_data
from lucidvec.report.figures import draw_figures
from lucidvec.report.findings import findings
from lucidvec.report.manifest import Manifest, Run
from lucidvec.report.pivots import plain_pivots
from lucidvec.report.record import describe
from lucidvec.report.settings import ReportSection
from lucidvec.report.tables import read_score_table
from lucidvec.report.view import View

ASSETS = Path(__file__).parent / "assets"
# Settings that can hold a user's words or paths.
_PRIVATE_KEYS = {"source", "sources", "more_sources", "mesh", "transformers"}
_PRIVATE_KEYS |= {"columns", "sheet", "probe_words", "ignore_labels", "report"}


def write_report(
    scores: Path, out: Path, duplicate: Path, manifest: Manifest, run: Run, settings: ReportSection
) -> None:
    """Write the page, its figures and the explorer's data, and a duplicate of them for `snakemake --report`."""
    out.mkdir()
    tables = read_json(scores.with_name("views.json"))
    record = describe(run)
    heat_map = [] if settings.private else settings.heat_map
    figures = draw_figures(read_score_table(scores.parent), manifest, heat_map, out / "figures")
    if not settings.private:
        write_explorer_data(manifest, out / "data")
    shown_settings = _without_private(record["settings"]) if settings.private else record["settings"]
    page = _template().render(
        title=settings.title,
        findings=findings([Comparison(**fields) for fields in tables["claims"]]),
        views={fields["name"]: View(**fields) for fields in tables["views"]},
        other_tables=[pivot.name for pivot in plain_pivots()],
        figures=figures,
        data=_data_views(record, settings.private),
        settings=yaml.safe_dump(shown_settings, sort_keys=False, allow_unicode=True),
        versions=record["versions"],
        explorer=None if settings.private else explorer_setup(manifest, settings),
    )
    (out / "index.html").write_text(page, encoding="utf-8")
    shutil.copytree(out, duplicate, dirs_exist_ok=True)


def _template() -> Template:
    options: dict[str, Any] = {"autoescape": True, "trim_blocks": True, "lstrip_blocks": True}
    return Environment(loader=FileSystemLoader(ASSETS), undefined=StrictUndefined, **options).get_template(
        "report.html"
    )


def _data_views(record: dict[str, Any], private: bool) -> list[View]:
    """The tables of the corpora, the sources and the time taken."""
    views = []
    if corpora := record["corpora"]:
        rows = [[cell if isinstance(cell, str) else f"{cell:,}" for cell in corpus.values()] for corpus in corpora]
        note = "Damaged articles are listed in record/damaged.tsv."
        views.append(View("corpora", "Corpora", note, list(corpora[0]), rows))
    if record["sources"] and not private:
        header = ["name", "version", "licence", "credit", "origin"]
        rows = [[source.get(key, "") for key in header] for source in record["sources"]]
        views.append(View("sources", "Sources", "Checksums are in record/run.json.", header, rows))
    return [*views, _timing(record["work"])]


def _timing(work: list[str]) -> View:
    """The table of each rule's time and memory, from Snakemake's benchmarks, whose paths mirror those of the work."""
    jobs_by_rule: dict[str, list[dict[str, str]]] = defaultdict(list)
    for path in work:
        place = re.sub("^results/work/|^resources/downloads/|/files$", "", path)
        benchmark = Path("results/benchmarks", f"{place}.tsv")
        if benchmark.exists():
            jobs_by_rule[place.partition("/")[0]] += csv.DictReader(benchmark.read_text().splitlines(), delimiter="\t")

    def measured(rule: str, column: str) -> list[float]:
        """Snakemake writes NA or a dash where a job was too short to sample."""
        return [float(job[column]) for job in jobs_by_rule[rule] if job[column][:1].isdigit()] or [0]

    slowest_first = sorted(jobs_by_rule, key=lambda rule: -sum(measured(rule, "s")))
    rows = [
        [rule, str(len(jobs_by_rule[rule])), f"{sum(measured(rule, 's')):.0f}", f"{max(measured(rule, 'max_rss')):.0f}"]
        for rule in slowest_first
    ]
    note = "Summed over jobs, each as it last ran; jobs run side by side. Memory is the largest sample."
    return View("timing", "Time per stage", note, ["rule", "jobs", "seconds", "memory (MB)"], rows)


def _without_private(settings: Any) -> Any:
    if not isinstance(settings, dict):
        return settings
    return {key: _without_private(value) for key, value in settings.items() if key not in _PRIVATE_KEYS}
