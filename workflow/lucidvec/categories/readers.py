"""Each source of categories as a stream of (category, term)."""

import codecs
import re
import zipfile
from collections.abc import Iterator
from itertools import chain, islice, pairwise, product
from pathlib import Path

from lucidvec.categories.settings import CategoryReading
from lucidvec.errors import UserError
from lucidvec.io.archives import members
from lucidvec.io.files import files_in, reading, text_lines
from lucidvec.io.tables import read_categories
from lucidvec.terminology import umls
from lucidvec.terminology.mesh import MESH_START, read_descriptors

Labelled = Iterator[tuple[str, str]]  # category and term
_FIRST_LINES = {"mesh": MESH_START.encode(), "ncit": rb"C\d+\t<?http", "medmentions": rb"\d+\|t\||-DOCSTART-"}
_NCIT_FIELDS = 8  # later releases have a ninth
_PUBTATOR_FIELDS = 6


def labelled_terms(source: Path, settings: CategoryReading) -> Labelled:
    """Read a source in the format that the settings give, or that its content shows."""
    match format_of(source, settings):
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


def format_of(source: Path, settings: CategoryReading) -> str:
    """The format that the settings give, or else that a source's content shows."""
    return _detect_format(source) if settings.format == "auto" else settings.format


def _detect_format(source: Path) -> str:
    """A source's format: UMLS by the names of its files, and the others by the start of the first file."""
    if any(".rrf" in name.lower() or name.endswith(".nlm") for name in _file_names(source)):
        return "umls"
    for _, stream in islice(members(source), 1):
        start = stream.read(2**16).lstrip(codecs.BOM_UTF8 + b"\r\n ")
        for kind, pattern in _FIRST_LINES.items():
            if re.match(pattern, start):
                return kind
    return "table"


def _file_names(source: Path) -> list[str]:
    """The names of a source's files, and of the files within those that are zips."""
    names = []
    for file in files_in(source):
        names.append(file.name)
        if file.suffix.lower() == ".zip":
            with reading(file), zipfile.ZipFile(file) as archive:
                names += archive.namelist()
    return names


def _lines(source: Path) -> Iterator[tuple[int, str]]:
    """The lines of all of a source's files, each with its number in its file."""
    for name, stream in members(source):
        yield from enumerate(text_lines(stream, name), 1)


def _umls(release: Path) -> Labelled:
    """Each English name of a concept, under each of the concept's semantic types."""
    types_of: dict[str, tuple[str, ...]] = {}
    interned: dict[tuple[str, ...], tuple[str, ...]] = {}  # millions of concepts have a few hundred sets of types
    for concept, _, _, semantic_type, *_ in umls.rows(release, "MRSTY.RRF"):
        types = (*types_of.get(concept, ()), semantic_type)
        types_of[concept] = interned.setdefault(types, types)
    for concept, _, name in umls.english_names(release):
        for semantic_type in types_of.get(concept, ()):
            yield semantic_type, name


def _mesh(source: Path, depth: int) -> Labelled:
    """Each descriptor's name and entry terms, under each of its branches at this depth of the tree."""
    descriptors = read_descriptors(source)
    names = {number: descriptor.name for descriptor in descriptors for number in descriptor.tree_numbers}
    for descriptor in descriptors:
        paths = [number.split(".") for number in descriptor.tree_numbers]
        branches = {".".join(path[:depth]) for path in paths if len(path) >= depth}
        for branch in branches:
            category = f"{names.get(branch, 'MeSH')} ({branch})"
            for term in (descriptor.name, *descriptor.entry_terms):
                yield category, term


def _ncit(source: Path) -> Labelled:
    """The synonyms of each current concept of the NCI Thesaurus's flat file, under its semantic types."""
    for number, line in _lines(source):
        if not line.strip():
            continue
        fields = line.split("\t")
        if len(fields) < _NCIT_FIELDS:
            raise UserError(f"{source}, line {number}: expected the 8 or 9 fields of Thesaurus.txt. Is it cut off?")
        _, _, _, synonyms, _, _, status, semantic_types, *_ = fields
        if not re.search("retired|obsolete", status, re.IGNORECASE):
            yield from product(filter(None, semantic_types.split("|")), synonyms.split("|"))


def _medmentions(source: Path) -> Labelled:
    """PubTator mentions, or the one-token mentions of CoNLL with B- and I- tags, under the ids of their types."""
    rows = (line.split("\t") for _, line in _lines(source))
    last_row = [""]  # so that the file's own last row has one that follows it
    for fields, following in pairwise(chain(rows, [last_row])):
        if len(fields) == _PUBTATOR_FIELDS:
            _, _, _, term, type_ids, _ = fields
        elif fields[-1].startswith("B-") and not following[-1].startswith("I-"):
            term = fields[0]
            type_ids = fields[-1].removeprefix("B-")
        else:
            continue
        for type_id in type_ids.split(","):
            if type_id != "UnknownType":
                yield type_id, term
