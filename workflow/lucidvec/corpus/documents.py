"""Any supported file as documents, each a list of paragraphs."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, cast

from lucidvec.compute.progress import say
from lucidvec.corpus import exports, prose, pubmed_parser_prose
from lucidvec.corpus.abstracts import latest
from lucidvec.corpus.settings import Extraction, Reader
from lucidvec.errors import UserError
from lucidvec.io import markup
from lucidvec.io.archives import members
from lucidvec.io.files import plain_suffix, text_lines
from lucidvec.io.markup import BadDocumentError
from lucidvec.io.tables import TABLE_SUFFIXES, TEXT_HEADERS, read_text_column
from lucidvec.settings import Layout

TEXT_SUFFIXES = ("", ".txt", ".text", ".md")
XML_SUFFIXES = (".xml", ".nxml", ".jats")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_XML_STARTS = (b"<?xml", b"<article", b"<pmc-articleset", b"<PubmedArticle", b"<!DOCTYPE article", b"<!DOCTYPE Pubmed")
_FIRST_TAG = re.compile(rb"<(?:[\w.-]+:)?([A-Za-z][\w.-]*)")
_COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)


@dataclass
class Intake:
    """What became of the input."""

    documents: int = 0
    damaged: list[tuple[str, str]] = field(default_factory=list)  # name and cause
    other_files: list[str] = field(default_factory=list)

    def check(self, max_damaged: float) -> None:
        """One damaged article among good ones is no reason to stop, unless none is allowed."""
        count = len(self.damaged)
        allowed = max(max_damaged * (self.documents + count), 1 if max_damaged else 0) if self.documents else 0
        if count > allowed:
            name, cause = self.damaged[0]
            raise UserError(
                f"{count} of {count + self.documents} articles are damaged; the first is {name}: {cause}. "
                "Fix or remove them, or raise corpus.max_damaged."
            )


def read_documents(path: Path, settings: Extraction, intake: Intake, named: bool = True) -> Iterator[list[str]]:
    """The documents at or below a path. `named` says that the user gave this very path."""
    for name, stream in members(path):
        documents = _documents(stream, name, settings, intake, named=named and name == str(path))
        if documents is None:
            intake.other_files.append(name)
            continue
        try:
            for document in documents:
                intake.documents += 1
                yield document
        except BadDocumentError as error:
            intake.damaged.append((name, str(error)))


def _documents(
    stream: IO[bytes], name: str, settings: Extraction, intake: Intake, named: bool
) -> Iterator[list[str]] | None:
    """One file's documents, or None if it is of another kind. A `named` file is read whatever its extension."""
    suffix = plain_suffix(name)
    sample = cast(io.BufferedReader, stream).peek()
    start = sample[:4096]
    export = None if settings.columns and suffix in TABLE_SUFFIXES else exports.export_kind(sample, suffix)
    if export in ("summary", "pmids"):
        if named:
            raise UserError(
                f"{name} is a list of citations or PMIDs, with no abstracts. "
                "In PubMed, save the results again with the format 'PubMed'."
            )
        return None
    if export in ("tagged", "abstracts"):
        read = exports.tagged_abstracts if export == "tagged" else exports.text_abstracts
        return (abstract.paragraphs for abstract in latest(read(text_lines(stream, name), name)))
    if export == "csv":
        say(f"{name}: PubMed's CSV has no abstracts, so only titles are read. Its format 'PubMed' has both.")
        return _table(stream, name, Layout(columns=["Title"]))
    if suffix in JSON_SUFFIXES:
        return _json_lines(stream, name, settings, intake)
    if suffix in TABLE_SUFFIXES:
        return _table(stream, name, settings)
    if not (named or suffix in XML_SUFFIXES + TEXT_SUFFIXES):
        return None
    if suffix in XML_SUFFIXES or start.lstrip(b"\xef\xbb\xbf \r\n").startswith(_XML_STARTS):
        return _xml(stream, name, start, settings.reader)
    if b"\0" in start or start.startswith(b"%PDF"):
        raise UserError(f"{name} is not UTF-8 text: it is binary or UTF-16. Save it as UTF-8 text.")
    return ([line] for line in text_lines(stream, name) if line.strip())


def _table(stream: IO[bytes], name: str, layout: Layout) -> Iterator[list[str]]:
    return (text.splitlines() for text in read_text_column(stream, name, layout))


def _xml(stream: IO[bytes], name: str, start: bytes, reader: Reader) -> Iterator[list[str]]:
    flatten = prose if reader == "lucidvec" else pubmed_parser_prose
    first = _FIRST_TAG.search(_COMMENT.sub(b"", start.replace(b"\0", b"")))
    root = first[1].decode() if first else ""
    if root.startswith(("Pubmed", "Medline")):
        abstracts = prose.medline_abstracts(stream, name, flatten.abstract_paragraphs)
        yield from (abstract.paragraphs for abstract in abstracts)
    elif root in ("pmc-articleset", "OAI-PMH"):
        yield from map(flatten.jats_paragraphs, markup.records(stream, name, "article"))
    else:
        unread = ("back", "table") if reader == "lucidvec" else ()  # these hold most of the markup, and no prose
        articles = list(markup.parse(stream, *unread).iter("{*}article"))
        if not articles:
            raise BadDocumentError(f"<{root}> is neither a JATS article nor a MEDLINE set")
        yield from map(flatten.jats_paragraphs, articles)


def _json_lines(stream: IO[bytes], name: str, layout: Layout, intake: Intake) -> Iterator[list[str]]:
    wanted = [column.lower() for column in layout.columns or TEXT_HEADERS]
    for number, line in enumerate(text_lines(stream, name), 1):
        if not line.strip():
            continue
        try:
            record = {key.lower(): value for key, value in json.loads(line).items()}
        except (ValueError, AttributeError, RecursionError):
            intake.damaged.append((f"{name}, line {number}", "it is not one JSON object on one line"))
            continue
        keys = [key for key in wanted if key in record][: None if layout.columns else 1]
        if not keys:
            raise UserError(
                f"{name}, line {number}: no field is called '{wanted[0]}'; there are {', '.join(record)}. "
                "Name the text's field in the `columns` setting."
            )
        values = [part for key in keys for part in (record[key] if isinstance(record[key], list) else [record[key]])]
        texts = [text.encode(errors="replace").decode() for text in values if isinstance(text, str)]
        yield [paragraph for text in texts for paragraph in text.splitlines()]
