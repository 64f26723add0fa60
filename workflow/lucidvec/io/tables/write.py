"""Writing tables so that a spreadsheet program takes text for text."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

from lucidvec.errors import UserError
from lucidvec.io.files import plain_suffix
from lucidvec.io.tables.numbers import is_number

Cells = Sequence[object]
_OTHER_FORMATS = (
    ".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".parquet", ".feather", ".arrow", ".h5", ".pkl", ".npy", ".npz",
    ".rds", ".sav", ".dta", ".db", ".sqlite", ".xml", ".html", ".htm", ".yaml", ".yml", ".md", ".tex", ".pdf", ".doc",
    ".docx", ".zip", ".tar", ".tgz", ".obo", ".owl", ".bin",
)  # fmt: skip


def as_text(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    risky = isinstance(cell, str) and re.match(r"\s*[=+@-].", cell, re.DOTALL) and not is_number(cell)
    return f"'{cell}" if risky else cell


def check_table_name(out: Path) -> None:
    """Refuse a name that promises a format which `write_table` does not write."""
    suffix = plain_suffix(out)
    if suffix in _OTHER_FORMATS or (suffix == ".xlsx" and out.suffix.lower() != ".xlsx"):
        raise UserError(f"{out}: a table cannot be written in that format. End the name in .tsv, .csv, .xlsx or .json.")


def write_table(header: Cells, rows: Iterable[Cells], out: Path | None = None) -> None:
    """Write a table in the format that its name gives, or as TSV to standard output.

    In a CSV, TSV or xlsx file no text can run as a formula. Elsewhere cells are unchanged.
    """
    if out is None:
        _write_delimited(sys.stdout, "\t", header, rows)
        return
    out.parent.mkdir(parents=True, exist_ok=True)
    suffix = plain_suffix(out)
    if suffix == ".xlsx":
        _write_workbook(out, header, rows)
        return
    from xopen import xopen

    # Excel reads CSV as UTF-8 only after a byte-order mark.
    with xopen(out, "wt", encoding="utf-8-sig" if suffix == ".csv" else "utf-8", newline="", threads=0) as stream:
        if suffix in (".json", ".jsonl", ".ndjson"):
            _write_json(stream, header, rows, as_array=suffix == ".json")
        else:
            safe = ([as_text(cell) for cell in row] for row in rows)
            _write_delimited(stream, "," if suffix == ".csv" else "\t", [as_text(cell) for cell in header], safe)


def _write_json(stream: IO[str], header: Cells, rows: Iterable[Cells], as_array: bool) -> None:
    """An object for each row. A repeated header gets its column's number, so that no cell is lost."""
    keys = [f"{name} {at + 1}" if name in header[:at] else name for at, name in enumerate(header)]
    objects = [json.dumps(dict(zip(keys, row, strict=True)), ensure_ascii=False) for row in rows]
    stream.write("[\n" + ",\n".join(objects) + "\n]\n" if as_array else "".join(f"{line}\n" for line in objects))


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
