"""The files that PubMed's Save and Send to buttons write, and RIS. They give titles and abstracts alone."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal

from lucidvec.corpus.abstracts import Abstract
from lucidvec.errors import UserError
from lucidvec.io import markup

Export = Literal["tagged", "abstracts", "csv", "summary", "pmids"]
TAGGED_SUFFIXES = (".nbib", ".ris")
Field = tuple[str, str]  # tag and value

# The "PubMed" format and RIS: a tag padded to four characters, a hyphen, and a value that may run over lines.
_FIELD = re.compile(r"([A-Z][A-Z0-9 ]{3})-(?: |$)")
_TAGGED_START = re.compile(r"(PMID- *\d+|TY  - [A-Z]+)\s*\n[A-Z][A-Z0-9 ]{3}- ")
_TITLE_TAGS, _ABSTRACT_TAGS = ("TI", "T1", "BTI"), ("AB", "N2")

# The "Abstract (text)" format: blocks between blank lines, from a numbered citation to the identifiers.
_NUMBER = re.compile(r"\d+[.:] +")
_JOURNAL = re.compile(r"[^.]{1,200}(\. [^.]{1,80}){0,3}\. (1[89]|20)\d\d( [A-Z][\w -]{2,20})?[;:.(]")
_BOOK = re.compile(r"In: .*; (1[89]|20)\d\d|[^.]{1,80}: [^;]{1,200}; (1[89]|20)\d\d\b.{0,200}$")
_IDENTIFIERS = re.compile(r"(?:DOI: .{1,200}? )?(?:PMCID: \S+ +)?PMID: (\d+)(?: +\[[^]]*\])?(?: +PMCID: \S+)?$")
_AFFILIATIONS = "Author information:"
_RETRACTED = "RETRACTED ARTICLE"
_NOTE = re.compile(
    r"\[Article in |Author information:|(Collaborators|Contributors|Publisher|Conflict of interest statement):"
    r"|(Comment|Erratum|Update|Retraction|Expression of concern|(Corrected and r|Retracted and r|R)epublished|Reprint"
    r"|Dataset \w+|Summary for patients|Original report) (in|on|of|for|from)\n"
    r"|.{0,60}(©|Copyright\b)|Published by |.{0,200}All rights reserved",
    re.DOTALL,
)

_CSV_HEADER = re.compile(r'(?i)"?PMID"?[,;\t] ?"?Title"?[,;\t] ?"?Authors\b(?!.*abstract)')
_SUMMARY = re.compile(r"1: .*\. PMID: \d+(; PMCID: PMC\d+)?\.$")
_PMID = re.compile(r"[1-9]\d{3,8}")
_LABEL = re.compile(r"(?:^|(?<=[.?!)%\]] ))[A-Z]{2}[A-Z ,/&'()-]{1,60}: ")  # of a structured abstract's section
_PLACEHOLDER = "Abstract available from the publisher."


def export_kind(start: bytes, suffix: str) -> Export | None:
    """Which export a file is, judging by its first bytes. Prose that quotes a record further down is none."""
    if start.startswith(b"<?xml"):  # the commonest file by far
        return None
    lines = start.decode("utf-8-sig", errors="replace").strip().splitlines()
    if not lines or b"\0" in start:
        return None
    if suffix in TAGGED_SUFFIXES or _TAGGED_START.match("\n".join(lines[:4])):
        return "tagged"
    if _CSV_HEADER.match(lines[0]):
        return "csv"
    if all(_PMID.fullmatch(line.strip()) for line in lines[:-1] or lines if line.strip()) and lines[-1].isdigit():
        return "pmids"
    if not (b"PMID: " in start or _AFFILIATIONS.encode() in start):
        return None
    blocks = [_unwrapped(block) for block in _blocks(lines, "")]
    if _SUMMARY.match(blocks[0]):
        return "summary"
    return "abstracts" if _starts_with_record(blocks) else None


def tagged_abstracts(lines: Iterable[str], name: str) -> Iterator[Abstract]:
    """The records of the "PubMed" format (.nbib) or of RIS."""
    for number, fields in enumerate(_tagged_records(lines, name)):
        first = dict(reversed(fields))
        title = next((first[tag] for tag in _TITLE_TAGS if first.get(tag)), "")
        abstracts = [first[tag] for tag in _ABSTRACT_TAGS if first.get(tag)] or _english_other_abstracts(fields)
        yield _abstract(first.get("PMID") or f"record {number}", title, abstracts[:1])


def _tagged_records(lines: Iterable[str], name: str) -> Iterator[list[Field]]:
    """Each record's fields. Whichever tag starts the file starts every record."""
    fields: list[tuple[str, list[str]]] = []
    size = 0
    for line in lines:
        line = line.lstrip("\ufeff")  # files that were joined keep their byte-order marks
        if found := _FIELD.match(line):
            tag = found[1].strip()
            if fields and tag == fields[0][0]:
                yield _joined(fields)
                fields, size = [], 0
            fields.append((tag, [line[found.end() :]]))
        elif fields and line.strip():
            fields[-1][1].append(line)
        size = _checked(size + len(line), name)
    if not fields:
        raise UserError(
            f"{name} has no tagged lines such as 'TI  - '. Export it again, or name it .txt if it is prose."
        )
    yield _joined(fields)


