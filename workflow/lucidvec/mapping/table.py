"""A user's table of phrases in, the same table with ranked terms out."""

from pathlib import Path

from lucidvec.errors import UserError
from lucidvec.io.tables.columns import Table
from lucidvec.mapping.cache import cached_mapper
from lucidvec.mapping.mapper import MAX_PHRASE_CHARACTERS

COLUMNS = ["phrase", "rank", "id", "name", "score", "no_match", "negated", "matched", "explanation"]


def map_table(
    table: Table, ontology: Path, vectors: Path, top: int, branch: str | None, threshold: float, threads: int
) -> tuple[list[str], list[list[object]]]:
    """The header and rows. The user's other columns follow ours, and a row with no phrase or term is kept."""
    at = table.positions[0]
    for line, cells in table.rows:
        if len(cells[at]) > MAX_PHRASE_CHARACTERS:
            raise UserError(
                f"{table.name}, line {line}: the phrase is past the limit of {MAX_PHRASE_CHARACTERS:,} characters. "
                "Split it."
            )
    phrases = [cells[at] for _, cells in table.rows if cells[at].strip()]
    results = cached_mapper(ontology, vectors, threads).map(phrases, top, branch, threads)
    rows: list[list[object]] = []
    for _, cells in table.rows:
        phrase, others = cells[at], cells[:at] + cells[at + 1 :]
        if phrase not in results or not results[phrase].matches:
            rows.append([phrase, *[""] * 4, "true", "false", "", "", *others])
            continue
        matches = results[phrase].matches
        flags = [str(flag).lower() for flag in (matches[0].confidence < threshold, results[phrase].is_negated)]
        rows += [
            [phrase, rank, m.id, m.name, round(m.confidence, 4), *flags, m.wording, m.explanation, *others]
            for rank, m in enumerate(matches, 1)
        ]
    theirs = [
        f"input_{name}" if name.lower() in COLUMNS else name for name in table.header[:at] + table.header[at + 1 :]
    ]
    return COLUMNS + theirs, rows
