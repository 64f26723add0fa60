"""A CSV, TSV or xlsx file as rows of text cells."""

import csv
import datetime
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any, NamedTuple

from lucidvec.errors import UserError, suggest
from lucidvec.files import plain_suffix

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", *WORKBOOK_SUFFIXES)
MAX_TABLE_BYTES = 512 * 2**20
MAX_SHEET_CELLS = 50_000_000
SEPARATORS = "\t;,|"  # in order of preference, since texts and numbers hold commas more often than tabs
SAMPLE_ROWS = 200
csv.field_size_limit(MAX_TABLE_BYTES)


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_text(stream: IO[bytes], name: str) -> str:
    from bs4.dammit import UnicodeDammit

    data = _read_within_limit(stream, name)
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    if text is None or "\0" in text:
        raise UserError(f"{name} is not text. Save it as CSV, TSV or xlsx.")
    return re.sub("\r+\n?", "\n", text)


def read_rows(stream: IO[bytes], name: str, sheet: str | None, min_columns: int) -> list[Row]:
    """The rows that hold anything, with their line numbers."""
    if plain_suffix(name) in WORKBOOK_SUFFIXES:
        rows = _workbook_rows(_read_within_limit(stream, name), name, sheet)
    else:
        rows = _delimited_rows(read_text(stream, name), name, min_columns)
    if not rows:
        raise UserError(f"{name} is empty. Give a table that has rows.")
    return rows


def _read_within_limit(stream: IO[bytes], name: str) -> bytes:
    data = bytearray()
    while chunk := stream.read(2**20):
        data += chunk
        if len(data) > MAX_TABLE_BYTES:
            raise UserError(f"{name} is past the limit of {MAX_TABLE_BYTES >> 20} MB for a table. Split it.")
    return bytes(data)


def _split(text: str, separator: str, quoted: bool) -> Iterator[Row]:
    padded = separator == " " or f'{separator} "' in text[:10_000]
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, quotechar='"' if quoted else None, strict=True, skipinitialspace=padded
    )
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise csv.Error(line) from None


def _regularity(text: str, separator: str) -> float:
    """The share of the first rows that this separator splits into the same number of cells."""
    lenient = csv.reader(io.StringIO(text[: 2**20]), delimiter=separator, quotechar=None if separator == "\t" else '"')
    rows = (cells for cells in lenient if any(cell.strip() for cell in cells) and not cells[0].startswith("# "))
    widths = Counter(map(len, islice(rows, SAMPLE_ROWS)))
    return max((count for width, count in widths.items() if width > 1), default=0) / max(widths.total(), 1)


def _delimited_rows(text: str, name: str, min_columns: int) -> list[Row]:
    if declared := re.match(r'"?sep=(.)"?\n', text):  # Excel's own hint
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        scores = {separator: _regularity(text, separator) for separator in SEPARATORS}
        if scores["\t"] and plain_suffix(name) == ".tsv":
            scores["\t"] += 0.5  # cells with line breaks hide the regularity of tabs
        separator = max(scores, key=scores.__getitem__)
        if scores[separator] <= (0.5 if min_columns == 1 else 0):
            separator = "\t" if min_columns == 1 else " "
    try:
        return list(_split(text, separator, quoted=True))
    except csv.Error as error:
        if separator in "\t |":  # such files often take quotation marks as plain text
            return list(_split(text, separator, quoted=False))
        raise UserError(
            f"{name}, line {error}: a quotation mark is stray or never closed. Mend it, or the file is cut off."
        ) from None


def _workbook_rows(data: bytes, name: str, sheet: str | None) -> list[Row]:
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_TABLE_BYTES:
            raise UserError(f"{name} unpacks past the limit of {MAX_TABLE_BYTES >> 20} MB for a table. Split it.")
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = {
            s.title: rows for s in book.worksheets if s.sheet_state == "visible" and (rows := _sheet_rows(s, name))
        }
    except UserError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise UserError(f"{name} is not a readable xlsx workbook ({error}). Save it again.") from None
    if sheet is not None and sheet not in sheets:
        raise UserError(f"{name} has no filled sheet '{sheet}'. {suggest(sheet, sheets)}")
    if sheet is None and len(sheets) > 1:
        raise UserError(f"{name} has several sheets: {', '.join(sheets)}. Name one in the `sheet` setting.")
    return sheets[sheet] if sheet else next(iter(sheets.values()), [])


def _sheet_rows(sheet: Any, name: str) -> list[Row]:
    sheet.reset_dimensions()  # some programs write a wrong extent
    rows, width = [], 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [_cell_text(value) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            rows.append(Row(line, cells))
            width = max(width, len(cells))
        if width * len(rows) > MAX_SHEET_CELLS:
            raise UserError(f"{name} is past the limit of {MAX_SHEET_CELLS:,} cells in a sheet. Split it.")
    return [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]


def _cell_text(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return "" if value is None else str(value)
