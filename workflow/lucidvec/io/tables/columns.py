"""Reading a table: the columns that play each role, and the rows that are data."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import IO, NamedTuple

from lucidvec.compute.progress import say
from lucidvec.errors import UserError
from lucidvec.io.tables.grid import Row, read_rows
from lucidvec.io.tables.header import (
    MAX_TITLE_ROWS,
    can_follow_title,
    header_key,
    is_clear_header,
    is_title,
    looks_like_header,
)
from lucidvec.io.tables.limits import MAX_ROWS
from lucidvec.settings import Layout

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
        """The records, refusing one that has an empty cell."""
        for line, cells in (records := self.records()):
            if not all(cells):
                column = self.header[self.positions[cells.index("")]]
                raise UserError(f"{self.name}, line {line}: '{column}' is empty. Fill it or remove the row.")
        return records


class _Start(NamedTuple):
    """How a table begins, below its title."""

    at: int  # among the rows
    positions: list[int]  # of the roles
    has_header: bool
    is_guess: bool = False  # whether the user should hear how that first row was taken


def read_table(
    stream: IO[bytes],
    name: str,
    layout: Layout,
    roles: Roles,
    guess: Guess,
    *,
    max_rows: int = MAX_ROWS,
    skip_incomplete: bool = False,
) -> Table:
    """Read a CSV, TSV or xlsx file. One note names all rows that are left out, but for a recognised header."""
    if layout.columns and len(layout.columns) < len(roles):
        raise UserError(f"{name}: the `columns` setting must name, in order: {', '.join(roles)}.")
    rows = read_rows(stream, name, layout.sheet, len(roles), max_rows)
    width = _usual_width(rows)
    if layout.columns and all(_position(column, width) is not None for column in layout.columns):
        start = _start_by_position(rows, width, layout, roles)
    else:
        start = _start_by_name(rows, width, name, layout, roles) or _start_by_guess(
            rows, width, name, layout, roles, guess
        )

    first, body = rows[start.at], rows[start.at + start.has_header :]
    header = first.cells if start.has_header else [f"column {n + 1}" for n in range(width)]
    skipped = {
        "title": rows[: start.at],
        "comment": [row for row in body if _is_stray_comment(row, len(header))],
        "repeated header": [row for row in body if start.has_header and row.cells == header],  # joined files
    }
    table = _table(name, header, _without(body, skipped["comment"] + skipped["repeated header"]), start.positions)
    if skip_incomplete:
        needed = table.positions[: len(roles)]
        skipped["empty cell"] = [row for row in table.rows if not all(row.cells[p].strip() for p in needed)]
        table.rows = _without(table.rows, skipped["empty cell"])
    _say_skipped(name, skipped, first, start)
    return table


def _start_by_position(rows: list[Row], width: int, layout: Layout, roles: Roles) -> _Start:
    """For `columns` that are all numbers, so that only the rows themselves can show a header."""
    positions = [int(column) - 1 for column in layout.columns or []]
    usual = [header for headers in roles.values() for header in headers]
    first = _first_below_title(rows, width, len(positions))
    for at, row in enumerate(rows[:MAX_TITLE_ROWS] if layout.header is not False else []):
        could_be_first = len(row.cells) > max(positions) and (at == first or not is_title(row, width))
        if could_be_first and _is_unnamed_header(rows, at, first, usual):
            return _Start(at, positions, has_header=True, is_guess=layout.header is None)
    is_unclear = layout.header is None and looks_like_header(rows, first, usual) is None and width > 1
    return _Start(first, positions, has_header=bool(layout.header), is_guess=is_unclear)


def _is_unnamed_header(rows: list[Row], at: int, first: int, usual: list[str]) -> bool:
    """Whether a row looks like a header, and is the first row or follows a longer title."""
    follows_title = all(row.filled < rows[at].filled for row in rows[first:at]) or is_clear_header(rows, at, usual)
    return follows_title and bool(looks_like_header(rows, at, usual))


def _start_by_name(rows: list[Row], width: int, name: str, layout: Layout, roles: Roles) -> _Start | None:
    """The first row that names every wanted column and has only a title above it."""
    if layout.header is False:
        return None
    is_expected = bool(layout.header or layout.columns)
    for at, row in enumerate(rows[:MAX_TITLE_ROWS]):
        positions = _named_positions(row, width, layout, roles)
        if positions and can_follow_title(rows, at, list(roles.values()), is_expected):
            keys = [header_key(cell) for cell in row.cells]
            for key in (keys[p] for p in positions if keys.count(keys[p]) > 1):
                raise UserError(f"{name}, line {row.line}: two columns are called '{key}'. Rename one.")
            return _Start(at, positions, has_header=True)
    return None


def _start_by_guess(rows: list[Row], width: int, name: str, layout: Layout, roles: Roles, guess: Guess) -> _Start:
    """For a table whose columns only their contents can tell apart."""
    at = _first_below_title(rows, width, len(layout.columns or roles))
    body = [row for row in rows[at:] if not _is_stray_comment(row, width)]
    _check_even(name, body, width)
    columns = [[row.cells[position].strip() for row in body] for position in range(width)]
    used = [position for position, column in enumerate(columns) if any(column)]
    found = guess([columns[position] for position in used]) if used and not layout.columns else None
    if found is None:
        needed = ", ".join(f"'{c}'" for c in layout.columns) if layout.columns else ", ".join(roles)
        raise UserError(
            f"{name}: cannot tell which columns hold {needed}; line {rows[at].line} reads "
            f"{[cell[:40] for cell in rows[at].cells[:12]]}. Name them, by header or number, in the `columns` setting."
        )
    positions, has_header = [used[p] for p in found[0]], found[1]
    if layout.header is None:
        return _Start(at, positions, has_header, is_guess=has_header)
    return _Start(at, positions, layout.header)


def _position(column: str, width: int) -> int | None:
    """Where a `columns` entry points if it is a number. A number past the last column can only be a header."""
    return int(column) - 1 if column.isdecimal() and len(column) < 10 and 0 < int(column) <= width else None


def _named_positions(row: Row, width: int, layout: Layout, roles: Roles) -> list[int] | None:
    """The position of each wanted column, if this row as a header has them all."""
    keys = [header_key(cell) for cell in row.cells]

    def find(headers: Sequence[str]) -> int | None:
        return next((keys.index(key) for key in map(header_key, headers) if key in keys), None)

    if layout.columns:
        numbered = [_position(column, min(width, len(keys))) for column in layout.columns]
        found = [find([column]) if at is None else at for column, at in zip(layout.columns, numbered, strict=True)]
    else:
        found = [find(headers) for headers in roles.values()]
    return None if None in found else [position for position in found if position is not None]


def _usual_width(rows: list[Row]) -> int:
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width))


def _first_below_title(rows: list[Row], width: int, needed: int) -> int:
    """Where one column is needed, a row of full width with one filled cell may well be data."""
    for at, row in enumerate(rows):
        may_be_data = needed == 1 and len(row.cells) > 1 and not row.is_comment
        if may_be_data or not is_title(row, width):
            return at
    return 0


def _is_stray_comment(row: Row, width: int) -> bool:
    """Below the top, a row that starts with `# ` is data if it has a row's cells."""
    return row.is_comment and (len(row.cells) != width or row.is_fence)


