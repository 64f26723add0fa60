"""The word-intrusion task of paper 1's section 4.4.2: for people, and answered by the dense vectors."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from lucidvec.compute.arrays import Array, top_indices, unit_rows
from lucidvec.embedding import Embedding, load
from lucidvec.errors import UserError
from lucidvec.evaluation.scores import Measure, Score
from lucidvec.io.tables import read_answers, write_table
from lucidvec.settings import Layout

CHOICES = 5


@dataclass
class Question:
    dimension: int
    rows: Array  # the intruder is the last


def make_questions(embedding: Embedding, seed: int) -> Iterator[Question]:
    """One for each dimension that allows it, in random order.

    Four words come from the top tenth of the words that are positive in the dimension. The intruder is in its
    bottom half, and in the top fifth of another dimension.
    """
    rng, columns = np.random.default_rng(seed), np.ascontiguousarray(unit_rows(embedding.matrix).T)
    positive = (columns > 0).sum(axis=1)
    fifths = [top_indices(column, max(n // 5, min(n, 1))) for column, n in zip(columns, positive, strict=True)]
    prominent = np.bincount(np.concatenate(fifths), minlength=len(embedding)) > 0
    for dimension in rng.permutation(np.flatnonzero(positive >= CHOICES - 1)):
        column = columns[dimension]
        top = top_indices(column, max(positive[dimension] // 10, CHOICES - 1))
        outsiders = np.flatnonzero(
            prominent & (column <= np.sort(column)[(len(column) - 1) // 2]) & (column < column[top[-1]])
        )
        if len(outsiders):
            rows = np.r_[rng.choice(top, CHOICES - 1, replace=False), rng.choice(outsiders)]
            yield Question(int(dimension), rows)


def score_automatically(embedding: Embedding, base: Embedding, seed: int) -> Score:
    """The answer is the word least like the others among the base's centred vectors."""
    space = unit_rows(base.matrix - base.matrix.mean(axis=0))
    choices = (space[question.rows] for question in make_questions(embedding, seed))
    right = np.array([100.0 * ((words @ words.sum(axis=0)).argmin() == CHOICES - 1) for words in choices])
    return Measure("dimensions", "", len(right) / embedding.dims).mean("intrusion", right)


def write_sheets(
    embeddings: list[Path], out: Path, names: list[str], count: int, seed: int, words: int | None = None
) -> None:
    """The questions of all embeddings are mixed, and only the key says whose each is."""
    rng, drawn = np.random.default_rng(seed), []
    for name, path in zip(names, embeddings, strict=True):
        embedding = load(path, words)
        drawn += [
            (name, q.dimension, [embedding.words[r] for r in q.rows])
            for q in islice(make_questions(embedding, seed), count)
        ]
    numbered = list(enumerate((drawn[i] for i in rng.permutation(len(drawn))), 1))
    questions = [[n, *(shown[i] for i in rng.permutation(CHOICES)), ""] for n, (_, _, shown) in numbered]
    key = [[n, name, dimension, shown[-1], *shown[:-1]] for n, (name, dimension, shown) in numbered]
    write_table(["question", *"ABCDE", "answer"], questions, out / "questions.xlsx")
    write_table(
        ["question", "embedding", "dimension", "intruder", *(f"word {n}" for n in range(1, CHOICES))],
        key,
        out / "key.xlsx",
    )


def score_answers(key: Path, sheets: list[Path]) -> dict[str, Score]:
    """By embedding. An answer is a word or its column's letter; questions left empty lower the coverage."""
    owners = dict(cells for _, cells in read_answers(key, Layout(), "embedding").complete_records())
    intruders = dict(cells for _, cells in read_answers(key, Layout(), "intruder").complete_records())
    marks: dict[str, list[tuple[float, str]]] = {name: [] for name in sorted(set(owners.values()))}
    for sheet in sheets:
        table = read_answers(sheet, Layout(), "answer")
        for (line, (question, answer)), row in zip(table.records(), table.rows, strict=True):
            if question not in intruders:
                raise UserError(
                    f"{sheet}, line {line}: the key has no question '{question}'. Use the key made with it."
                )
            if not answer:
                continue
            shown = {h.lower(): cell.strip() for h, cell in zip(table.header, row.cells, strict=True) if len(h) == 1}
            word = ({word.lower(): word for word in shown.values()} | shown).get(
                answer.lower(), None if shown else answer
            )
            if word is None:
                raise UserError(f"{sheet}, line {line}: '{answer}' is not one of the choices. Give its word or letter.")
            marks[owners[question]].append((100.0 * (word.lower() == intruders[question].lower()), question))
    scores = {}
    for name, given in marks.items():
        measure = Measure("intrusion", "people", len(given) / len(sheets) / list(owners.values()).count(name))
        scores[name] = measure.mean("accuracy", np.array([mark for mark, _ in given]), np.array([q for _, q in given]))
    return scores
