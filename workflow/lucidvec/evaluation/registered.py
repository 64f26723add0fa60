"""The job that runs a registered evaluation."""

import inspect
from importlib import import_module
from pathlib import Path

from lucidvec.categories.groups import read_groups
from lucidvec.embedding import load
from lucidvec.evaluation.scores import write_scores


def evaluate(
    evaluation: str,
    embedding: Path,
    base: Path | None,
    judge: Path | None,
    refits: list[Path],
    categories: list[Path],
    out: Path,
    names: list[str],
    words: int,
    seed: int,
) -> None:
    """Store an evaluation's scores of an embedding. `names` are those of the `categories`."""
    score = import_module(f"lucidvec.evaluation.{evaluation}").score
    model = load(embedding, words)
    offered = {
        "base": load(base, words) if base else model,
        "judge": load(judge) if judge else None,
        "refits": [load(path) for path in refits],
        "categories": dict(zip(names, map(read_groups, categories), strict=True)),
    }
    needed = {name: value for name, value in offered.items() if name in inspect.signature(score).parameters}
    write_scores(score(model, seed, **needed), out)
