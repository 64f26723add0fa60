"""Which scores each table shows, and how it lays them out."""

from collections.abc import Sequence
from dataclasses import dataclass

from lucidvec.evaluation import EVALUATIONS

FAITHFULNESS = ("explained", "belonging", "top10", "neighbours")


@dataclass(frozen=True)
class Pivot:
    """One table: some rows of the long table of scores, with the values of one column spread across."""

    name: str
    title: str
    note: str
    query: str  # picks rows of the long table
    rows: Sequence[str] = ("dataset", "embedding")
    column: str = "metric"
    order: Sequence[str] = ()  # picks and sorts the columns; by default all
    brief: str = "^$"  # columns that match are shown without an interval
    counts: bool = False  # whether n differs from cell to cell, and is shown in each
    shows_n: bool = True  # in a column, if it is the same in all of a row's cells


def _ranking(task: str, title: str) -> Pivot:
    return Pivot(
        task,
        title,
        "Lower ranks are better. second_order represents each word by the passages about it, and linked_pages is paper "
        "2's literal recipe. random_unknown is a control: the mean, with random vectors for unknown words. Intervals "
        "resample terms.",
        f"task == '{task}'",
        rows=("dataset", "embedding", "variant"),
        order=("mean_rank", "median_rank", "first_match", "recall_at_5", "recall_at_10", "mean_reciprocal_rank"),
        brief="recall|reciprocal|median",
    )


PIVOTS = [
    Pivot(
        "interpretability",
        "Interpretability (paper 1, Table 4)",
        "is_by_category is the paper's table, is_by_dimension its equations. _chance is for random vectors of the "
        "same width, _projection for the base projected at random to that width. n counts categories.",
        "task == 'interpretability'",
        order=[
            metric + control
            for metric in ("is_by_category", "is_by_dimension", "is_held_out")
            for control in ("", "_chance", "_projection")
        ],
        brief="_chance|_projection",
    ),
    Pivot(
        "explanations",
        EVALUATIONS["explanations"].title,
        "Percentages; higher is better. explained: how much of a word's likeness to its nearest neighbour the five "
        "dimensions that `why` shows carry. belonging: how much of a word's weight lies on dimensions that another "
        "dense model finds it at home in. top10: the base's word similarity that is kept by each word's ten strongest "
        "dimensions, and kept: by all of them. neighbours: how many of a word's ten nearest are also the base's. "
        "_chance is for random vectors.",
        "task == 'explanations'",
        rows=("embedding",),
        order=[*(metric + control for metric in FAITHFULNESS for control in ("", "_chance")), "kept"],
        brief="_chance",
        shows_n=False,
    ),
    Pivot(
        "similarity",
        "Word similarity (paper 1, Table 1)",
        "Spearman's correlation over the n pairs that the model knows.",
        "metric == 'spearman'",
        rows=("embedding",),
        column="dataset",
        counts=True,
    ),
    Pivot(
        "similarity_paired",
        "Sparse models beside their bases",
        "spearman_base is the dense base on the sparse model's pairs.",
        "task == 'similarity' and embedding in embedding[metric == 'spearman_base']",
    ),
    Pivot(
        "classification",
        "Classification accuracy (paper 1, Table 2)",
        "selected uses a classifier chosen without the test fold. best_on_test is the paper's optimistic rule. "
        "Duplicates share a fold.",
        "task == 'classification' and metric == 'accuracy'",
        column="variant",
        order=("selected", "best_on_test", "svm", "forest", "boosting", "passive_aggressive", "naive_bayes"),
        brief="^(?!selected)",
    ),
    Pivot(
        "classification_baselines",
        "Classification without embeddings",
        "The commonest class, and a linear SVM on TF-IDF, on the same folds.",
        "task == 'classification' and metric != 'accuracy'",
    ),
    Pivot(
        "dimensions",
        EVALUATIONS["dimensions"].title,
        "Percentages of zeros, of dimensions that correlate with another at 0.9, and of intruders that the dense "
        "vectors find (chance is 20). Stability is a dimension's best correlation with one from another seed.",
        "task == 'dimensions'",
        rows=("embedding",),
        brief="zeros",
    ),
    _ranking("synonym", "Synonym identification (paper 2, Table 2)"),
    _ranking("hypernym", "Hypernym identification (paper 2)"),
    Pivot(
        "term_coverage",
        "Coverage of the ontology",
        "Percentages. no_vector: of the terms. token_coverage: of the names' distinct words, those with a vector of "
        "their own or from text; in_passages: those that the encyclopedia mentions; by_spelling: those that borrow "
        "the passages of words spelt like them. linked: of the phrases, those with a sure link to a page; fell_back: "
        "those to which the encyclopedia gave nothing.",
        "task == 'terms'",
        rows=("dataset", "embedding", "variant"),
        brief=".",
    ),
    Pivot(
        "diseases",
        "From a patient's findings to their disease",
        "Percentages of patients whose disease is ranked first, and in the first ten. resnik is the usual baseline, "
        "and without_vectors is lucidvec's ranker with no embedding. Intervals resample papers.",
        "task == 'diseases'",
        rows=("dataset", "embedding", "variant"),
    ),
    Pivot(
        "annotation",
        "Finding terms in text",
        "Percentages, over the terms of each document. baseline is the annotator with no embedding. "
        "normal_as_present: of the normal findings, those reported as present. Intervals resample documents.",
        "task == 'annotation'",
    ),
]


def plain_pivots() -> list[Pivot]:
    """A table with a column for each metric, for each registered evaluation that has no layout above."""
    laid_out = {pivot.name for pivot in PIVOTS}
    return [
        Pivot(name, entry.title, "", f"task == '{name}'") for name, entry in EVALUATIONS.items() if name not in laid_out
    ]
