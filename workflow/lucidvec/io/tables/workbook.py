"""One sheet of an xlsx workbook as rows of text cells."""

import datetime
import io
import zipfile
from collections.abc import Iterator
from typing import Any

from lucidvec.errors import UserError, suggest
from lucidvec.io.tables.limits import check_cells, check_limit, check_size

MAX_SHEET_ROWS = 2**20  # as in Excel
MAX_ELEMENTS = 4_000_000  # a cell takes two, and each distinct text two more
MAX_STYLE_ELEMENTS = 500_000  # openpyxl makes a large object of each


def sheet_rows(data: bytes, name: str, sheet: str | None) -> Iterator[tuple[int, list[str]]]:
    """The filled rows of the named sheet, or of the only filled one, with their numbers."""
    from openpyxl import load_workbook

    try:
        _check_unpacked_size(data, name)
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        title = _choose_sheet(book, name, sheet)
        if title is not None:
            yield from _filled_rows(book[title], name)
    except UserError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise UserError(f"{name} is not a readable xlsx workbook ({error}). Save it again.") from None


def _choose_sheet(book: Any, name: str, wanted: str | None) -> str | None:
    """The title of the sheet to read, or None if all the visible ones are empty."""
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    filled = [sheet.title for sheet in visible if any(_filled_rows(sheet, name))]
    if wanted is not None:
        if wanted not in filled:
            raise UserError(f"{name} has no filled sheet '{wanted}'. {suggest(wanted, filled)}")
        return wanted
    if len(filled) > 1:
        raise UserError(f"{name} has several sheets: {', '.join(filled)}. Name one in the `sheet` setting.")
    return filled[0] if filled else None


def _check_unpacked_size(data: bytes, name: str) -> None:
    """Refuse a workbook with too much XML. Counting its elements is far quicker than parsing them."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(f"{name}, unpacked,", sum(part.file_size for part in archive.infolist()))
        total = 0
        for part in archive.infolist():
            with archive.open(part) as stream:
                xml = stream.read(part.file_size)
            if b"<!ENTITY" in xml and part.filename.endswith(".xml"):
                raise ValueError("it declares XML entities")
            elements = xml.count(b"<") - xml.count(b"</")
            if part.filename == "xl/styles.xml":
                check_limit(name, elements, MAX_STYLE_ELEMENTS, "XML elements of styles")
            total += elements
            if total > MAX_ELEMENTS:
                raise UserError(
                    f"{name} is past the limit of {MAX_ELEMENTS:,} XML elements in a workbook, which is about "
                    "a million cells. Save the sheet as CSV."
                )


def _filled_rows(sheet: Any, name: str) -> Iterator[tuple[int, list[str]]]:
    """The rows of an openpyxl sheet that hold anything, without their trailing empty cells."""
    sheet.reset_dimensions()  # some programs write a wrong extent
    cell_count = 0
    characters = 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cell_count += len(values)
        check_limit(name, line, MAX_SHEET_ROWS, "rows in a sheet")
        check_cells(name, cell_count)
        cells = [_cell_text(value) for value in values]
        characters += sum(map(len, cells))  # a text that is stored once may fill every cell
        check_size(f"{name}, unpacked,", characters)
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield line, cells


def _cell_text(value: object) -> str:
    """A cell's value as text. A date has no time unless it was given one."""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return "" if value is None else str(value)
