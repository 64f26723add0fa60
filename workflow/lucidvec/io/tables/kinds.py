"""The kinds of table that users bring: their usual headers, and how to read one that has none."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import IO

from lucidvec.errors import UserError
from lucidvec.io.archives import members
from lucidvec.io.files import only_file, open_bytes, plain_suffix
from lucidvec.io.tables.columns import Guess, Roles, Table, read_table
from lucidvec.io.tables.grid import read_lines_as_rows
from lucidvec.io.tables.header import could_be_header
from lucidvec.io.tables.limits import MAX_PAIRS, MAX_ROWS, check_limit, check_size
from lucidvec.io.tables.numbers import as_whole_number, is_number, parse_numbers
from lucidvec.settings import Layout

TEXT_HEADERS = ("text", "texts", "abstract", "medical abstract", "note", "notes", "body", "content", "document",
                "sentence", "question", "mes", "message")  # fmt: skip
_LABEL_HEADERS = ("label", "labels", "class", "category", "target", "condition label")
_PHRASE_HEADERS = ("phrase", "phrases", "phenotype", "phenotypes", "finding", "findings", "symptom", "symptoms",
                   "term", "terms", "text", "query", "mention", "description")  # fmt: skip
_PAIR_ROLES: Roles = {
    "first word": ("word1", "term1", "w1", "word a", "term a", "first"),
    "second word": ("word2", "term2", "w2", "word b", "term b", "second"),
    "score": ("score", "simlex999", "similarity", "relatedness", "mean", "human mean", "rating", "sim", "gold"),
}
_CATEGORY_ROLES: Roles = {
    "category": ("category", "categories", "sty", "semantic type", "group", "class", "type", "label"),
    "word": ("word", "words", "str", "term", "terms", "token", "name"),
}
Columns = list[list[str]]
Found = tuple[list[int], bool] | None


def _tables(
    path: Path, layout: Layout, roles: Roles, guess: Guess, max_rows: int = MAX_ROWS, skip_incomplete: bool = False
) -> Iterator[Table]:
    """The tables of a file, folder or archive. Callers keep them all, so the limits are on their sum."""
    rows = characters = 0
    for name, stream in members(path):
        table = read_table(stream, name, layout, roles, guess, max_rows=max_rows, skip_incomplete=skip_incomplete)
        rows += len(table.rows)
        characters += sum(len(row.cells[position]) for row in table.rows for position in table.positions)
        check_limit(str(path), rows, max_rows, "rows")
        check_size(str(path), characters)
        yield table


def _starts_with_header(labels: list[str]) -> bool:
    """Labels and categories repeat, and a header does not."""
    return labels.count(labels[0]) == 1 and could_be_header(labels[0])


def _without_index(columns: Columns) -> list[int]:
    """The positions of all columns but a leading one that just numbers the rows."""
    numbers = columns[0][1:]
    counts_up = len(numbers) > 1 and any(numbers == [str(n + s) for n in range(len(numbers))] for s in (0, 1, 2))
    return list(range(counts_up, len(columns)))


def read_pairs(path: Path, layout: Layout) -> list[tuple[str, str, float]]:
    """(word, word, score)."""

    def guess(columns: Columns) -> Found:
        kept = _without_index(columns) if len(columns) > 3 else list(range(len(columns)))
        numeric = [at for at in kept if fmean(map(is_number, columns[at][1:] or columns[at])) >= 0.5]
        if len(kept) != 3 or len(numeric) != 1:
            return None
        return [at for at in kept if at not in numeric] + numeric, could_be_header(columns[numeric[0]][0])

    pairs = []
    for table in _tables(path, layout, _PAIR_ROLES, guess, MAX_PAIRS):
        records = table.complete_records()
        scores = parse_numbers([(line, cells[2]) for line, cells in records], table.name, layout.decimal)
        pairs += [(cells[0], cells[1], score) for (_, cells), score in zip(records, scores, strict=True)]
    return pairs


def read_categories(path: Path, layout: Layout) -> list[tuple[str, str]]:
    """(category, word) pairs. Rows that lack either are left out, with a note."""

    def guess(columns: Columns) -> Found:
        kept = _without_index(columns)
        if len(kept) != 2:
            return None
        category, word = sorted(kept, key=lambda at: len(set(columns[at])))  # categories repeat
        if 1.5 * len(set(columns[category])) > len(set(columns[word])):
            return None
        return [category, word], _starts_with_header(columns[category])

    tables = _tables(path, layout, _CATEGORY_ROLES, guess, skip_incomplete=True)
    return [(cells[0], cells[1]) for table in tables for _, cells in table.records()]


def read_labelled_texts(path: Path, layout: Layout) -> list[tuple[str, str, str]]:
    """(text, label, group). A third name in `columns` gives the group; without one it is empty."""

    def guess(columns: Columns) -> Found:
        kept = _without_index(columns)
        if len(kept) != 2:
            return None
        label, text = sorted(kept, key=lambda at: len(set(columns[at])))
        if len(set(columns[label])) == len(set(columns[text])):
            return None
        return [text, label], _starts_with_header(columns[label])

    tables = _tables(path, layout, {"text": TEXT_HEADERS, "label": _LABEL_HEADERS}, guess)
    return [(cells[0], cells[1], "".join(cells[2:])) for table in tables for _, cells in table.records()]


def _sole_column(columns: Columns) -> Found:
    return ([0], False) if len(columns) == 1 else None


def read_text_column(stream: IO[bytes], name: str, layout: Layout) -> list[str]:
    """Each row's text. The cells of several `columns` become its lines."""
    table = read_table(stream, name, layout, {"text": TEXT_HEADERS}, _sole_column)
    return ["\n".join(cells) for _, cells in table.records()]


def read_phrases(path: Path, layout: Layout) -> Table:
    """The whole table, since its other columns are kept. A `.txt` is one phrase a line."""
    file = only_file(path)
    with open_bytes(file) as stream:
        if plain_suffix(file) != ".txt" or layout.columns:
            return read_table(stream, str(file), layout, {"the phrase": _PHRASE_HEADERS}, _sole_column)
        rows = read_lines_as_rows(stream, str(file))[1 if layout.header else 0 :]
    if not rows:
        raise UserError(f"{file} is empty. Give one phrase a line.")
    return Table(str(file), ["phrase"], rows, [0])


def read_answers(path: Path, layout: Layout, answer: str) -> Table:
    """A word-intrusion sheet or its key, whole, with the question's number and this column as roles."""
    (table,) = _tables(only_file(path), layout, {"question": ("question",), answer: (answer,)}, lambda _: None)
    question = table.positions[0]
    for row in table.rows:
        row.cells[question] = as_whole_number(row.cells[question].strip())
    return table
