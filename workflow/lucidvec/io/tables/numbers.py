"""Numbers with a decimal point or a decimal comma. The whole column decides which."""

import math
import re

from lucidvec.errors import UserError

# Typographic and full-width signs, and the no-break spaces between thousands.
_PLAIN_SIGNS = str.maketrans({"−": "-", "－": "-", "．": ".", "，": ",", "’": "'", "\xa0": " ", "\u202f": " "})


def _number_pattern(decimal_mark: str, thousands_mark: str) -> re.Pattern[str]:
    """Matches a number such as `-1,234.5e3`. A space or an apostrophe may also stand between thousands."""
    whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands_mark} ']\d{{3}})+)"
    mark = re.escape(decimal_mark)
    exponent = r"[eE][-+]?\d+"
    return re.compile(rf"[-+]?({whole}({mark}\d*)?|{mark}\d+)({exponent})?")


_PATTERNS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}  # by decimal mark


def _parse(cell: str, mark: str) -> float | None:
    """A cell's value when `mark` is the decimal mark, or None if it is then no finite number."""
    cell = cell.translate(_PLAIN_SIGNS)
    if not _PATTERNS[mark].fullmatch(cell):
        return None
    ungrouped = re.sub(rf"[^\d{mark}eE+-]", "", cell)
    value = float(ungrouped.replace(",", "."))
    return value if math.isfinite(value) else None


def is_number(cell: str) -> bool:
    """Whether a cell is a finite number with either decimal mark."""
    return any(_parse(cell, mark) is not None for mark in _PATTERNS)


def as_whole_number(cell: str) -> str:
    """'12' however a spreadsheet spelt it, such as '12.0'. Any other cell is unchanged."""
    value = _parse(cell, ".")
    return str(int(value)) if value is not None and value.is_integer() else cell


def parse_numbers(cells: list[tuple[int, str]], name: str, decimal: str | None) -> list[float]:
    """The values of a column's (line, cell) pairs, with the given decimal mark or else the one that fits most cells.

    >>> parse_numbers([(1, "7,25"), (2, "1.234")], "a.csv", decimal=",")
    [7.25, 1234.0]
    """
    marks = [decimal] if decimal else [".", ","]
    readings = {mark: [_parse(cell, mark) for _, cell in cells] for mark in marks}
    mark = min(marks, key=lambda mark: readings[mark].count(None))
    comma_fits_too = mark == "." and decimal is None and None not in readings[","]
    values = []
    for (line, cell), value in zip(cells, readings[mark], strict=True):
        if value is None:
            kind = f"a number with '{mark}' as decimal mark" if is_number(cell) else "a number"
            raise UserError(f"{name}, line {line}: '{cell}' is not {kind}. Fix it or remove the row.")
        if comma_fits_too and "," in cell:
            raise UserError(f"{name}, line {line}: '{cell}' can be read two ways. Set `decimal` to ',' or '.'.")
        values.append(value)
    return values
