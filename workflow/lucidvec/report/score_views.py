"""The papers' tables, as views of the long table of scores."""

import re
from collections.abc import Iterator

import pandas as pd

from lucidvec.evaluation.claims import ALPHA, MARGINS, Comparison
from lucidvec.home import HOME
from lucidvec.report.view import View

DECIMALS = {
    "spearman": 2,
    "spearman_base": 2,
    "mean_reciprocal_rank": 3,
    "stability": 2,
    "mean_rank": 0,
    "median_rank": 0,
}
INTERVALS = "Brackets hold 95% bootstrap intervals."


def _figure(row: pd.Series, interval: bool = True) -> str:
    if pd.isna(row["value"]):
        return "– (too little overlap)"
    value, low, high = (f"{row[key]:.{DECIMALS.get(row['metric'], 1)}f}" for key in ("value", "low", "high"))
    return f"{value} [{low}, {high}]" if interval else value


class Views:
    def __init__(self, scores: pd.DataFrame) -> None:
        """Published figures are matched by the embedding's name."""
        published = pd.read_csv(HOME / "resources/published.tsv", sep="\t", dtype=str, keep_default_na=False)
        keys = ["embedding", "task", "dataset", "variant", "metric"]
        found = {tuple(row[keys]): row for _, row in published.iterrows()}
        self._scores, self._published = scores.copy(), published
        matches = [
            found.get(key, found.get((*key[:2], "*", *key[3:])))
            for key in scores[keys].itertuples(index=False, name=None)
        ]
        self._scores["paper"] = ["" if match is None else f"{match['value']}†" for match in matches]
        if scores["seed"].nunique() > 1:
            self._scores["embedding"] += " (seed " + scores["seed"].astype(str) + ")"

    def _view(
        self,
        name: str,
        title: str,
        note: str,
        query: str,
        rows: list[str],
        column: str,
        order: list[str] | None = None,
        brief: str = "^$",
        counts: bool = False,
    ) -> Iterator[View]:
        """`order` picks and sorts the columns. Those that match `brief` are shown without an interval."""
        chosen = self._scores.query(query)
        chosen = chosen if order is None else chosen[chosen[column].isin(order)]
        table: dict[tuple[str, ...], dict[str, str | None]] = {}
        for _, score in chosen.iterrows():
            cells = table.setdefault(tuple(score[rows]), dict(score[rows]))
            cells[score[column]] = _figure(score, not re.search(brief, score[column])) + (
                f", n={score['n']}" if counts else ""
            )
            cells[f"{score[column]}, paper"] = score["paper"] or None
            if not counts:
                cells.setdefault("n", str(score["n"]))
        if table:
            columns = [c for key in order or chosen[column].unique() for c in (key, f"{key}, paper")]
            frame = pd.DataFrame(table.values()).reindex(columns=[*rows, *columns, "n"]).dropna(axis=1, how="all")
            if "dataset" in rows and frame["dataset"].nunique() == 1:
                title, frame = f"{title}, on {frame['dataset'][0]}", frame.drop(columns="dataset")
            if chosen["paper"].any():
                data = self._published[self._published["task"].isin(chosen["task"])]["data"].iloc[0]
                note += f" † As published, from other data and at another scale: {data}."
            yield View.of(name, title, f"{note} {INTERVALS}", frame)

    def __iter__(self) -> Iterator[View]:
        by_set, ranks = (
            ["dataset", "embedding"],
            ["mean_rank", "median_rank", "first_match", "recall_at_5", "recall_at_10", "mean_reciprocal_rank"],
        )
        yield from self._view(
            "interpretability", "Interpretability (paper 1, Table 4)",
            "is_by_category is the paper's table, is_by_dimension its equations. _chance is for random vectors of the same width, "
            "_projection for the base projected at random to that width. n counts categories.",
            "task == 'interpretability'", by_set, "metric",
            [m + c for m in ("is_by_category", "is_by_dimension", "is_held_out") for c in ("", "_chance", "_projection")], "_chance|_projection",
        )  # fmt: skip
        yield from self._view(
            "similarity", "Word similarity (paper 1, Table 1)", "Spearman's correlation over the n pairs that the model knows.",
            "metric == 'spearman'", ["embedding"], "dataset", counts=True,
        )  # fmt: skip
        yield from self._view(
            "similarity_paired", "Sparse models beside their bases", "spearman_base is the dense base on the sparse model's pairs.",
            "task == 'similarity' and embedding in embedding[metric == 'spearman_base']", by_set, "metric",
        )  # fmt: skip
        yield from self._view(
            "classification", "Classification accuracy (paper 1, Table 2)",
            "selected uses a classifier chosen without the test fold. best_on_test is the paper's optimistic rule. Duplicates share a fold.",
            "task == 'classification' and metric == 'accuracy'", by_set, "variant",
            ["selected", "best_on_test", "svm", "forest", "boosting", "passive_aggressive", "naive_bayes"], "^(?!selected)",
        )  # fmt: skip
        yield from self._view(
            "classification_baselines", "Classification without embeddings", "The commonest class, and a linear SVM on TF-IDF, on the same folds.",
            "task == 'classification' and metric != 'accuracy'", by_set, "metric",
        )  # fmt: skip
        yield from self._view(
            "dimensions", "The dimensions themselves",
            "Percentages of zeros, of dimensions that correlate with another at 0.9, and of intruders that the dense vectors find (chance is 20). "
            "Stability is a dimension's best correlation with one from another seed.",
            "task == 'dimensions'", ["embedding"], "metric", brief="zeros",
        )  # fmt: skip
        for task, title in (
            ("synonym", "Synonym identification (paper 2, Table 2)"),
            ("hypernym", "Hypernym identification (paper 2)"),
        ):
            note = "Lower ranks are better. Intervals resample terms."
            yield from self._view(
                task,
                title,
                note,
                f"task == '{task}'",
                [*by_set, "variant"],
                "metric",
                ranks,
                "recall|reciprocal|median",
            )
        yield from self._view(
            "term_coverage", "Coverage of the ontology",
            "Percentages of terms with no vector, of the names' distinct tokens that are known, and of phrases that fell back to the mean.",
            "task == 'terms'", [*by_set, "variant"], "metric", brief=".",
        )  # fmt: skip

    def headline(self) -> View:
        """Means over data sets and seeds, one line an embedding."""
        columns = {
            "interpretability": "metric == 'is_by_category'",
            "similarity": "metric == 'spearman'",
            "accuracy": "variant == 'selected'",
            **{
                f"first match, {v}": f"task == 'synonym' and metric == 'first_match' and variant == '{v}'"
                for v in ("mean", "second_order", "blend")
            },
        }
        means = {
            title: self._scores.query(query).groupby("embedding", sort=False)["value"].mean()
            for title, query in columns.items()
        }
        frame = pd.DataFrame(
            {
                title: m.dropna().map(("{:.3f}" if title == "similarity" else "{:.1f}").format)
                for title, m in means.items()
            }
        )
        frame = frame.reindex(self._scores["embedding"].unique()).dropna(how="all").dropna(axis=1, how="all")
        note = "Means over the data sets: is_by_category, Spearman's correlation, and percentages of texts and of synonyms put right."
        return View.of("headline", "Headline scores", note, frame.rename_axis("embedding").reset_index())


def claims_view(comparisons: list[Comparison]) -> View:
    rows = [
        [
            c.claim,
            c.embedding,
            str(c.seed),
            f"{c.task}, {c.dataset}",
            c.metric,
            f"{c.gain:+.3f} [{c.low:+.3f}, {c.high:+.3f}]",
            str(c.n),
            f"{c.p:.2g}",
            f"{c.p_holm:.2g}",
            c.verdict,
        ]
        for c in sorted(comparisons, key=lambda c: c.claim, reverse=True)
    ]
    note = (
        f"Paired bootstrap tests, corrected together by Holm's method at {ALPHA}. A positive gain is better. "
        f"Little means less than {MARGINS['accuracy']:g} points of accuracy or {MARGINS['spearman']} of correlation."
    )
    return View(
        "claims",
        "Tests of the claims",
        note,
        ["claim", "embedding", "seed", "task", "metric", "gain", "n", "p", "p, Holm", "verdict"],
        rows,
    )
