"""A user's table of phrases in, the same table with ranked terms out."""

from pathlib import Path

from lucidvec.errors import UserError
from lucidvec.io.tables.columns import Table
from lucidvec.mapping.cache import cached_mapper
from lucidvec.mapping.mapper import MAX_PHRASE_CHARACTERS, Mapped

COLUMNS = ["phrase", "rank", "id", "name", "score", "no_match", "negated", "matched", "explanation"]


def map_table(
    table: Table, ontology: Path, vectors: Path, top: int, branch: str | None, threshold: float, threads: int
) -> tuple[list[str], list[list[object]]]:
    """Map a table's phrases, and return the header and rows of the result.

    The user's other columns follow ours, and a row with no phrase or no term is kept.
    """
    column = table.positions[0]
    _check_lengths(table, column)
    phrases = [row.cells[column] for row in table.rows if row.cells[column].strip()]
    results = cached_mapper(ontology, vectors, threads).map(phrases, top, branch, threads)

    rows: list[list[object]] = []
    for row in table.rows:
        phrase = row.cells[column]
        other_cells = _without(row.cells, column)
        for record in _records(phrase, results.get(phrase), threshold):
            our_cells = [record.get(name, "") for name in COLUMNS]
            rows.append([*our_cells, *other_cells])
    other_names = [f"input_{name}" if name.lower() in COLUMNS else name for name in _without(table.header, column)]
    return COLUMNS + other_names, rows


def _check_lengths(table: Table, column: int) -> None:
    """Refuse a table that has too long a phrase."""
    for line, cells in table.rows:
        if len(cells[column]) > MAX_PHRASE_CHARACTERS:
            raise UserError(
                f"{table.name}, line {line}: the phrase is past the limit of {MAX_PHRASE_CHARACTERS:,} characters. "
                "Split it."
            )


def _records(phrase: str, mapped: Mapped | None, threshold: float) -> list[dict[str, object]]:
    """One phrase's rows by column name: one for each match, or a single one if it has none."""
    if mapped is None or not mapped.matches:
        return [{"phrase": phrase, "no_match": "true", "negated": "false"}]
    is_unmatched = mapped.matches[0].confidence < threshold
    return [
        {
            "phrase": phrase,
            "rank": rank,
            "id": match.id,
            "name": match.name,
            "score": round(match.confidence, 4),
            "no_match": str(is_unmatched).lower(),
            "negated": str(mapped.is_negated).lower(),
            "matched": match.label,
            "explanation": match.explanation,
        }
        for rank, match in enumerate(mapped.matches, 1)
    ]


def _without(cells: list[str], column: int) -> list[str]:
    return cells[:column] + cells[column + 1 :]
