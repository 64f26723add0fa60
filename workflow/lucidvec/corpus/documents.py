"""Any supported file as documents, each a list of paragraphs."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, cast

from lucidvec import markup
from lucidvec.archives import members
from lucidvec.corpus.prose import jats_paragraphs, medline_abstracts
from lucidvec.errors import UserError
from lucidvec.files import plain_suffix, text_lines
from lucidvec.markup import BadDocumentError
from lucidvec.settings import Layout
from lucidvec.tables import TABLE_SUFFIXES, TEXT_HEADERS, read_text_column

TEXT_SUFFIXES = ("", ".txt", ".text", ".md")
XML_SUFFIXES = (".xml", ".nxml", ".jats")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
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
                "Mend or remove them, or raise corpus.max_damaged."
            )


def read_documents(path: Path, layout: Layout, intake: Intake, named: bool = True) -> Iterator[list[str]]:
    """`named` says that the user gave this very file, so it is read as text whatever its extension."""
    for name, stream in members(path):
        suffix = plain_suffix(name)
        start = cast(io.BufferedReader, stream).peek(4096)[:4096]
        is_xml = suffix in XML_SUFFIXES or start.lstrip(b"\xef\xbb\xbf \r\n").startswith((b"<?xml", b"<article"))
        if suffix in JSON_SUFFIXES:
            documents = _json_lines(stream, name, layout, intake)
        elif suffix in TABLE_SUFFIXES:
            documents = (text.splitlines() for text in read_text_column(stream, name, layout))
        elif not (suffix in XML_SUFFIXES + TEXT_SUFFIXES or (named and name == str(path))):
            intake.other_files.append(name)
            continue
        elif is_xml:
            documents = _xml(stream, name, start)
        elif b"\0" in start or start.startswith(b"%PDF"):
            raise UserError(f"{name} is not UTF-8 text: it is binary or UTF-16. Save it as UTF-8 text.")
        else:
            documents = ([line] for line in text_lines(stream, name) if line.strip())
        try:
            for document in documents:
                intake.documents += 1
                yield document
        except BadDocumentError as error:
            intake.damaged.append((name, str(error)))


def _xml(stream: IO[bytes], name: str, start: bytes) -> Iterator[list[str]]:
    first = _FIRST_TAG.search(_COMMENT.sub(b"", start.replace(b"\0", b"")))
    root = first[1].decode() if first else ""
    if root.startswith(("Pubmed", "Medline")):
        yield from (abstract.paragraphs for abstract in medline_abstracts(stream, name))
    elif root in ("pmc-articleset", "OAI-PMH"):
        yield from map(jats_paragraphs, markup.records(stream, name, "article"))
    else:
        tree = markup.parse(stream, "back", "table")  # which hold most of the markup, and no prose
        articles = list(tree.iter("{*}article"))
        if not articles:
            raise BadDocumentError(f"<{root}> is neither a JATS article nor a MEDLINE set")
        yield from map(jats_paragraphs, articles)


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
