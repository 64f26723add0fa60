"""The UMLS Metathesaurus files, streamed from a folder or from the release zip."""

import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from lucidvec.errors import UserError
from lucidvec.io.archives import open_zip_member
from lucidvec.io.files import COMPRESSIONS, files_in, read_lines, reading, text_lines

_WIDTHS = {"MRCONSO.RRF": 18, "MRSTY.RRF": 6}
# The columns of MRCONSO.RRF that are read, by their names in UMLS.
_CUI = 0
_LAT = 1
_SAB = 11
_STR = 14
_SUPPRESS = 16


def _is_named(path: str, table: str) -> bool:
    """Whether a path is that of a table's file, compressed or not."""
    names = [table.lower() + suffix for suffix in ("", *COMPRESSIONS)]
    return PurePosixPath(path).name.lower() in names


def _lines(release: Path, table: str) -> Iterator[str]:
    """A table's lines. The release is a folder, a zip, or MRCONSO.RRF with the other tables beside it."""
    files = files_in(release.parent if _is_named(release.name, "MRCONSO.RRF") else release)
    for file in files:
        if _is_named(file.name, table):
            yield from read_lines(file)
            return
    zips = [file for file in files if file.suffix.lower() == ".zip"]
    for file in zips:
        with reading(file), zipfile.ZipFile(file) as archive:
            names = [name for name in archive.namelist() if _is_named(name, table)]
        if names:
            with open_zip_member(file, names[0]) as member:
                yield from text_lines(member, f"{file}/{names[0]}")
            return
    raise UserError(f"{release} has no {table}. Give the META folder, or umls-RELEASE-metathesaurus-full.zip.")


def rows(release: Path, table: str) -> Iterator[list[str]]:
    """The fields of each row of a table. The format has no quoting, and a bar ends each line."""
    for number, line in enumerate(_lines(release, table), 1):
        fields = line.rstrip().split("|")
        if len(fields) == _WIDTHS[table] + 1:
            yield fields
        elif line.strip():
            raise UserError(
                f"{release}, {table}, line {number}: expected {_WIDTHS[table]} fields, each ending in '|'. "
                "The row is ragged or the file is cut off; download it again."
            )


def english_names(release: Path) -> Iterator[tuple[str, str, str]]:
    """(concept, vocabulary, name) for each name that is English and not suppressed."""
    for row in rows(release, "MRCONSO.RRF"):
        if row[_LAT] == "ENG" and row[_SUPPRESS] == "N":
            yield row[_CUI], row[_SAB], row[_STR]
