"""Scores of embeddings, each a row of one long table, and the registry of evaluations.

A registered evaluation is one module here with a function `score(embedding, seed, ...)` that returns scores whose
task is the module's name. It is run on every embedding, cut to its `sparse.words` most frequent words, and gets a
table in the report. `score` takes each of its needs as an argument of that name:

- `base`, the dense embedding that a sparse one was fitted on, or a dense one itself;
- `judge`, another dense model with all its words, or None if the experiment has no other;
- `refits`, a list of the same model from other seeds; it is left out of experiments with no sparse method;
- `categories`, each category set by name; it is left out of experiments with none.

Evaluations that have a config section of their own, such as similarity, have a rule of their own.
"""

from typing import Literal, NamedTuple


class Evaluation(NamedTuple):
    title: str  # of its table
    needs: tuple[Literal["base", "judge", "refits", "categories"], ...] = ()


EVALUATIONS = {
    "dimensions": Evaluation("The dimensions themselves", needs=("base", "refits")),
    "explanations": Evaluation("Whether explanations can be believed", needs=("base", "judge")),
}
