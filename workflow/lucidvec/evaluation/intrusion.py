"""The word-intrusion task of paper 1's section 4.4.2: for people, and answered by the dense vectors."""

from collections import Counter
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

LETTERS = "ABCDE"
CHOICES = len(LETTERS)
MEMBERS = CHOICES - 1  # the words of a question that do belong to its dimension


@dataclass
class Question:
    """Words from the top of one dimension, and an intruder."""

    dimension: int
    rows: Array  # (CHOICES,); the intruder is the last


def make_questions(embedding: Embedding, seed: int) -> Iterator[Question]:
    """Make a question for each dimension that allows one, in random order.

    Four words come from the top tenth of the words that are positive in the dimension. The intruder is in its
    bottom half, and in the top fifth of another dimension.
    """
    rng = np.random.default_rng(seed)
    columns = np.ascontiguousarray(unit_rows(embedding.matrix).T)  # (dims, words)
    positive_counts = (columns > 0).sum(axis=1)
    is_prominent = _is_in_a_top_fifth(columns, positive_counts)
    for dimension in rng.permutation(np.flatnonzero(positive_counts >= MEMBERS)):
        column = columns[dimension]
        top = top_indices(column, max(positive_counts[dimension] // 10, MEMBERS))
        lower_median = np.sort(column)[(len(column) - 1) // 2]
        is_low = (column <= lower_median) & (column < column[top[-1]])
        outsiders = np.flatnonzero(is_prominent & is_low)
        if len(outsiders):
            members = rng.choice(top, MEMBERS, replace=False)
            intruder = rng.choice(outsiders)
            yield Question(int(dimension), np.append(members, intruder))


def _is_in_a_top_fifth(columns: Array, positive_counts: Array) -> Array:
    """Whether each word is in the top fifth of some dimension's positive words. `columns` has shape (dims, words)."""
    is_prominent = np.zeros(columns.shape[1], bool)
    for column, count in zip(columns, positive_counts, strict=True):
        if count:
            is_prominent[top_indices(column, max(count // 5, 1))] = True
    return is_prominent


def score_automatically(embedding: Embedding, base: Embedding, seed: int) -> Score:
    """Score the questions as the base answers them: with the word least like the others among its centred vectors."""
    space = unit_rows(base.matrix - base.matrix.mean(axis=0))
    marks = []
    for question in make_questions(embedding, seed):
        vectors = space[question.rows]
        summed_cosines = vectors @ vectors.sum(axis=0)
        found_intruder = summed_cosines.argmin() == CHOICES - 1
        marks.append(100.0 * found_intruder)
    measure = Measure("dimensions", "", coverage=len(marks) / embedding.dims)
    return measure.mean("intrusion", np.array(marks))


def write_sheets(
    embeddings: list[Path], out: Path, names: list[str], count: int, seed: int, words: int | None = None
) -> None:
    """Write a sheet of `count` questions for each embedding, mixed together, and a key that says whose each is."""
    drawn = []
    for name, path in zip(names, embeddings, strict=True):
        embedding = load(path, words)
        for question in islice(make_questions(embedding, seed), count):
            choices = [embedding.words[row] for row in question.rows]
            drawn.append((name, question.dimension, choices))

    rng = np.random.default_rng(seed)
    questions = []
    key = []
    for number, at in enumerate(rng.permutation(len(drawn)), 1):
        name, dimension, choices = drawn[at]
        *members, intruder = choices
        shuffled = [choices[position] for position in rng.permutation(CHOICES)]
        questions.append([number, *shuffled, ""])
        key.append([number, name, dimension, intruder, *members])

    member_headers = [f"word {number}" for number in range(1, MEMBERS + 1)]
    write_table(["question", *LETTERS, "answer"], questions, out / "questions.xlsx")
    write_table(["question", "embedding", "dimension", "intruder", *member_headers], key, out / "key.xlsx")


def score_answers(key: Path, sheets: list[Path]) -> dict[str, Score]:
    """Score people's returned sheets, by embedding. Questions left empty lower the coverage."""
    embedding_of = _key_column(key, "embedding")
    intruder_of = _key_column(key, "intruder")
    answers = [answer for sheet in sheets for answer in _read_sheet(sheet, set(intruder_of))]
    scores = {}
    for name, question_count in sorted(Counter(embedding_of.values()).items()):
        own = [(question, word) for question, word in answers if embedding_of[question] == name]
        marks = [100.0 * (word.lower() == intruder_of[question].lower()) for question, word in own]
        questions = [question for question, _ in own]
        measure = Measure("intrusion", "people", coverage=len(own) / len(sheets) / question_count)
        scores[name] = measure.mean("accuracy", np.array(marks), clusters=np.array(questions))
    return scores


def _key_column(key: Path, column: str) -> dict[str, str]:
    """One column of the key, by the question's number."""
    records = read_answers(key, Layout(), column).complete_records()
    return {question: cell for _, (question, cell) in records}


def _read_sheet(sheet: Path, known_questions: set[str]) -> Iterator[tuple[str, str]]:
    """The number and the chosen word of each question that was answered."""
    table = read_answers(sheet, Layout(), "answer")
    for (line, (question, answer)), row in zip(table.records(), table.rows, strict=True):
        if question not in known_questions:
            raise UserError(f"{sheet}, line {line}: the key has no question '{question}'. Use the key made with it.")
        if not answer:
            continue
        word = _chosen_word(answer, table.header, row.cells)
        if word is None:
            raise UserError(f"{sheet}, line {line}: '{answer}' is not one of the choices. Give its word or letter.")
        yield question, word


def _chosen_word(answer: str, header: list[str], cells: list[str]) -> str | None:
    """The choice that an answer names, by its column's letter or else as a word. None if it names none."""
    by_letter = {name.lower(): cell.strip() for name, cell in zip(header, cells, strict=True) if len(name) == 1}
    if not by_letter:  # the sheet came back without its choices
        return answer
    by_word = {word.lower(): word for word in by_letter.values()}
    return by_letter.get(answer.lower(), by_word.get(answer.lower()))
