"""The names of the files that the tables and the report may consist of."""

from lucidvec.report.pivots import PIVOTS, plain_pivots

_TABLES = ["headline", *(pivot.name for pivot in (*PIVOTS, *plain_pivots()))]
_TABLES += ["grid", "claims", "top_words", "nearest_terms"]
_RUN_TABLES = ["corpora", "sources", "timing"]  # in the report alone
_FIGURES = ["trade_off", "interpretability", "grid", "heat_map", "phenotypes"]


def _table_files(names: list[str]) -> list[str]:
    return ["scores.tsv", *(f"{name}.{suffix}" for name in names for suffix in ("tsv", "md", "tex"))]


# The first file of each is the one that its rule declares.
TABLE_FILES = [*_table_files(_TABLES), "views.json", "representative_words.tsv"]
REPORT_FILES = ["index.html", "summary.md", "run.json", "methods.md", "methods.tex", "references.bib"]
REPORT_FILES += [f"figures/{name}.{suffix}" for name in _FIGURES for suffix in ("svg", "pdf", "tsv")]
REPORT_FILES += [f"tables/{file}" for file in _table_files(_TABLES + _RUN_TABLES)]
