"""The papers' tables, as views of the long table of scores."""

import re
from collections.abc import Iterator

import pandas as pd

from lucidvec.evaluation.claims import ALPHA, MARGINS, Comparison
from lucidvec.io.home import HOME
from lucidvec.report.pivots import PIVOTS, Pivot, plain_pivots
from lucidvec.report.view import View

DECIMALS = {"spearman": 2, "spearman_base": 2, "stability": 2, "mean_reciprocal_rank": 3}  # others get one
DECIMALS |= {"mean_rank": 0, "median_rank": 0}
MATCHED_BY = ["embedding", "task", "dataset", "variant", "metric"]


def score_views(scores: pd.DataFrame) -> Iterator[View]:
    """The headline, then each table that has scores. Published figures are matched by the embedding's name."""
    published = pd.read_csv(HOME / "resources/published.tsv", sep="\t", dtype=str, keep_default_na=False)
    figures = {tuple(row[MATCHED_BY]): f"{row['value']}†" for _, row in published.iterrows()}
    keys = scores[MATCHED_BY].itertuples(index=False, name=None)
    scores = scores.assign(paper=[figures.get(key) or figures.get((*key[:2], "*", *key[3:]), "") for key in keys])
    if scores["seed"].nunique() > 1:
        scores["embedding"] += " (seed " + scores["seed"].astype(str) + ")"
    yield _headline(scores)
    for pivot in (*PIVOTS, *plain_pivots()):
        chosen = scores.query(pivot.query)
        chosen = chosen[chosen[pivot.column].isin(pivot.order)] if pivot.order else chosen
        if len(chosen):
            yield _pivoted(pivot, chosen, published)


def _figure(score: pd.Series, pivot: Pivot) -> str:
    if pd.isna(score["value"]):
        return "– (too little overlap)"
    value, low, high = (f"{score[key]:.{DECIMALS.get(score['metric'], 1)}f}" for key in ("value", "low", "high"))
    interval = "" if re.search(pivot.brief, score[pivot.column]) else f" [{low}, {high}]"
    return value + interval + (f", n={score['n']}" if pivot.counts else "")


def _pivoted(pivot: Pivot, scores: pd.DataFrame, published: pd.DataFrame) -> View:
    table: dict[tuple[str, ...], dict[str, str | None]] = {}
    for _, score in scores.sort_values("dataset", kind="stable").iterrows():
        labels = score[list(pivot.rows)]
        cells = table.setdefault(tuple(labels), dict(labels) | {"n": None if pivot.counts else str(score["n"])})
        cells[score[pivot.column]] = _figure(score, pivot)
        cells[f"{score[pivot.column]}, paper"] = score["paper"] or None
    columns = [c for key in pivot.order or scores[pivot.column].unique() for c in (key, f"{key}, paper")]
    frame = pd.DataFrame(table.values()).reindex(columns=[*pivot.rows, *columns, "n"]).dropna(axis=1, how="all")
    title, note = pivot.title, pivot.note
    if "dataset" in pivot.rows and frame["dataset"].nunique() == 1:
        title, frame = f"{title}, on {frame['dataset'][0]}", frame.drop(columns="dataset")
    if scores["paper"].any():
        data = published[published["task"].isin(scores["task"])]["data"].iloc[0]
        note += f" † As published, from other data and at another scale: {data}."
    return View.of(pivot.name, title, f"{note} Brackets hold 95% bootstrap intervals.", frame)


def _headline(scores: pd.DataFrame) -> View:
    def column(query: str, decimals: int = 1) -> pd.Series:
        means = scores.query(query).groupby("embedding", sort=False)["value"].mean()
        return means.dropna().map(lambda mean: f"{mean:.{decimals}f}")

    first_match = "task == 'synonym' and metric == 'first_match' and variant == "
    columns = {
        "interpretability": column("metric == 'is_by_category'"),
        "similarity": column("metric == 'spearman'", 3),
        "base, same pairs": column("metric == 'spearman_base'", 3),
        "accuracy": column("variant == 'selected'"),
        **{f"first match, {v}": column(first_match + repr(v)) for v in ("mean", "second_order", "blend")},
    }
    frame = pd.DataFrame(columns).reindex(scores["embedding"].unique()).dropna(how="all").dropna(axis=1, how="all")
    note = (
        "Means over the data sets: is_by_category, Spearman's correlation (a sparse model knows fewer words than "
        "its base), and percentages of texts and of synonyms put right."
    )
    return View.of("headline", "Headline scores", note, frame.rename_axis("embedding").reset_index())


def claims_view(comparisons: list[Comparison]) -> View:
    rows = [
        {
            "claim": c.claim,
            "embedding": c.embedding,
            "seed": c.seed,
            "task": f"{c.task}, {c.dataset}",
            "metric": c.metric,
            "gain": f"{c.gain:+.3f} [{c.low:+.3f}, {c.high:+.3f}]",
            "n": c.n,
            "p": f"{c.p:.2g}",
            "p, Holm": f"{c.p_holm:.2g}",
            "verdict": c.verdict,
        }
        for c in sorted(comparisons, key=lambda c: c.claim, reverse=True)
    ]
    note = (
        f"Paired bootstrap tests, corrected together by Holm's method at {ALPHA}. A positive gain is better. "
        f"Little means less than {MARGINS['accuracy']:g} points of accuracy or {MARGINS['spearman']} of correlation."
    )
    return View.of("claims", "Tests of the claims", note, pd.DataFrame(rows))
