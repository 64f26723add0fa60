"""Each source of categories as a stream of (category, term)."""

import re
import zipfile
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from pathlib import Path

from lucidvec.categories.settings import CategoryReading
from lucidvec.errors import UserError
from lucidvec.io.archives import members
from lucidvec.io.files import files_in, reading, text_lines
from lucidvec.io.tables import read_categories
from lucidvec.terminology import umls
from lucidvec.terminology.mesh import MESH_START, read_descriptors

Labelled = Iterator[tuple[str, str]]
_FIRST_LINES = {"mesh": MESH_START.encode(), "ncit": rb"C\d+\t<?http", "medmentions": rb"\d+\|t\||-DOCSTART-"}


def labelled_terms(source: Path, settings: CategoryReading) -> Labelled:
    match _detect(source) if settings.format == "auto" else settings.format:
        case "umls":
            return _umls(source)
        case "mesh":
            return _mesh(source, settings.mesh_depth)
        case "ncit":
            return _ncit(source)
        case "medmentions":
            return _medmentions(source)
        case _:
            return iter(read_categories(source, settings))


def _detect(source: Path) -> str:
    names = [file.name for file in files_in(source)]
    for archive in (file for file in files_in(source) if file.suffix.lower() == ".zip"):
        with reading(archive), zipfile.ZipFile(archive) as listing:
            names += listing.namelist()
    if any(".rrf" in name.lower() or name.endswith(".nlm") for name in names):
        return "umls"
    start = b"".join(stream.read(2**16) for _, stream in islice(members(source), 1)).lstrip(b"\xef\xbb\xbf\r\n ")
    return next((name for name, pattern in _FIRST_LINES.items() if re.match(pattern, start)), "table")


def _lines(source: Path) -> Iterator[tuple[int, str]]:
    for name, stream in members(source):
        yield from enumerate(text_lines(stream, name), 1)


def _umls(release: Path) -> Labelled:
    types: dict[str, tuple[str, ...]] = {}
    shared: dict[tuple[str, ...], tuple[str, ...]] = {}  # millions of concepts have a few hundred sets of types
    for row in umls.rows(release, "MRSTY.RRF"):
        names = (*types.get(row[0], ()), row[3])
        types[row[0]] = shared.setdefault(names, names)
    for concept, _, name in umls.english_names(release):
        for semantic_type in types.get(concept, ()):
            yield semantic_type, name


def _mesh(source: Path, depth: int) -> Labelled:
    descriptors = read_descriptors(source)
    names = {number: descriptor.name for descriptor in descriptors for number in descriptor.tree_numbers}
    for descriptor in descriptors:
        paths = [number.split(".") for number in descriptor.tree_numbers]
        for branch in {".".join(path[:depth]) for path in paths if len(path) >= depth}:
            for term in (descriptor.name, *descriptor.entry_terms):
                yield f"{names.get(branch, 'MeSH')} ({branch})", term


def _ncit(source: Path) -> Labelled:
    for number, line in _lines(source):
        fields = line.split("\t")
        if len(fields) < 8 and line.strip():
            raise UserError(f"{source}, line {number}: expected the 8 or 9 fields of Thesaurus.txt. Is it cut off?")
        if line.strip() and not re.search("retired|obsolete", fields[6], re.IGNORECASE):
            yield from ((kind, term) for kind in fields[7].split("|") for term in fields[3].split("|") if kind)


def _medmentions(source: Path) -> Labelled:
    """PubTator mentions, or CoNLL tokens with B- and I- tags. Either gives types by their ids."""
    rows = (line.split("\t") for _, line in _lines(source))
    for fields, following in pairwise(chain(rows, [[""]])):
        if len(fields) == 6:
            term, kinds = fields[3], fields[4]
        elif fields[-1].startswith("B-") and not following[-1].startswith("I-"):
            term, kinds = fields[0], fields[-1][2:]
        else:
            continue
        yield from ((kind, term) for kind in kinds.split(",") if kind != "UnknownType")