def _without(rows: list[Row], unwanted: list[Row]) -> list[Row]:
    lines = {row.line for row in unwanted}
    return [row for row in rows if row.line not in lines]


def _check_even(name: str, rows: list[Row], width: int) -> None:
    for line, cells in rows:
        if len(cells) < width or any(map(str.strip, cells[width:])):
            raise UserError(
                f"{name}, line {line}: this row is ragged, with {len(cells)} cells where the table has {width}. "
                "Fix it, and put quotation marks around a cell that holds the separator."
            )


def _table(name: str, header: list[str], rows: list[Row], positions: list[int]) -> Table:
    if not rows:
        raise UserError(f"{name} is empty: it has a header but no rows.")
    lines = [header, *(row.cells for row in rows)]
    used_width = max(max(positions) + 1, max(map(_filled_width, lines)))  # lines may end in separators
    width = min(len(header), used_width)
    _check_even(name, rows, width)
    for row in rows:
        del row.cells[width:]
    table = Table(name, [cell.strip() for cell in header[:width]], rows, positions)
    for position in (p for p in positions if not any(row.cells[p].strip() for row in rows)):
        raise UserError(f"{name}: the column '{table.header[position]}' is empty. Name another in `columns`.")
    return table


def _filled_width(cells: list[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def _say_skipped(name: str, skipped: dict[str, list[Row]], first: Row, start: _Start) -> None:
    notes = [f"skipped {_lines(rows)} ({reason})" for reason, rows in skipped.items() if rows]
    if start.is_guess and start.has_header:
        notes.append(f"took line {first.line} for a header (if it is data, set `header` to false)")
    elif start.is_guess:
        notes.append(f"took line {first.line} for data (if it is a header, set `header` to true)")
    if notes:
        say(f"{name}: {'; '.join(notes)}")


def _lines(rows: list[Row], shown: int = 3) -> str:
    """Such as 'line 4', or 'lines 1, 2, 5 and 20 more'."""
    numbers = ", ".join(str(row.line) for row in rows[:shown])
    more = f" and {len(rows) - shown:,} more" if len(rows) > shown else ""
    return f"line{'s' * (len(rows) > 1)} {numbers}{more}"
