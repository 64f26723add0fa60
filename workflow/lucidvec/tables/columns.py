"""Finding a table's header, and the columns that play each role."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import IO

from lucidvec.errors import UserError
from lucidvec.settings import Layout
from lucidvec.tables.grid import Row, read_rows

MAX_TITLE_ROWS = 30
Roles = dict[str, Sequence[str]]  # each role's usual headers, best first
# For a table without known headers: from the columns, each role's position and whether row 1 is a header.
Guess = Callable[[list[list[str]]], tuple[list[int], bool] | None]


@dataclass
class Table:
    name: str
    header: list[str]
    rows: list[Row]
    positions: list[int]  # of the roles

    def records(self) -> list[tuple[int, list[str]]]:
        """Each row's line and its cells in the order of the roles, trimmed."""
        return [(line, [cells[p].strip() for p in self.positions]) for line, cells in self.rows]

    def complete_records(self) -> list[tuple[int, list[str]]]:
        for line, cells in (records := self.records()):
            if not all(cells):
                column = self.header[self.positions[cells.index("")]]
                raise UserError(f"{self.name}, line {line}: '{column}' is empty. Fill it or remove the row.")
        return records


def header_key(cell: str) -> str:
    return re.sub(r"[\W_]+", "", cell.casefold())


def read_table(stream: IO[bytes], name: str, layout: Layout, roles: Roles, guess: Guess) -> Table:
    rows = read_rows(stream, name, layout.sheet, min_columns=len(roles))
    if layout.columns and len(layout.columns) < len(roles):
        raise UserError(f"{name}: the `columns` setting must name, in order: {', '.join(roles)}.")
    wanted = [[column] for column in layout.columns] if layout.columns else list(roles.values())
    for at, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if (positions := _named_positions(row, wanted, name)) and _are_titles(rows[:at], row, wanted):
            return _table(name, row.cells, rows[at + 1 :], positions)
    width = _usual_width(rows)
    at = next((at for at, row in enumerate(rows) if not _is_title(row, width, len(wanted))), 0)
    rows, numbered = rows[at:], [f"column {n + 1}" for n in range(width)]
    if layout.columns and all(column.isdecimal() and 0 < int(column) <= width for column in layout.columns):
        return _table(name, numbered, rows, [int(column) - 1 for column in layout.columns])
    columns = [
        [cell.strip() for cell in cells] for cells in zip(*(row.cells for row in _even(name, rows, width)), strict=True)
    ]
    used = [at for at, column in enumerate(columns) if any(column)]
    found = None if layout.columns else guess([columns[at] for at in used])
    if found is None:
        needed = ", ".join(f"'{c}'" for c in layout.columns) if layout.columns else ", ".join(roles)
        raise UserError(
            f"{name}: cannot tell which columns hold {needed}; line {rows[0].line} reads "
            f"{[cell[:40] for cell in rows[0].cells[:12]]}. Name them, by header or number, in the `columns` setting."
        )
    positions, has_header = found
    return _table(name, rows[0].cells if has_header else numbered, rows[has_header:], [used[p] for p in positions])


def _named_positions(row: Row, wanted: Sequence[Sequence[str]], name: str) -> list[int] | None:
    keys, positions = [header_key(cell) for cell in row.cells], []
    for headers in wanted:
        key = next((key for key in map(header_key, headers) if key in keys), None)
        if key is None:
            return None
        positions.append(keys.index(key))
    for key in (keys[p] for p in positions if keys.count(keys[p]) > 1):
        raise UserError(f"{name}, line {row.line}: two columns are called '{key}'. Rename one.")
    return positions


def _usual_width(rows: list[Row]) -> int:
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width))


def _is_title(row: Row, width: int, needed: int) -> bool:
    return row.cells[0].startswith("# ") or (_filled(row) == 1 and width > 1 and (needed > 1 or len(row.cells) == 1))


def _are_titles(above: list[Row], header: Row, wanted: Sequence[Sequence[str]]) -> bool:
    """A row of data that happens to read like a header must not cost the rows above it."""
    if all(_filled(row) < _filled(header) for row in above):
        return True
    is_unmistakable = len(wanted) > 1 or header_key(wanted[0][0]) in map(header_key, header.cells)
    return len(above) <= 3 and (is_unmistakable or header.line > above[-1].line + 1)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _even(name: str, rows: list[Row], width: int) -> list[Row]:
    for line, cells in rows:
        if len(cells) < width or any(cell.strip() for cell in cells[width:]):
            raise UserError(
                f"{name}, line {line}: this row is ragged, with {len(cells)} cells where the table has {width}. "
                "Mend it, and put quotation marks around a cell that holds the separator."
            )
    return [Row(line, cells[:width]) for line, cells in rows]


def _table(name: str, header: list[str], rows: list[Row], positions: list[int]) -> Table:
    rows = [row for row in rows if row.cells != header]  # files joined end to end repeat it
    if not rows:
        raise UserError(f"{name} is empty: it has a header but no rows.")
    width = len(header)
    lines = [header, *(row.cells for row in rows)]
    while width - 1 > max(positions) and not any(cell.strip() for line in lines for cell in line[width - 1 : width]):
        width -= 1  # separators at the ends of lines
    table = Table(name, [cell.strip() for cell in header[:width]], _even(name, rows, width), positions)
    for position in (p for p in positions if not any(row.cells[p].strip() for row in table.rows)):
        raise UserError(f"{name}: the column '{table.header[position]}' is empty. Name another in `columns`.")
    return table
