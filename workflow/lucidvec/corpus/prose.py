"""The prose of JATS articles and MEDLINE abstracts: no tables, references, formulas or citation marks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html.entities import html5
from typing import IO

from lxml import etree

from lucidvec import markup
from lucidvec.markup import Element


def _tags(names: str) -> list[str]:
    return [f"{{*}}{name}" for name in names.split()]


_NOT_PROSE = _tags(
    """table-wrap table-wrap-group table array fig fig-group graphic inline-graphic media supplementary-material
    inline-supplementary-material ref-list mixed-citation element-citation citation fn fn-group disp-formula
    disp-formula-group inline-formula DispFormula math tex-math chem-struct chem-struct-wrap code preformat
    title label object-id kwd-group sec-meta glossary ack permissions uri email"""
)
_BLOCKS = _tags("p list-item term def td disp-quote verse-line speaker attrib AbstractText")
_CITING = {"bibr", "ref", "fn", "table-fn", "author-notes", None}
_BREAK, _CITATION = "\u2029", "\ue000"  # markers that survive flattening the tree to text
_CITATION_RUN = re.compile(rf"{_CITATION}[\s,;–−{_CITATION}-]*")
_ADDRESS = re.compile(r"\s*(https?:|ftp:|www\.)")
RECORDS_HELD = 50_000  # more than a PubMed file has


def paragraphs(part: Element) -> list[str]:
    """Flatten an element, destroying it. Inline markup joins its neighbours; what is cut leaves a space."""
    for element in part.iter(*_NOT_PROSE, "{*}break"):
        element.tail = f" {element.tail or ''}"
    etree.strip_elements(part, *_NOT_PROSE, with_tail=False)
    for element in list(part.iter("{*}xref", "{*}ext-link")):
        is_xref = element.tag.endswith("xref")
        if (element.get("ref-type") in _CITING) if is_xref else _ADDRESS.match(element.text or ""):
            element.clear(keep_tail=True)
            element.text = _CITATION
        elif is_xref and not (element.text or "x")[0].isalpha():
            element.text = f" {element.text}"
    for element in part.iter(etree.Entity):  # the DTD is never loaded, but its names are HTML's
        element.tail = html5.get(f"{element.name};", " ") + (element.tail or "")
    etree.strip_elements(part, etree.Entity, with_tail=False)
    for element in part.iter(*_BLOCKS):
        element.text = _BREAK + (element.text or "")
        element.tail = _BREAK + (element.tail or "")
    text = etree.tostring(part, method="text", encoding="unicode", with_tail=False).replace("\n", " ")
    text = _CITATION_RUN.sub(" ", text).replace("[ ]", " ").replace("( )", " ")
    return [paragraph for piece in text.split(_BREAK) if (paragraph := piece.strip())]


def jats_paragraphs(article: Element) -> list[str]:
    """Abstracts, then the body. Sub-articles (reviews and replies) and back matter stay out."""
    parts = article.findall("{*}front/{*}article-meta/{*}abstract") + article.findall("{*}body")
    return [paragraph for part in parts for paragraph in paragraphs(part)]


@dataclass
class Abstract:
    pmid: str
    paragraphs: list[str]
    major_topics: list[str]  # MeSH descriptor ids
    topics: list[str]


def medline_abstracts(stream: IO[bytes], name: str) -> Iterator[Abstract]:
    """Within a file the latest record of a PMID wins, and a deleted one is left out."""
    held: dict[str, Abstract] = {}
    for number, record in enumerate(markup.records(stream, name, "MedlineCitation", "BookDocument", "DeleteCitation")):
        if record.tag.endswith("DeleteCitation"):
            for deleted in record.iter("{*}PMID"):
                held.pop(deleted.text, None)
        elif (abstract := next(record.iter("{*}Abstract"), None)) is not None:
            pmid = record.findtext("{*}PMID") or f"record {number}"
            prose = [text for part in abstract.findall("{*}AbstractText") for text in paragraphs(part)]
            topics = {
                h[0].get("UI"): any(p.get("MajorTopicYN") == "Y" for p in h) for h in record.iter("{*}MeshHeading")
            }
            held[pmid] = Abstract(pmid, prose, [ui for ui, major in topics.items() if major], list(topics))
        if len(held) == RECORDS_HELD:
            yield from held.values()
            held.clear()
    yield from held.values()
