"""The papers' tables, as views of the long table of scores."""

import re
from collections.abc import Iterator

import pandas as pd

from lucidvec.evaluation.claims import ALPHA, MARGINS, Comparison
from lucidvec.io.home import HOME
from lucidvec.report.pivots import FAITHFULNESS, PIVOTS, Pivot, plain_pivots
from lucidvec.report.view import View

DECIMALS = {"spearman": 2, "spearman_base": 2, "stability": 2, "mean_reciprocal_rank": 3}  # others get one
DECIMALS |= {"mean_rank": 0, "median_rank": 0}
MATCHED_BY = ["embedding", "task", "dataset", "variant", "metric"]


def score_views(scores: pd.DataFrame) -> Iterator[View]:
    """The headline, then each table that has scores."""
    published = pd.read_csv(HOME / "resources/published.tsv", sep="\t", dtype=str, keep_default_na=False)
    scores = scores.assign(paper=_published_figures(scores, published))
    if scores["seed"].nunique() > 1:
        scores["embedding"] += " (seed " + scores["seed"].astype(str) + ")"
    yield _headline(scores)
    for pivot in (*PIVOTS, *plain_pivots()):
        chosen = scores.query(pivot.query)
        if pivot.order:
            chosen = chosen[chosen[pivot.column].isin(pivot.order)]
        if len(chosen):
            yield _pivoted(pivot, chosen, published)


def _published_figures(scores: pd.DataFrame, published: pd.DataFrame) -> list[str]:
    """Each score's counterpart in the papers, if any, matched by the embedding's name. `*` there is any data set."""
    figures = {tuple(row[MATCHED_BY]): f"{row['value']}†" for _, row in published.iterrows()}
    scores = scores.replace({"variant": {"linked_pages": "second_order"}})  # both stand for the paper's one method
    return [
        figures.get((embedding, task, dataset, variant, metric))
        or figures.get((embedding, task, "*", variant, metric), "")
        for embedding, task, dataset, variant, metric in scores[MATCHED_BY].itertuples(index=False)
    ]


def _cell(score: pd.Series, pivot: Pivot) -> str:
    """A score with its interval, or why it is blank."""
    if pd.isna(score["value"]):
        return "– (needs a second dense model)" if score["metric"] == "belonging" else "– (too little overlap)"
    decimals = DECIMALS.get(score["metric"], 1)
    text = f"{score['value']:.{decimals}f}"
    if not re.search(pivot.brief, score[pivot.column]):
        text += f" [{score['low']:.{decimals}f}, {score['high']:.{decimals}f}]"
    return f"{text}, n={score['n']}" if pivot.counts else text


def _pivoted(pivot: Pivot, scores: pd.DataFrame, published: pd.DataFrame) -> View:
    """Lay scores out as a pivot says, each published figure in a column beside ours."""
    rows: dict[tuple[str, ...], dict[str, str | None]] = {}
    for _, score in scores.sort_values("dataset", kind="stable").iterrows():
        labels = score[list(pivot.rows)]
        count = str(score["n"]) if pivot.shows_n and not pivot.counts else None
        cells = rows.setdefault(tuple(labels), dict(labels) | {"n": count})
        cells[score[pivot.column]] = _cell(score, pivot)
        cells[f"{score[pivot.column]}, paper"] = score["paper"] or None
    keys = pivot.order or scores[pivot.column].unique()
    columns = [column for key in keys for column in (key, f"{key}, paper")]
    frame = pd.DataFrame(rows.values()).reindex(columns=[*pivot.rows, *columns, "n"])
    frame = frame.dropna(axis=1, how="all")

    title = pivot.title
    if "dataset" in pivot.rows and frame["dataset"].nunique() == 1:
        title += f", on {frame['dataset'][0]}" if frame["dataset"][0] else ""
        frame = frame.drop(columns="dataset")
    note = pivot.note
    if scores["paper"].any():
        data = published[published["task"].isin(scores["task"])]["data"].iloc[0]
        note += f" † As published, from other data and at another scale: {data}."
    return View.of(pivot.name, title, f"{note} Brackets hold 95% bootstrap intervals.".strip(), frame)


def _headline(scores: pd.DataFrame) -> View:
    """One row for each embedding, of its main scores' means over the data sets."""

    def column(query: str, decimals: int = 1) -> pd.Series:
        means = scores.query(query).groupby("embedding", sort=False)["value"].mean()
        return means.dropna().map(lambda mean: f"{mean:.{decimals}f}")

    columns = {"interpretability": column("metric == 'is_by_category'")}
    columns |= {metric: column(f"metric == '{metric}'", 0) for metric in FAITHFULNESS}
    columns["similarity"] = column("metric == 'spearman'", 3)
    columns["base, same pairs"] = column("metric == 'spearman_base'", 3)
    columns["accuracy"] = column("variant == 'selected'")
    for system in ("mean", "second_order", "blend"):
        columns[f"first match, {system}"] = column(
            f"task == 'synonym' and metric == 'first_match' and variant == '{system}'"
        )
    frame = pd.DataFrame(columns).reindex(scores["embedding"].unique())
    frame = frame.dropna(how="all").dropna(axis=1, how="all")
    note = (
        "Means over the data sets: is_by_category; four percentages of how far explanations can be believed, which "
        "the table of that name defines; Spearman's correlation (a sparse model knows fewer words than its base); and "
        "percentages of texts and of synonyms put right."
    )
    if columns["belonging"].empty:
        note += " belonging is missing: it needs a second dense model of the same words to judge it."
    return View.of("headline", "Headline scores", note, frame.rename_axis("embedding").reset_index())


def claims_view(comparisons: list[Comparison]) -> View:
    """The table of every test of a claim."""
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
