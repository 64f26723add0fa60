"""Writing tables so that a spreadsheet program takes text for text."""

import csv
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

from lucidvec.files import atomic
from lucidvec.tables.numbers import is_number

Cells = Sequence[object]


def as_text(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    risky = isinstance(cell, str) and re.match(r"\s*[=+@-].", cell, re.DOTALL) and not is_number(cell)
    return f"'{cell}" if risky else cell


def write_table(header: Cells, rows: Iterable[Cells], out: Path | None = None) -> None:
    """To standard output as TSV, cells unchanged; or to a `.xlsx`, `.csv` or TSV file, made safe to open."""
    if out is None:
        _write_delimited(sys.stdout, "\t", header, rows)
        return
    with atomic(out) as draft:
        if out.suffix.lower() == ".xlsx":
            _write_workbook(draft, header, rows)
            return
        is_csv = out.suffix.lower() == ".csv"  # Excel reads CSV as UTF-8 only after a byte-order mark
        with draft.open("w", encoding="utf-8-sig" if is_csv else "utf-8", newline="") as stream:
            safe = ([as_text(cell) for cell in row] for row in rows)
            _write_delimited(stream, "," if is_csv else "\t", [as_text(cell) for cell in header], safe)


def _write_delimited(stream: IO[str], separator: str, header: Cells, rows: Iterable[Cells]) -> None:
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)


def _write_workbook(path: Path, header: Cells, rows: Iterable[Cells]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook()
    for row in (header, *rows):
        book.active.append([ILLEGAL_CHARACTERS_RE.sub(" ", c) if isinstance(c, str) else c for c in row])
    for row in book.active.iter_rows():
        for cell in row:
            if isinstance(cell.value, str):
                cell.data_type = "s"
    book.save(path)