def _joined(fields: list[tuple[str, list[str]]]) -> list[Field]:
    return [(tag, " ".join(map(str.strip, lines))) for tag, lines in fields]


def _english_other_abstracts(fields: list[Field]) -> list[str]:
    """The nth OABL gives the language of the nth OAB. With none, it is English."""
    texts = [value for tag, value in fields if tag == "OAB"]
    languages = [value for tag, value in fields if tag == "OABL"] + ["eng"] * len(texts)
    return [
        text
        for text, language in zip(texts, languages, strict=False)
        if language.lower().startswith("eng") and not text.endswith(_PLACEHOLDER)
    ]


def text_abstracts(lines: Iterable[str], name: str) -> Iterator[Abstract]:
    """The records of the "Abstract (text)" format."""
    record: list[str] = []
    size = 0
    for block in _blocks(lines, name):
        text = _unwrapped(block)
        if identifiers := _IDENTIFIERS.match(text):
            yield _from_blocks(identifiers[1], record)
            record, size = [], 0
        elif record or _NUMBER.match(text) or _JOURNAL.match(text):  # else a statement that follows the identifiers
            record.append(block)
            size = _checked(size + len(block), name)
    if record:
        yield _from_blocks("cut off", record)


def _starts_with_record(blocks: list[str]) -> bool:
    """Whether a citation opens the text, and affiliations or identifiers follow within one record's blocks."""
    opening = [block for block in blocks[:20] if not block.endswith(_RETRACTED)] or [""]
    is_article = _JOURNAL.match(_unnumbered(opening[0]))
    is_book = _NUMBER.match(opening[0]) and any(map(_BOOK.match, opening[1:3]))
    has_metadata = any(_IDENTIFIERS.match(block) or block.startswith(_AFFILIATIONS) for block in opening[2:])
    return bool(is_article or is_book) and has_metadata


def _from_blocks(pmid: str, blocks: list[str]) -> Abstract:
    """An article has citation, title, authors, abstract. A book has title, authors, citation, abstract."""
    blocks = [block for block in blocks if not block.endswith(_RETRACTED)] or [""]
    heading = _unnumbered(_unwrapped(blocks[0]))
    is_book = not _JOURNAL.match(heading) and any(_BOOK.match(_unwrapped(block)) for block in blocks[1:3])
    title, *rest = [heading, *blocks[1:]] if is_book else blocks[1:] or [""]
    texts = [_unwrapped(block) for block in rest if not _NOTE.match(block)]
    if texts and _is_names(texts[0]):
        del texts[0]
    if is_book and texts and _BOOK.match(texts[0]):
        del texts[0]
    # What follows the abstract is a translation or a licence, unless it continues a structured abstract.
    sections = texts[:1]
    if sections and _LABEL.match(sections[0]):
        sections += [text for text in texts[1:] if _LABEL.match(text) and not text.startswith("PIP: ")]
    return _abstract(pmid, _unwrapped(title), sections)


def _is_names(text: str) -> bool:
    """Most words of prose are in lower case, and few of a list of authors are."""
    words = text.split()
    in_lower_case = sum(word.islower() for word in words)
    ends_in_initials = re.search(r" [A-Z]{1,3}(\(\d+\))*\.$", text) and len(words) < 8  # "van den Berg van Os J."
    return text == "[No authors listed]" or bool(ends_in_initials) or 2 * in_lower_case <= len(words)


def _blocks(lines: Iterable[str], name: str) -> Iterator[str]:
    """The runs of lines between blank ones."""
    for has_text, run in groupby((line.lstrip("\ufeff").strip() for line in lines), bool):
        if has_text:
            block, size = [], 0
            for line in run:
                block.append(line)
                size = _checked(size + len(line), name)
            yield "\n".join(block)


def _unwrapped(block: str) -> str:
    return block.replace("\n", " ")


def _unnumbered(text: str) -> str:
    number = _NUMBER.match(text)
    return text[number.end() :] if number else text


def _checked(size: int, name: str) -> int:
    if size > markup.MAX_DOCUMENT_BYTES:
        raise UserError(f"{name}: a record is past the limit of {markup.MAX_DOCUMENT_BYTES >> 20} MB. Export it again.")
    return size


def _abstract(pmid: str, title: str, texts: list[str]) -> Abstract:
    """A structured abstract is split at its labels, which are dropped as they are from the XML."""
    sections = [section for text in texts for section in (_LABEL.split(text) if _LABEL.match(text) else [text])]
    return Abstract(pmid, [paragraph for text in [title, *sections] if (paragraph := text.strip())])
