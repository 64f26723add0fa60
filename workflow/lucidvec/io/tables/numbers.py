"""Numbers with a decimal point or a decimal comma. The whole column decides which."""

import math
import re

from lucidvec.errors import UserError

_PLAIN_MARKS = str.maketrans("−－．，’\xa0\u202f", "--.,'  ")
_SPELLINGS = {
    mark: re.compile(rf"[-+]?((\d+|[1-9]\d{{0,2}}([{group} ']\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?")
    for mark, group in (".,", ",.")
}


def _parse(cell: str, mark: str) -> float | None:
    cell = cell.translate(_PLAIN_MARKS)
    if not _SPELLINGS[mark].fullmatch(cell):
        return None
    value = float(re.sub(rf"[^\d{mark}eE+-]", "", cell).replace(",", "."))
    return value if math.isfinite(value) else None


def is_number(cell: str) -> bool:
    return any(_parse(cell, mark) is not None for mark in _SPELLINGS)


def as_whole_number(cell: str) -> str:
    """'12' however a spreadsheet spelt it, such as '12.0'. Any other cell is unchanged."""
    value = _parse(cell, ".")
    return str(int(value)) if value is not None and value.is_integer() else cell


def parse_numbers(cells: list[tuple[int, str]], name: str, decimal: str | None) -> list[float]:
    """The values of a column's (line, cell) pairs."""
    readings = {mark: [_parse(cell, mark) for _, cell in cells] for mark in decimal or _SPELLINGS}
    mark = min(readings, key=lambda mark: readings[mark].count(None))
    for at, (line, cell) in enumerate(cells):
        if readings[mark][at] is None:
            kind = f"a number with '{mark}' as decimal mark" if is_number(cell) else "a number"
            raise UserError(f"{name}, line {line}: '{cell}' is not {kind}. Fix it or remove the row.")
        if "," in cell and mark == "." and None not in readings.get(",", [None]):
            raise UserError(f"{name}, line {line}: '{cell}' can be read two ways. Set `decimal` to ',' or '.'.")
    return [value for value in readings[mark] if value is not None]
